"""A function's round: all the secrets at once, or on real days each in its turn."""

import random
from collections.abc import Iterator, Sequence

from arena.game.challenge import Challenge
from arena.game.feedback import History
from arena.game.games import PlayedGame
from arena.lists.shipped import Words
from arena.tournament import referee
from arena.tournament.referee import Open
from arena.tournament.replies import Reply, Said, replies_behind
from arena.tournament.seat import Seat

_POSITIONS_AT_ONCE = 64
_FEWEST_REPEATS, _MOST_REPEATS = 8, 40


class Tree:
    """Spares a function the positions that it has answered, in `earlier` games or on other days.

    Until it first reads the past, a reply stands for all days.
    """

    def __init__(
        self, seat: Seat, challenge: Challenge, number: int, earlier: Sequence[PlayedGame]
    ) -> None:
        self._seat, self._challenge, self._number = seat, challenge, number
        self._replies, self._is_resumed = replies_behind(earlier), bool(earlier)
        self._day: str | None = None
        self._reads_past = False
        self._ended: list[tuple[Words, Said]] = []

    def play(self) -> Iterator[tuple[Words, Said]]:
        """The keys of the games that end together, with their replies."""
        challenge = self._challenge
        ask = self._ask_once if self._is_resumed or challenge.days else self._seat.ask
        runs_ahead = not (self._is_resumed or challenge.has_hidden_secrets)
        at_once = 1 if runs_ahead else _POSITIONS_AT_ONCE
        for day in challenge.games if challenge.days else [None]:
            self._day, secrets = day, (challenge.games[day],) if day else challenge.secrets
            self._seat.begin((self._number, challenge.past_of(day)), runs_ahead)
            for ended in referee.play(secrets, ask, challenge.rules, at_once=at_once):
                self._ended.append(ended)
                yield ((day,), ended[1]) if day else ended

    def ask_again(self) -> Iterator[tuple[str, History, Said]]:
        """After play, repeat some positions. It yields the games that get another reply there."""
        guesses, positions = self._sample()
        self._seat.begin((self._number, self._challenge.past_of(self._day)))
        self._seat.restart_clock()
        while positions:
            history, said, alive = position = positions.pop()
            if (again := self._seat.ask(position, positions)).guess != guesses[history]:
                yield self._day or alive[0], history, (*said, again)
            if not again.guess:
                return

    def _ask_once(self, position: Open, upcoming: Sequence[Open]) -> Reply:
        day, history, known = self._day, position[0], self._replies
        for_all_days = None if self._reads_past else known.get((None, history))
        if reply := known.get((day, history)) or for_all_days:
            return reply
        reply = self._seat.ask(position, [each for each in upcoming if (day, each[0]) not in known])
        self._reads_past |= bool(day) and reply.used_past
        # A process that has ended could not say whether it had just read the past.
        is_cut_short = reply.fault and reply.fault.kind.ends_process
        if day and not (self._reads_past or is_cut_short):
            known[None, history] = reply
        return reply

    def _sample(self) -> tuple[dict[History, str], list[Open]]:
        """The opening and other positions, in a new order, with the guesses that they got."""
        # It is shown no earlier day again, so only replies that hold for the last can be checked.
        is_by_day = self._day and (self._reads_past or self._is_resumed)
        ended, chance = self._ended[-1:] if is_by_day else self._ended, random.Random(0)
        count = min(max(len(ended) // 10, _FEWEST_REPEATS), _MOST_REPEATS)
        guesses, positions = dict[History, str](), dict[History, Open]()
        for group, said in chance.sample(ended, min(len(ended), 4 * count)):
            history = PlayedGame(
                group[0], tuple(reply.guess for reply in said if reply.guess)
            ).history
            # Before a game's last move, a strategy has the most room to choose differently.
            for rows, (guess, _) in enumerate(history[:-1] if len(ended) > count else history):
                before = history[:rows]
                guesses[before], positions[before] = guess, (before, said[:rows], group)
        every = list(positions.values())
        return guesses, every[:1] + chance.sample(every[1:], min(count, len(every[1:])))
