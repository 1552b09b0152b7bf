from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from arena.cli import console, options
from arena.game.rule_options import RuleOptions
from arena.messages import printable

if TYPE_CHECKING:
    from arena.library.browser_play import BrowserPlay


@click.command("play", cls=console.Command, epilog=options.ABOUT_ENTRANTS)
@click.argument("entrant", required=False)
@click.option("--url", metavar="ADDRESS", help="The page to play.  [default: the New York Times]")
@click.option(
    "--site",
    metavar="NAME|FILE",
    help="Use this site plugin, and open its page unless --url is given.",
)
@click.option(
    "--practice",
    is_flag=False,
    flag_value="",
    metavar="[WORD]",
    help="Play offline on arena's own page, against WORD or a random word.",
)
@options.result
@click.option("--headless", is_flag=True, help="Show no window.")
@click.option(
    "--browser",
    type=options.PATH,
    metavar="PATH",
    help="The program to start: Chrome, Chromium or Edge.",
)
@click.option(
    "--profile",
    type=options.PATH,
    metavar="DIR",
    help="Keep the browser's profile here, so that the site remembers your streak.",
)
@click.option("--accept-terms", is_flag=True, help="You accept the site's terms, if it asks.")
@click.option(
    "--timeout",
    type=click.FloatRange(1, 3600),
    default=40,
    metavar="SECONDS",
    help="How long to wait for the site at each step.",
)
@options.rules_and_puzzles
@options.one_round
@options.retries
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
    rules: RuleOptions,
    number: int,
    retries: int,
    form: str,
) -> int:
    """Have a strategy play a game in a browser.

    Without ENTRANT, the winner of the latest tournament plays.
    """
    from arena.library.browser_play import BrowserOptions, BrowserPlay
    from arena.library.playing import LivePlay
    from arena.live.site_plugins import may_be_daily

    where = BrowserOptions(
        url=url,
        site=site,
        practice=practice,
        practice_seed=rules.seed if options.was_given("seed") else None,
        headless=headless,
        browser=browser,
        profile=profile,
        timeout=timeout,
        accepts_terms=lambda: accept_terms or _ask_about_terms(),
    )
    live = LivePlay(entrant, result, rules, number, retries)
    on_page = BrowserPlay(live, where)
    with console.progress_bar("games") as progress:
        live.choose_entrant(progress, may_be_daily(on_page.sites))
    on_page.play(ended=lambda: _show(on_page, form))
    if on_page.error:
        raise on_page.error
    return int(not live.game.solved)


def _show(on_page: BrowserPlay, form: str) -> None:
    from arena.report.text_layout import tiles

    live, secret = on_page.live, on_page.secret
    if form == "json":
        error = on_page.error and str(on_page.error)
        console.write_json(live.as_data() | {"error": error, "secret": secret})
        return
    for row in live.game.history:
        console.show(tiles(*row, live.rules, console.in_colour()))
    if secret and not live.game.solved:
        console.show(f'\nThe word was "{printable(secret)}".')
    if live.share_text:
        console.show(f"\n{live.share_text}")


def _ask_about_terms() -> bool:
    question = "The site asks you to accept its terms of service. Do you accept them?"
    return sys.stdin.isatty() and click.confirm(question, err=True)
