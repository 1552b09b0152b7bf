"""`arena play`: a strategy plays a game in a browser."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from arena.cli import console
from arena.cli.command import ABOUT_ENTRANTS, command, was_given
from arena.option_checks import checked_options
from arena.options import PlayOptions
from arena.wording import printable

if TYPE_CHECKING:
    from arena.live.session import LiveSession
    from arena.live.web.play import BrowserOutcome


@command("play", PlayOptions, without=("days",), epilog=ABOUT_ENTRANTS)
@click.argument("entrant", required=False)
def play(entrant: str | None, output_format: str, **flags: object) -> int:
    """Have a strategy play a game in a browser.

    Without ENTRANT, the winner of the latest tournament plays.
    """
    # The exit code is 0 for a win, and 1 for a loss.
    from arena.live.session import LiveSession
    from arena.live.site_plugins import may_be_daily
    from arena.live.web.play import play_in_browser, prepare_to_play

    options = checked_options(PlayOptions, flags)
    session = LiveSession(entrant, options)
    sites = prepare_to_play(options, session)
    with console.progress_bar("games") as progress:
        # This may play a tournament to find the winner, so it has a progress bar. If a site has
        # daily puzzles, the winner of a tournament on real days is preferred.
        session.choose_entrant(progress, may_be_daily(sites))

    def show_row(guess: str, feedback: str) -> None:
        """Print a guess and its feedback as soon as the site has shown them."""
        if output_format == "json":  # stdout is kept for the one document
            console.say(f"{guess} {feedback}")
        else:
            console.show(console.tiles(guess, feedback, session.rules))

    with play_in_browser(
        session,
        sites,
        options,
        # The practice page's word follows the seed only if the user gave one.
        practice_seed=options["seed"] if was_given("seed") else None,
        ask_about_terms=lambda: options["accept_terms"] or _ask_about_terms(),
        show_row=show_row,
    ) as outcome:
        _show_browser_outcome(session, outcome, output_format)

    if outcome.error:
        return outcome.error.exit_code
    return 0 if session.game.solved else 1


def _ask_about_terms() -> bool:
    """Ask whether the user accepts a site's terms. With no terminal to ask at, they do not."""
    question = "The site asks you to accept its terms of service. Do you accept them?"
    return sys.stdin.isatty() and click.confirm(question, err=True)


def _show_browser_outcome(
    session: LiveSession, outcome: BrowserOutcome, output_format: str
) -> None:
    """Print the end of `arena play`: the JSON or the share text, and then any error.

    The share text is the game's grid of coloured squares. The secret is known only on arena's own
    practice page.
    """
    error_message = str(outcome.error) if outcome.error else None
    secret = outcome.practice_secret

    if output_format == "json":
        console.write_json({**session.as_dict(), "error": error_message, "secret": secret})
    elif share_text := session.game.share_text():
        if secret and not session.game.solved:
            console.show(f'\nThe word was "{printable(secret)}".')
        console.show(f"\n{share_text}")

    if error_message:
        console.say(error_message)
