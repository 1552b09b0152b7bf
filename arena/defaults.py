"""The defaults that commands and library functions share. The rules' are in `RuleOptions`."""

ROUNDS = 10
TIMEOUT = 600  # seconds
TOP = 10
RANKINGS = ("lost", "mean")
RANK = RANKINGS[0]
