"""Play seeded games in Chromium, on pages that open a dialog or reload at a random moment.

A game passes if it has the same guesses as offline, and no key or click reached the dialog.
"""

import argparse
import os
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1] / "tests" / "live" / "test_interruptions.py"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50, help="of each kind")
    options = parser.parse_args()

    os.environ["ARENA_INTERRUPTED_GAMES"] = str(options.games)
    sys.exit(pytest.main([str(TESTS), "-q", "--tb=short", "-k", "whenever_it_is_interrupted"]))


if __name__ == "__main__":
    main()
