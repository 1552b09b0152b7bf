"""Files with a checksum, in which compiled kernels are stored."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.kernels.checked_files import DamagedFileError, read_checked, write_checked

FILE = Path("kernel.nbc")


@given(st.binary())
def test_a_checked_file_gives_back_what_was_written(content):
    write_checked(FILE, content)
    assert read_checked(FILE) == content


@given(st.binary(), st.data())
def test_a_change_to_any_byte_is_noticed(content, data):
    write_checked(FILE, content)
    stored = bytearray(FILE.read_bytes())
    place = data.draw(st.integers(0, len(stored) - 1))
    stored[place] ^= data.draw(st.integers(1, 255))
    FILE.write_bytes(stored)
    with pytest.raises(DamagedFileError):
        read_checked(FILE)


@given(st.binary(), st.data())
def test_a_file_cut_at_any_length_is_noticed(content, data):
    write_checked(FILE, content)
    stored = FILE.read_bytes()
    kept = data.draw(st.integers(0, len(stored) - 1))
    FILE.write_bytes(stored[:kept])
    with pytest.raises(DamagedFileError):
        read_checked(FILE)


def test_a_file_overwritten_with_another_is_noticed():
    other = Path("other.nbc")
    write_checked(other, b"code")
    other.replace(FILE)
    with pytest.raises(DamagedFileError):
        read_checked(FILE)


def test_a_write_that_fails_leaves_no_draft():
    FILE.mkdir()
    with pytest.raises(OSError, match=FILE.name):
        write_checked(FILE, b"code")
    assert list(Path().iterdir()) == [FILE]
