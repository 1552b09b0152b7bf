"""The play loop. It knows no site and no browser."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from arena.errors import (
    ArenaError,
    MoveError,
    SetupError,
    SiteError,
    Unavailable,
    describe_with_line,
)
from arena.game.feedback import GREEN, GREY, YELLOW, History, describe_position, is_win
from arena.game.modes import Mode
from arena.game.rules import Rules, make_rules, rules_without_words
from arena.game.turn import Turn
from arena.game.turn_inputs import Past, RandomSource, answers_as_lines
from arena.game.turn_internals import opening_turn, replay_history, turn_after_refusal
from arena.installation import shipped_folder
from arena.lists.shipped import Words
from arena.plugins.hooks import Strategy
from arena.plugins.loaded_entrant import Contestant, ask
from arena.plugins.loading import offered
from arena.plugins.sources import File
from arena.wording import counted

log = logging.getLogger(__name__)

MOST_REJECTIONS = 25  # in a row
_SQUARES = str.maketrans({GREEN: "🟩", YELLOW: "🟨", GREY: "⬛"})


@dataclass
class LiveGame:
    """A game as far as it has got. The host keeps it up to date."""

    limit: int
    mode: Mode
    history: History = ()
    rejected: list[str] = field(default_factory=list)
    past: Words = ()
    is_hard_unofficially: bool = False
    """arena obeys hard or strict mode, but the host is in neither."""
    height: int | None = None
    """The rows of the host's own board, which may be more than arena's limit."""

    @property
    def solved(self) -> bool:
        return bool(self.history) and is_win(self.history[-1][1])

    @property
    def over(self) -> bool:
        return self.solved or len(self.history) >= (self.height or self.limit)

    def share_text(self, title: str) -> str:
        star = "*" * (self.mode is not Mode.NORMAL and not self.is_hard_unofficially)
        score = f"{len(self.history) if self.solved else 'X'}/{self.height or self.limit}{star}"
        squares = (feedback.translate(_SQUARES) for _, feedback in self.history)
        return "\n".join([f"{title} {score}", "", *squares])


class Host(Protocol):
    """Whoever holds the secret: a web page, or a person."""

    def offer(self, guess: str, turn: Turn) -> None:
        """Try to play `guess`, and record in the game whatever came of it."""


class _Player(NamedTuple):
    name: str
    strategy: Strategy
    retries: int | None


def play(
    game: LiveGame,
    host: Host,
    strategy: Contestant,
    rules: Rules,
    random_source: RandomSource,
    retries: int,
) -> None:
    """Play until the game is over."""
    rejected_before = 0
    with _playing(strategy) as moves:
        player = _Player(strategy.__name__, moves, retries if strategy.yields else None)
        while not game.over:
            if len(game.history) >= game.limit:
                raise ArenaError(
                    f"arena has stopped at its limit of {counted(game.limit, 'guess', 'es')}. "
                    f"The site allows {game.height}: use them all with --max-guesses {game.height}."
                )
            turn, rejected = _turn(game, rules, random_source), game.rejected[rejected_before:]
            if len(rejected) >= MOST_REJECTIONS:
                raise SiteError(
                    f"The site rejected {MOST_REJECTIONS} words in a row. "
                    "Give arena the site's own word list with --answers and --guesses."
                )
            for word in rejected if strategy.yields else ():
                turn = turn_after_refusal(turn, word, f'The game does not accept "{word}".')
            host.offer(_choose(player, turn), turn)
            if game.history != turn.history:
                rejected_before = len(game.rejected)


@contextmanager
def _playing(strategy: Contestant) -> Iterator[Strategy]:
    """The strategy for one game.

    Closing a generator runs its code, so that too happens outside Playwright's event loop.
    """
    stack = ExitStack()
    try:
        yield stack.enter_context(strategy.playing())
    finally:
        with outside_event_loop():
            stack.close()


def _turn(game: LiveGame, rules: Rules, random_source: RandomSource) -> Turn:
    as_hosted = make_rules(rules.answers, rules.guesses, game.mode, game.limit)
    known = rules_without_words(as_hosted, set(game.rejected))
    start = (
        opening_turn(known, random_source, Past(answers_as_lines(game.past)))
        if known.guesses
        else None
    )
    turn = start and replay_history(start, game.history)
    if turn is None or not turn.candidates:
        raise ArenaError(
            f"No known word fits {describe_position(game.history)}, so arena has stopped. "
            "Allow more words with --guesses."
        )
    return turn


def _choose(player: _Player, turn: Turn) -> str:
    name, strategy, retries = player
    try:
        with outside_event_loop():
            return ask(strategy, turn, retries)[0]
    except (SetupError, Unavailable) as error:  # no move is lost, and the game can be resumed
        raise ArenaError(f"{name} cannot play: {error}") from None
    except Exception as error:  # a streak may be at stake, so the game goes on
        cause = str(error) if isinstance(error, ArenaError) else describe_with_line(error)
        trouble = "has no legal move" if isinstance(error, MoveError) else "failed"
        log.warning(
            f"{name} {trouble} {describe_position(turn.history)}: {cause} entropy plays this move."
        )
        entropy = File(shipped_folder("strategies") / "entropy.py", "arena")
        return ask(offered(entropy)["entropy"], turn)[0]


@contextmanager
def outside_event_loop() -> Iterator[None]:
    """Within this block `asyncio.run` works, and Playwright must not be called.

    Between its calls Playwright's loop is suspended, but it marks it as running, in this same way.
    A thread would do too, but a strategy could then not use signals as it does in a tournament.
    """
    if not (asyncio := sys.modules.get("asyncio")):
        yield
        return
    suspended = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(suspended)
