"""Choosing who plays for `play` and `assist`, and saying why."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.cli import console, options
from arena.cli.run import play_with_progress

if TYPE_CHECKING:
    from arena.game.contest import Contest
    from arena.game.rules import Rules
    from arena.live.loop import Game
    from arena.plugins.entrant import Player
    from arena.tournament.record import Record


def cast(named: str | None, result: Path | None, contest: Contest) -> tuple[Player, Rules]:
    """The entrant, ready to play, and the rules to play by."""
    from arena.game.rules import make_rules
    from arena.live.choosing import newest_fair_result, winner_of
    from arena.plugins.resolving import resolve_one
    from arena.search.warm_up import get_ready
    from arena.tournament.verification import load_verified

    rules = contest.rules
    if named:
        entrant, why = resolve_one(named, rules), "you named it"
    elif result:
        record = load_verified(result)
        if not any(map(options.was_given, ("words", "answers", "guesses"))):
            rules = make_rules(
                record.rules.answers, record.rules.guesses, rules.hard, rules.max_guesses
            )
        entrant, why = winner_of(record, result, rules), f"it won {result}"
        if record.rules.hard and not rules.hard:
            why += ", though in hard mode; add --hard to play that way"
        elif record.rules.as_rules() != rules:
            why += ", though under other rules"
    else:
        path, record = newest_fair_result(rules) or _hold_tournament(contest)
        entrant = winner_of(record, path, rules)
        why = f"it won {path}, the newest tournament under these rules"
    console.say(f"{entrant.name} plays: {why}.")
    player = entrant.load()
    player.vouch(rules, ())
    get_ready(rules)
    return player, rules


def as_data(game: Game, site: str | None, title: str, player: Player) -> dict[str, Any]:
    return {
        "site": site,
        "strategy": player.__name__,
        "solved": game.solved,
        "hard": game.hard,
        "rows": [{"guess": guess, "feedback": feedback} for guess, feedback in game.history],
        "rejected": game.rejected,
        "share": game.share_text(title) if game.over else None,
    }


def _hold_tournament(contest: Contest) -> tuple[Path, Record]:
    from arena.plugins.spec import ALL
    from arena.tournament import storage
    from arena.tournament.record import make_record
    from arena.tournament.schedule import DEFAULT_ROUNDS
    from arena.tournament.venue import convene

    console.say("No saved result has these rules, so the tournament comes first.")
    path = storage.new_run_path()
    storage.require_writable(path)
    with convene([ALL], contest.rules) as (pool, field):
        record = make_record(contest, play_with_progress(pool, field, contest, DEFAULT_ROUNDS))
    storage.save(record, path)
    return path, record
