"""An entry's forfeits, grouped by the mistake behind them, for its author's feedback."""

from msgspec import Struct

from arena.faults import FaultKind
from arena.game.feedback import describe_position
from arena.game.games import PlayedGame

# An entry makes its own faults, so only so many are kept.
_MOST_DISTINCT_FAULTS = 20
_MOST_EXAMPLES = 3


class FaultExample(Struct):
    """One game that a fault ended."""

    key: str
    """The game's date, or else its secret."""
    round: int
    position: str
    """Where the game stood, in words: "after crane BYBBG"."""
    message: str


class DistinctFault(Struct):
    """The forfeits that have one kind and one traceback, and so most likely one cause."""

    kind: FaultKind
    traceback: str
    """It is empty unless the entry's own Python code raised an exception."""
    game_count: int = 0
    examples: list[FaultExample] = []
    """The first few of those games whose messages differ."""


class FaultLog:
    """Gathers an entry's forfeited games into distinct faults."""

    def __init__(self) -> None:
        """Begin with no fault."""
        self._faults: dict[tuple[FaultKind, str], DistinctFault] = {}

    @property
    def faults(self) -> list[DistinctFault]:
        """The distinct faults so far, with the one that cost most games first."""
        return sorted(self._faults.values(), key=lambda fault: -fault.game_count)

    def add(self, game: PlayedGame, round_number: int, traceback: str = "") -> None:
        """Count a forfeited game under its fault. `traceback` is that of its last reply."""
        assert game.forfeit
        identity = (game.forfeit.kind, traceback)
        if identity not in self._faults:
            if len(self._faults) == _MOST_DISTINCT_FAULTS:
                return
            self._faults[identity] = DistinctFault(game.forfeit.kind, traceback)

        fault = self._faults[identity]
        fault.game_count += 1
        message = game.forfeit.message
        is_new_message = all(example.message != message for example in fault.examples)
        if is_new_message and len(fault.examples) < _MOST_EXAMPLES:
            position = describe_position(game.history)
            fault.examples.append(FaultExample(game.key, round_number, position, message))
