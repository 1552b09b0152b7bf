"""The referee. It holds the secrets, and an entrant sees only the positions that they lead to.

A function plays all the secrets at once, so each position is asked once for all that lead to it.
A generator plays them one at a time.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct

from arena.game.feedback import GREEN, History, split_by_feedback
from arena.game.rules import Rules, spell_and_judge
from arena.lists.shipped import Words
from arena.matches.replies import Replies, Reply, refusals_in_a_row
from arena.workers.diagnosis import as_fault_message

_ON_CUT_OFF = "The reply was cut off at its limit on tokens."


class OpenGames(Struct, gc=False):
    """The games that have reached one position, and wait for the entrant's next reply."""

    history: History
    replies: Replies
    """The replies on the way here, refused ones too."""
    secrets: Words


class EndedGames(Struct, gc=False):
    """Games that ended together, and so had the same replies."""

    secrets: Words
    replies: Replies


AskForReply = Callable[[OpenGames, Sequence[OpenGames]], Reply]
"""Gets the judged reply for some games. It is also shown the rest of their batch, next one last."""


def play(
    secrets: Words,
    ask: AskForReply,
    rules: Rules,
    retries: int = 0,
    batch_size: Callable[[int], int] = lambda asked: 1,
) -> Iterator[EndedGames]:
    """Play a game against each secret, and yield the games as they end.

    `ask` gets the entrant's judged reply at a position. It is also shown the rest of a batch, so
    that it can send several positions at once. `batch_size` gives the most positions for the next
    batch, from how many have been asked. `retries` is how often a move is asked again after an
    illegal guess. Play goes depth first.
    """
    waiting = [OpenGames(history=(), replies=(), secrets=secrets)]
    asked = 0
    while waiting:
        size = batch_size(asked)
        batch = waiting[-size:]
        del waiting[-size:]
        asked += size
        while batch:
            games = batch.pop()
            ended, still_open = apply_reply(games, ask(games, batch), rules, retries)
            waiting += still_open
            yield from ended


def judge(reply: Reply, rules: Rules, history: History) -> None:
    """Fill in a reply's `guess` if its text may be played after this history, or else `refused`.

    `refused` is then the reason why the text is not a legal guess.
    """
    guess, why_illegal = spell_and_judge(reply.text or "", rules, history)
    if not why_illegal:
        reply.guess = guess
    elif reply.was_cut_off:
        reply.refused = _ON_CUT_OFF
    else:
        reply.refused = as_fault_message(why_illegal)


def apply_reply(
    games: OpenGames, reply: Reply, rules: Rules, retries: int
) -> tuple[list[EndedGames], list[OpenGames]]:
    """Play a judged reply in these games. It returns those that end, and those that go on.

    After an illegal guess the games stay at their position, up to `retries` times in a row.
    """
    replies = (*games.replies, reply)
    guess = reply.guess
    if not guess:
        if reply.refused and refusals_in_a_row(replies) <= retries:
            return [], [OpenGames(games.history, replies, games.secrets)]
        return [EndedGames(games.secrets, replies)], []  # they are forfeited
    if games.secrets == (guess,):  # a shortcut for most positions: the only secret left is guessed
        return [EndedGames(games.secrets, replies)], []

    groups = split_by_feedback(games.secrets, guess)
    going_on = feedback_that_goes_on(groups, games.history, rules)
    still_open = []
    for feedback in going_on:
        history = (*games.history, (guess, feedback))
        still_open.append(OpenGames(history, replies, groups[feedback]))

    ended = []
    if len(going_on) < len(groups):  # a test that spares most of a generator's moves the sorting
        for feedback in sorted(groups.keys() - going_on):
            ended.append(EndedGames(groups[feedback], replies))
    return ended, still_open


def feedback_that_goes_on(feedbacks: Iterable[str], history: History, rules: Rules) -> list[str]:
    """Of the feedbacks that a guess can get after this history, those that do not end the game.

    They are sorted, which sets the order of play: the secrets' order would give away first letters.
    """
    is_last_guess = len(history) + 1 == rules.max_guesses
    if is_last_guess:
        return []
    win = GREEN * rules.length
    return sorted([feedback for feedback in feedbacks if feedback != win])
