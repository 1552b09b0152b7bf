"""A small contest for each test. Entries can be confined only on Linux, so others skip these."""

import csv
import sys
from pathlib import Path

import pytest
from support import WORDS

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]


@pytest.fixture
def club():
    """Make the working folder a contest on a short list, which nobody has entered yet."""
    Path("entries").mkdir()
    Path("words.txt").write_text("\n".join(WORDS))
    Path("rules.txt").write_text("--forfeit\n--answers words.txt\n")


@pytest.fixture
def marks():
    """A function that reads a contest's marks.csv, and returns each line by its person."""

    def read(path="private/marks.csv"):
        with Path(path).open(encoding="utf-8-sig", newline="") as file:
            return {line["person"]: line for line in csv.DictReader(file)}

    return read
