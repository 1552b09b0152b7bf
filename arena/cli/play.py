from __future__ import annotations

import random
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.cli.casting import as_data, cast
from arena.errors import ArenaError, InputError, SiteError

if TYPE_CHECKING:
    from arena.game.contest import Contest
    from arena.game.rules import Rules
    from arena.live.loop import Game
    from arena.live.registry import Sites
    from arena.live.visit import Visit


@click.command("play", cls=console.Command)
@click.argument("entrant", required=False)
@click.option("--url", metavar="ADDRESS", help="The page.  [default: the New York Times]")
@click.option("--site", metavar="NAME|FILE", help="Use this site plugin, and by default its page.")
@click.option(
    "--practice",
    is_flag=False,
    flag_value="",
    metavar="[WORD]",
    help="Play offline, on a page of our own.",
)
@options.result
@click.option("--headless", is_flag=True, help="Show no window.")
@click.option("--browser", type=options.PATH, metavar="PATH", help="Chrome, Chromium or Edge.")
@click.option("--profile", type=options.PATH, metavar="DIR", help="Keep a streak in this folder.")
@click.option("--accept-terms", is_flag=True, help="You accept the site's terms, if it asks.")
@click.option(
    "--timeout",
    type=click.FloatRange(1, 3600),
    default=40,
    metavar="SECONDS",
    help="How long to wait for the site at each step.",
)
@options.rules
@options.one_round
@options.form()
def command(
    entrant: str | None,
    url: str | None,
    site: str | None,
    practice: str | None,
    result: Path | None,
    headless: bool,
    browser: Path | None,
    profile: Path | None,
    accept_terms: bool,
    timeout: float,
    contest: Contest,
    number: int,
    form: str,
) -> int:
    """Play a game in a browser, by default with the tournament's winner."""
    from arena.game.turn import Chance
    from arena.live import browser as browsers
    from arena.live.lookout import Lookout
    from arena.live.loop import Game, play
    from arena.live.practice import Practice, serve_practice
    from arena.live.visit import Visit

    if practice is not None and (url or site):
        raise InputError("--practice has a page of its own. Leave out --url and --site.")
    sites, url = ({"practice": Practice}, "") if practice is not None else _destination(site, url)
    if practice and not result:
        _practice_secret(practice, contest.rules, contest)  # before any tournament is held
    if profile:
        browsers.prepare_profile(profile)
    player, rules = cast(entrant, result, contest)
    game = Game(rules.max_guesses, rules.hard)
    visit = None
    failure: ArenaError | None = None
    with ExitStack() as stack:
        if practice is not None:
            secret = _practice_secret(practice, rules, contest)
            url = stack.enter_context(serve_practice(rules, secret, player.__name__))
        try:
            hidden = headless or not browsers.has_display()
            page = stack.enter_context(
                browsers.open_page(hidden, browser, profile, practice is not None)
            )
            visit = Visit(Lookout(page, timeout, lambda: accept_terms or _ask_about_terms()), game)
            visit.arrive(url, sites, rules.length)
            _remark_on_arrival(visit, suggest_likely=not entrant and player.__name__ != "likely")
            play(game, visit, player, rules, Chance(contest.seed, number))
            visit.linger()
        except SiteError as error:
            failure = SiteError(f"{error}{_screenshot(visit)}")
        except ArenaError as error:
            failure = error

    name, title = (visit.site_name, visit.title) if visit else (None, "")
    if form == "json":
        console.write_json(as_data(game, name, title, player) | {"error": failure and str(failure)})
    else:
        _show(game, title, rules)
    if failure:
        raise failure
    return int(not game.solved)


def _destination(site: str | None, url: str | None) -> tuple[Sites, str]:
    from arena.live.registry import DEFAULT_SITE, find_sites

    sites = find_sites(site if site or url else DEFAULT_SITE)
    if url is None:
        return sites, next(iter(sites.values())).url
    if "://" not in url:
        raise InputError(f'"{url}" is not a whole address. Begin it with https:// or http://')
    return sites, url


def _practice_secret(word: str, rules: Rules, contest: Contest) -> str:
    from arena.game.contest import as_secret

    if not word:
        secrets = contest.secrets if rules == contest.rules else rules.answers
        return random.Random(contest.seed if options.was_given("seed") else None).choice(secrets)
    if len(word) == rules.length:
        return as_secret(word, rules)
    return as_secret(word, rules, "Put ENTRANT before --practice.")


def _remark_on_arrival(visit: Visit, suggest_likely: bool) -> None:
    from arena.live.registry import DEFAULT_SITE

    if suggest_likely and visit.site_name == DEFAULT_SITE:
        console.say("This site now uses unlisted answers too, which `arena play likely` expects.")
    if visit.game.over:
        console.say("This game is already finished.")
    elif visit.game.history:
        console.say("Resuming the game on the board.")


def _ask_about_terms() -> bool:
    question = "The site asks you to accept its terms of service. Do you accept them?"
    return sys.stdin.isatty() and click.confirm(question, err=True)


def _screenshot(visit: Visit | None) -> str:
    from arena.tournament.storage import new_run_path

    path = new_run_path().with_suffix(".png")
    return f"\nA screenshot is in {path}" if visit and visit.lookout.photograph(path) else ""


def _show(game: Game, title: str, rules: Rules) -> None:
    from arena.report.terminal import tiles

    for row in game.history:
        console.show(tiles(*row, rules, console.in_colour()))
    if game.over:
        console.show(f"\n{game.share_text(title)}")
