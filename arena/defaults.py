"""The defaults that commands and library functions share. The rules' are in `RuleOptions`."""

from typing import Final

JOBS: Final = "auto"
ROUNDS = 10
TIMEOUT = 600  # seconds
TOP = 10
RANKINGS = ("lost", "mean")
RANK = RANKINGS[0]
