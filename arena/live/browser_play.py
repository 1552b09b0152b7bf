"""Playing a live game in a browser: on a site, or on the practice page."""

import random
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from arena.challenges.from_options import checked_secret
from arena.errors import ArenaError, InputError, SiteError
from arena.live import browser
from arena.live.page_game import PageGame
from arena.live.page_watcher import Watcher
from arena.live.playing import LivePlay
from arena.live.practice import Practice, leave_open, serve_practice
from arena.live.site_plugins import DEFAULT_SITE, Sites, find_sites
from arena.options import PlayOptions
from arena.results.storage import new_run_path

_STAYS = "The game is still open. Finish it yourself in the window, and then close that."
_CLOSES = (
    "The game is still open, but the browser is hidden and now closes. "
    "On a display and without --headless, its window would stay for you."
)


class BrowserPlay:
    """A live game on a page."""

    def __init__(self, live: LivePlay, options: PlayOptions, seed: int | None) -> None:
        """Bad options are refused here, before any tournament is played to choose the entrant.

        `seed` picks a practice game's word.
        """
        self.live, self._options, self._seed = live, options, seed
        self._profile = Path(options["profile"]) if options["profile"] else None
        self.error: ArenaError | None = None
        """Why the game ended early."""
        self.secret: str | None = None
        """The practice page's word, once its game is over."""
        url, site = options["url"], options["site"]
        if options["practice"] is not None and (url or site):
            raise InputError("--practice has a page of its own. Leave out --url and --site.")
        if url is not None and "://" not in url:
            raise InputError(f'"{url}" is not a whole address. Begin it with https:// or http://')
        if options["practice"] and live.are_rules_settled:
            self._practice_secret()
        self.sites: Sites = {"practice": Practice}
        """Those that the page may be."""
        if options["practice"] is None:
            self.sites = find_sites(site if site or url else DEFAULT_SITE)
        if self._profile:
            browser.prepare_profile(self._profile)

    def play(
        self,
        accepts_terms: Callable[[], bool],
        show_row: Callable[[str, str], None],
        ended: Callable[[], None],
    ) -> None:
        """If the game ends early, `error` says why, and its rows are kept.

        `ended` is called when the outcome is known, since the window may stay open after that.
        """
        live, options = self.live, self._options
        url = options["url"] or next(iter(self.sites.values())).url
        offline, host = options["practice"] is not None, None
        hidden = options["headless"] or not browser.has_display()
        program = Path(options["browser"]) if options["browser"] else None
        with ExitStack() as stack:
            if offline:
                secret = self._practice_secret()
                url = stack.enter_context(serve_practice(live.rules, secret, live.strategy_name))
            try:
                page = stack.enter_context(
                    browser.open_page(hidden, program, self._profile, offline)
                )
                watcher = Watcher(page, options["timeout"], accepts_terms)
                host = PageGame(watcher, live.game, show_row)
                host.open(url, self.sites, live.rules)
                live.begin_on_page(host.date, host.site_name)
                host.show_new_rows()
                live.play(host)
                host.wait_for_last_row()
            except SiteError as error:
                self.error = SiteError(f"{error}{_screenshot(host)}")
            except ArenaError as error:
                self.error = error
            if host:
                live.site, live.title = host.site_name, host.title
            if offline and live.game.over:
                self.secret = secret
            is_open = host and live.game.height and not live.game.over and host.watcher.answers()
            if self.error and is_open:
                self.error = type(self.error)(f"{self.error}\n{_CLOSES if hidden else _STAYS}")
            ended()
            if is_open and not hidden:
                browser.wait_until_closed(page)
            elif self.secret and not hidden:
                leave_open(page)

    def _practice_secret(self) -> str:
        rules, word = self.live.rules, self._options["practice"]
        if not word:
            return random.Random(self._seed).choice(self.live.secrets)
        if len(word) == rules.length:
            return checked_secret(word, rules)
        return checked_secret(word, rules, "Put ENTRANT before --practice.")


def _screenshot(host: PageGame | None) -> str:
    path = new_run_path().with_suffix(".png")
    return f"\nA screenshot is in {path}" if host and host.watcher.screenshot(path) else ""
