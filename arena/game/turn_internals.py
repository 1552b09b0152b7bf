"""How arena itself makes turns and looks inside them.

These are functions and not methods, so that `Turn` offers a strategy only what is meant for it.
No other module but turn.py touches a turn's private attributes.
"""

from collections.abc import Mapping

from arena.game.arrays import Floats, Ids
from arena.game.feedback import History
from arena.game.notes import Notes
from arena.game.position import Position
from arena.game.rules import Rules
from arena.game.turn import Turn, make_turn
from arena.game.turn_inputs import Past, RandomSource
from arena.lists.shipped import Words


def opening_turn(
    rules: Rules, random_source: RandomSource | None = None, past: Past | None = None
) -> Turn:
    """The first turn of a game. `random_source` supplies its `rng`, and `past` its earlier answers.

    By default it has seed 0, round 1, and no earlier answers.
    """
    return make_turn(Position(rules), random_source or RandomSource(), past or Past(), notes={})


def plain_turn_at(position: Position) -> Turn:
    """A turn at a position that belongs to no game: it has the default seed, and no past."""
    return make_turn(position, RandomSource(), Past(), notes={})


def turn_without_rng_or_past(turn: Turn) -> Turn:
    """A turn with the same position and legal words, but the default seed and no past or refusals.

    This makes a key for caching something that is the same in every round and on every day.
    """
    return plain_turn_at(turn._position)._variant(narrowed=turn._narrowed, refused=())


def turn_after_guess(turn: Turn, guess: str, feedback: str) -> Turn:
    """The next turn, as `Turn.after` gives it, but without checking the guess or the feedback.

    Use this only for a legal guess whose feedback arena has worked out itself.
    """
    position = turn._position.after(guess, feedback)
    return make_turn(position, turn._random, turn._past, turn._notes)


def listed_groups(turn: Turn, guess: str) -> Mapping[str, Words]:
    """The listed answers that fit the turn, grouped by their feedback for a legal `guess`.

    Unlike `Turn.split`, this checks and copies nothing. The turns that follow share the groups.
    """
    return turn._position.listed.split(guess)


def turn_after_refusal(turn: Turn, reply: str, reason: str) -> Turn:
    """The turn with which a strategy is asked again, after its `reply` was refused as illegal.

    It is the same move, with that reply and the `reason` added to `turn.refused`.
    """
    refused = (*turn.refused, (reply, reason))
    return turn._variant(narrowed=turn._narrowed, refused=refused)


def replay_history(turn: Turn, history: History) -> Turn:
    """The turn that is reached from `turn` by playing each guess and feedback of `history`."""
    for guess, feedback in history:
        turn = turn.after(guess, feedback)
    return turn


def turns_before(turn: Turn, guesses_played: int) -> list[Turn]:
    """The turns that a game passes through before `turn`, for a generator that has missed them.

    The list is in order, and starts at the turn whose history has `guesses_played` guesses. If
    `turn` follows a refusal, the list ends with the first try at that same move.
    """
    position = turn._position if turn.refused else turn._position.before
    turns = []
    while position and len(position.history) >= guesses_played:
        turns.append(make_turn(position, turn._random, turn._past, turn._notes))
        position = position.before
    turns.reverse()
    return turns


def random_source_and_past(turn: Turn) -> tuple[RandomSource, Past]:
    """The objects behind `turn.rng` and `turn.past`, for passing a turn on to another process.

    Unlike reading those properties, this does not record that the strategy has used them.
    """
    return turn._random, turn._past


def take_notes(turn: Turn) -> Notes:
    """Remove and return what the strategy has noted in this turn's game since the last call."""
    notes = turn._notes.copy()
    turn._notes.clear()
    return notes


def is_narrowed(turn: Turn) -> bool:
    """Whether a strategy has cut down `turn.legal`, with `Turn.only`, from what the rules allow."""
    return turn._narrowed is not None and len(turn._narrowed) < len(turn._position.legal_ids)


def position_and_legal_ids(turn: Turn) -> tuple[Position, Ids]:
    """A turn as the search needs it: its position, and the ids of the words in `turn.legal`."""
    return turn._position, turn._legal_ids


def weights_as_arrays(turn: Turn, weights: Mapping[str, float]) -> tuple[Ids, Floats]:
    """Check a strategy's weights, and return the ids and weights of the words that have any.

    A weight says how likely its word is to be the secret. Bad ones raise InputError.
    """
    return turn._checked_weights(weights)
