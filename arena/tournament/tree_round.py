"""In a worker: one round of an entrant under the tree's referee."""

from collections.abc import Sequence
from contextlib import suppress

from arena import clock
from arena.errors import MoveError
from arena.game.contest import Contest
from arena.game.feedback import History
from arena.game.games import Game
from arena.game.notes import sum_notes
from arena.game.turn import RandomSource, Turn, opening
from arena.lists.shipped import Words
from arena.plugins.asking import with_advice
from arena.plugins.entrant import Entrant
from arena.results.data import Limits, Round
from arena.tournament.questioning import STOPS, get_reply, loaded
from arena.tournament.replies import Reply, Stop, game_of, replies_in
from arena.tournament.tasks import KeptReply, RoundReport
from arena.tournament.tree_referee import find_unrepeatable, play_tree
from arena.workers.progress import Progress


def play_round(
    progress: Progress,
    entrant: Entrant,
    contest: Contest,
    number: int,
    limits: Limits,
    known: Sequence[KeptReply] = (),
    with_replies: bool = False,
) -> RoundReport:
    rules, strategy = contest.rules, loaded(entrant)
    strategy.check_games(rules, contest.secrets, limits.allow_inconsistent)
    if as_filed := strategy.inconsistent_games(rules):
        in_order = tuple(as_filed[secret] for secret in contest.secrets)
        return RoundReport(Round(in_order, 0), is_from_file=True)
    source = RandomSource(contest.options.seed, number, used=any(each.used_rng for each in known))
    replies = {each.to: each.reply for each in known if isinstance(each.to, tuple)}
    answered: list[tuple[History, Words, str]] = []
    games: dict[str, Game] = {}

    def ask(turn: Turn, alive: Words) -> Reply:
        progress.note((turn.history, alive[0]), len(games))
        if limits.forfeit:
            progress.restart_clock()  # or a slow round would cost whichever position was in hand
        return get_reply(player, turn, progress, limits.move_timeout)

    def ask_once(turn: Turn, alive: Words) -> str | None:
        if not (reply := replies.get(history := turn.history)):
            reply = replies[history] = ask(turn, alive)
            if limits.forfeit:
                progress.keep(KeptReply(history, reply, source.used))
        if reply.guess:
            answered.append((history, alive, reply.guess))
        elif not limits.forfeit:
            raise MoveError(with_advice(reply.refused) if reply.refused else reply.fault)
        return reply.guess

    stop = unrepeatable_at = None
    started = clock.now() - sum(each.reply.seconds for each in known)
    with strategy.playing() as player:
        try:
            for group, guesses in play_tree(ask_once, opening(rules, source), contest.secrets):
                for secret in group:
                    games[secret] = _game(secret, guesses, replies, rules.max_guesses)
        except STOPS as error:
            stop = Stop.of(error)
        seconds = round(max(clock.now() - started, 0), 3)
        # If all was known, it was this very check that lost the last process.
        if not stop and len(replies) > len(known):
            with suppress(*STOPS):  # the games are complete without it
                unrepeatable_at = find_unrepeatable(
                    lambda turn, alive: ask(turn, alive).guess, opening(rules, source), answered
                )
    in_order = tuple(games[secret] for secret in contest.secrets if secret in games)
    played = Round(in_order, seconds, sum_notes(reply.notes for reply in replies.values()))
    return RoundReport(played, source.used, unrepeatable_at, stop, replies if with_replies else {})


def _game(secret: str, guesses: tuple[str, ...], replies: dict[History, Reply], limit: int) -> Game:
    game = Game(secret, guesses)
    if secret in guesses or len(guesses) == limit:
        return game
    return game_of(secret, replies_in(game, replies), limit)
