"""From what a site plugin sees to the state of the game."""

from dataclasses import dataclass

from arena.game.feedback import History
from arena.lists.spelling import respell
from arena.live.site import Sight


@dataclass(frozen=True)
class BoardState:
    """A `Sight`, read as words and feedback."""

    history: History
    """The rows that are fully coloured."""
    typed: str
    """The letters in the row after those."""
    height: int
    length: int
    busy: bool
    message: str


def read(sight: Sight) -> BoardState:
    words = respell(["".join(letter.strip() for letter, _ in row) for row in sight.rows])
    colours = ["".join(colour for _, colour in row) for row in sight.rows]
    length = len(sight.rows[0]) if sight.rows else 0
    done = next((n for n, each in enumerate(colours) if not each or len(each) < length), len(words))
    return BoardState(
        history=tuple(zip(words[:done], colours[:done], strict=True)),
        typed="".join(words[done : done + 1]),
        height=len(words) if length else 0,
        length=length,
        busy=sight.busy or any(colours[done:]),
        message=" ".join(sight.message.split()),
    )
