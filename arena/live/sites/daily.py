"""What the New York Times game kept from the original."""

from datetime import date

COLOURS = {"correct": "G", "present": "Y", "absent": "B"}
_FIRST_PUZZLE = date(2021, 6, 19)


def puzzle_number() -> int:
    return (date.today() - _FIRST_PUZZLE).days
