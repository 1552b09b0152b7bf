"""The loop that asks an entrant for each guess of a live game. It knows no site and no browser."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeAlias

from arena.error_text import describe_with_line
from arena.errors import ArenaError, MoveError, SetupError, SiteError, Unavailable
from arena.game.feedback import describe_position
from arena.game.rules import Rules, make_rules, rules_without_words
from arena.game.turn import Turn
from arena.game.turn_inputs import Past, RandomSource, answers_as_lines
from arena.game.turn_internals import opening_turn, replay_history, turn_after_refusal
from arena.installation import shipped_folder
from arena.live.game import LiveGame
from arena.plugins.asking import ask_for_guess
from arena.plugins.hooks import Strategy
from arena.plugins.loaded_entrant import PlayableEntrant
from arena.plugins.loader.load_source import load_source
from arena.plugins.sources import File
from arena.wording import counted

log = logging.getLogger(__name__)

# After this many rejected words at one move, the site evidently has another word list.
MAX_REJECTIONS_IN_A_ROW = 25

SubmitGuess: TypeAlias = Callable[[str, Turn], None]
"""A function that tries to get a guess played in the real game, given the turn that it is for.

It records whatever came of that in the `LiveGame`: a new row, a rejected word or an undo.
"""


def play_until_over(
    game: LiveGame,
    submit_guess: SubmitGuess,
    playable_entrant: PlayableEntrant,
    rules: Rules,
    random_source: RandomSource,
    retries: int,
) -> None:
    """Ask the entrant for guesses, and pass each to `submit_guess`, until the game is over.

    `submit_guess` tries the guess in the real game, and records in `game` the new row or the word's
    rejection. `random_source` seeds the entrant's random choices.
    `retries` is how often a generator may replace an illegal guess.

    Raises `ArenaError` if arena cannot go on, although the real game is still open.
    """
    retries_allowed = retries if playable_entrant.yields else None
    first_rejection_of_move = 0  # where this move's words begin in `game.rejected`

    with _strategy_for_one_game(playable_entrant) as strategy:
        while not game.over:
            _require_guesses_left(game)
            turn = _current_turn(game, rules, random_source)

            rejected_at_this_move = game.rejected[first_rejection_of_move:]
            if len(rejected_at_this_move) >= MAX_REJECTIONS_IN_A_ROW:
                raise SiteError(
                    f"The site rejected {MAX_REJECTIONS_IN_A_ROW} words in a row. "
                    "Give arena the site's own word list with --answers and --guesses."
                )
            # A generator is told why it is asked for the same move again.
            if playable_entrant.yields:
                for word in rejected_at_this_move:
                    turn = turn_after_refusal(turn, word, f'The game does not accept "{word}".')

            guess = _choose_guess(turn, game, strategy, playable_entrant.__name__, retries_allowed)
            submit_guess(guess, turn)
            if game.history != turn.history:  # the game has gone on to another move
                first_rejection_of_move = len(game.rejected)


@contextmanager
def outside_event_loop() -> Iterator[None]:
    """Hide Playwright's event loop within this block, so that a strategy can call `asyncio.run`.

    Playwright must not be called in the block. Between its calls its loop is suspended, but
    Playwright marks the loop as running, with the same private function that is used here.
    A thread would do too, but a strategy could then not use signals as it does in a tournament.
    """
    asyncio = sys.modules.get("asyncio")
    if asyncio is None:  # it was never imported, so no loop can be running
        yield
        return

    suspended_loop = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        yield
    finally:
        asyncio._set_running_loop(suspended_loop)


@contextmanager
def _strategy_for_one_game(playable_entrant: PlayableEntrant) -> Iterator[Strategy]:
    """Yield the entrant as a function from a turn to a guess, and end its game afterwards.

    Closing a generator runs its code, so that too happens outside Playwright's event loop.
    """
    stack = ExitStack()
    try:
        yield stack.enter_context(playable_entrant.playing())
    finally:
        with outside_event_loop():
            stack.close()


def _require_guesses_left(game: LiveGame) -> None:
    """Raise `ArenaError` if `--max-guesses` is used up in a game that the site would let go on."""
    if len(game.history) < game.max_guesses:
        return
    limit = counted(game.max_guesses, "guess", "es")
    raise ArenaError(
        f"arena has stopped at its limit of {limit}. The site allows {game.board_height}: "
        f"use them all with --max-guesses {game.board_height}."
    )


def _current_turn(game: LiveGame, rules: Rules, random_source: RandomSource) -> Turn:
    """Build the turn that a strategy is given for a live game's next move.

    The turn is built afresh at each move, since the mode may have changed, rows may have been
    undone, and words that the real game rejected must leave the lists. So `rules` gives only the
    word lists. `random_source` seeds the strategy's random choices.

    Raises `ArenaError` if no word fits the rows.
    """
    game_rules = make_rules(rules.answers, rules.guesses, game.mode, game.max_guesses)
    game_rules = rules_without_words(game_rules, set(game.rejected))

    if game_rules.guesses:  # the real game may have rejected every word
        past = Past(answers_as_lines(tuple(game.earlier_answers.values())))
        turn = replay_history(opening_turn(game_rules, random_source, past), game.history)
        if turn.candidates:
            return turn

    raise ArenaError(
        f"No known word fits {describe_position(game.history)}, so arena has stopped. "
        "Allow more words with --guesses."
    )


def _choose_guess(
    turn: Turn, game: LiveGame, strategy: Strategy, name: str, retries: int | None
) -> str:
    """Return the strategy's guess or, if the strategy fails, warn and return that of `entropy`.

    `entropy` is a built-in strategy, and `game` records each word that it chooses. `name` is the
    entrant's, for messages. `retries` is how often a generator may replace an illegal guess, and is
    None for a function.
    """
    try:
        with outside_event_loop():
            guess, _ = ask_for_guess(strategy, turn, retries)
    except (SetupError, Unavailable) as error:
        # The strategy is wrongly set up, or a service that it needs is down. Stopping uses up no
        # row, so the user can mend that and resume the game.
        raise ArenaError(f"{name} cannot play: {error}") from None
    except Exception as error:  # the user's streak of wins may be at stake, so the game goes on
        problem = "has no legal move" if isinstance(error, MoveError) else "failed"
        cause = str(error) if isinstance(error, ArenaError) else describe_with_line(error)
        log.warning(
            f"{name} {problem} {describe_position(turn.history)}: {cause} entropy plays this move."
        )
        guess, _ = ask_for_guess(_load_entropy(), turn)
        game.stand_in_guesses.append(guess)
    return guess


def _load_entropy() -> Strategy:
    """Load the built-in strategy `entropy`, which stands in for an entrant that fails."""
    source = File(shipped_folder("strategies") / "entropy.py", "arena")
    entropy: Strategy = load_source(source)["entropy"]
    return entropy
