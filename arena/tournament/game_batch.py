"""In a worker: some games of a strategy that yields."""

import time
from functools import lru_cache, partial

from arena.game.days import Days
from arena.game.notes import add_notes
from arena.game.past import Past
from arena.game.rules import Rules
from arena.game.turn import RandomSource, Turn, for_game, opening, take_notes
from arena.plugins.entrant import Entrant
from arena.plugins.hooks import Strategy
from arena.results.data import Limits
from arena.tournament.game_referee import play_game
from arena.tournament.replies import Reply, Stop
from arena.tournament.tasks import BatchReport, KeptReply
from arena.tournament.timed_reply import STOPS, loaded, timed_reply
from arena.workers.progress import Progress

_LONGEST_SECONDS = 2  # a batch then hands in what it has, as only that can be saved

_shared_opening = lru_cache(maxsize=1)(opening)  # so the answers are split once for each opener


def play_batch(
    progress: Progress,
    entrant: Entrant,
    rules: Rules,
    days: Days | None,
    seed: int,
    number: int,
    games: dict[str, int],
    limits: Limits,
) -> BatchReport:
    strategy, kept, started = loaded(entrant), list[KeptReply](), time.monotonic()

    def ask(player: Strategy, key: str, source: RandomSource, past: Past, turn: Turn) -> Reply:
        reply = timed_reply(player, turn, progress, limits.move_timeout)
        kept.append(KeptReply(key, reply, source.used, past.used))
        progress.keep(kept[-1])
        return reply

    for done, (key, place) in enumerate(games.items()):
        progress.restart_clock()
        progress.note(key, done)
        source = RandomSource(seed, number, place)
        secret, past = (days.answers[key], days.past_of(key)) if days else (key, Past())
        turn = for_game(_shared_opening(rules), source, past)
        try:
            with strategy.playing() as player:
                play_game(partial(ask, player, key, source, past), turn, secret, limits.retries)
        except STOPS as error:
            return BatchReport(kept, Stop.of(error), take_notes(turn))
        add_notes(kept[-1].reply.notes, take_notes(turn))  # what it noted as it was closed
        if time.monotonic() > started + _LONGEST_SECONDS:
            break
    return BatchReport(kept)
