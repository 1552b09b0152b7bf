"""Playing one live game: on a site, on the practice page, or beside a person."""

from __future__ import annotations

import logging
import random
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.errors import ArenaError, InputError, SiteError
from arena.game.contest import as_secret, set_up
from arena.game.rule_options import RuleOptions
from arena.game.turn import RandomSource
from arena.library.default_entrant import latest_winner, winner_of_file
from arena.library.isolated_calls import run_others_in_workers
from arena.library.run_setup import ProgressCallback, find_one
from arena.live.loop import Host, LiveGame, play
from arena.live.site_plugins import DEFAULT_SITE, Sites, find_sites
from arena.results.storage import new_run_path

if TYPE_CHECKING:
    from arena.live.page_game import PageGame

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BrowserOptions:
    """Where to play, and in what. These are the options of `arena play`."""

    url: str | None
    site: str | None
    practice: str | None
    """The practice page's secret, or "" to have one drawn."""
    practice_seed: int | None
    headless: bool
    browser: Path | None
    profile: Path | None
    timeout: float
    accepts_terms: Callable[[], bool]


class LivePlay:
    """One live game: who plays it, by which rules, and how far it has got."""

    def __init__(
        self,
        named: str | None,
        result: Path | None,
        options: RuleOptions,
        number: int,
        retries: int,
    ) -> None:
        self._named, self._result, self._options = named, result, options
        self._contest = set_up(options)
        self._random = RandomSource(self._contest.options.seed, number)
        self._retries = retries
        self.rules = self._contest.rules
        self.game = LiveGame(self.rules.max_guesses, self.rules.hard)
        self.site: str | None = None
        self.title = ""
        self.error: ArenaError | None = None
        """Why a game in a browser ended early."""

    def choose_entrant(self, progress: ProgressCallback | None) -> None:
        """Load the entrant that was named, or else the winner of a tournament."""
        if self._named:
            entrant, why = find_one(self._named, self.rules), "you named it"
        elif self._result:
            given = self._options
            no_lists = given.words is given.answers is given.guesses is None
            entrant, self.rules, why = winner_of_file(self._result, self.rules, no_lists)
        else:
            entrant, why = latest_winner(self._contest, progress)
        log.info(f"{entrant.name} plays: {why}.")
        self._strategy = entrant.load()
        self._strategy.check_games(self.rules, ())

    def assist(self, person: Host) -> None:
        self.site, self.title = "assist", "Wordle"
        play(self.game, person, self._strategy, self.rules, self._random, self._retries)

    def find_page(self, options: BrowserOptions) -> tuple[Sites, str]:
        """The sites that the page may be, and its address. Bad options are refused here."""
        from arena.live import browser
        from arena.live.practice import Practice

        url, site = options.url, options.site
        if options.practice is not None and (url or site):
            raise InputError("--practice has a page of its own. Leave out --url and --site.")
        if url is not None and "://" not in url:
            raise InputError(f'"{url}" is not a whole address. Begin it with https:// or http://')
        if options.practice and not self._result:
            self._practice_secret(options)
        sites: Sites = {"practice": Practice}
        if options.practice is None:
            sites = find_sites(site if site or url else DEFAULT_SITE, run_others_in_workers)
        if options.profile:
            browser.prepare_profile(options.profile)
        return sites, url or next(iter(sites.values())).url

    def in_browser(self, sites: Sites, url: str, options: BrowserOptions) -> None:
        """Play on a page. If the game ends early, `error` says why, and its rows are kept."""
        from arena.live import browser
        from arena.live.page_game import PageGame
        from arena.live.page_watcher import Watcher
        from arena.live.practice import serve_practice

        offline, host = options.practice is not None, None
        with ExitStack() as stack:
            if offline:
                secret = self._practice_secret(options)
                url = stack.enter_context(
                    serve_practice(self.rules, secret, self._strategy.__name__)
                )
            try:
                hidden = options.headless or not browser.has_display()
                page = stack.enter_context(
                    browser.open_page(hidden, options.browser, options.profile, offline)
                )
                host = PageGame(Watcher(page, options.timeout, options.accepts_terms), self.game)
                host.open(url, sites, self.rules.length)
                self._remark_on_arrival(host)
                play(self.game, host, self._strategy, self.rules, self._random, self._retries)
                host.wait_for_last_row()
            except SiteError as error:
                self.error = SiteError(f"{error}{_screenshot(host)}")
            except ArenaError as error:
                self.error = error
        if host:
            self.site, self.title = host.site_name, host.title

    @property
    def share_text(self) -> str | None:
        return self.game.share_text(self.title) if self.game.over else None

    def as_data(self) -> dict[str, Any]:
        game = self.game
        return {
            "site": self.site,
            "strategy": self._strategy.__name__,
            "solved": game.solved,
            "hard": game.hard,
            "rows": [{"guess": guess, "feedback": feedback} for guess, feedback in game.history],
            "rejected": game.rejected,
            "share": self.share_text,
        }

    def _practice_secret(self, options: BrowserOptions) -> str:
        rules, word = self.rules, options.practice
        if not word:
            secrets = self._contest.secrets if rules == self._contest.rules else rules.answers
            return random.Random(options.practice_seed).choice(secrets)
        if len(word) == rules.length:
            return as_secret(word, rules)
        return as_secret(word, rules, "Put ENTRANT before --practice.")

    def _remark_on_arrival(self, host: PageGame) -> None:
        chosen_for_user = not self._named and self._strategy.__name__ != "likely"
        if chosen_for_user and host.site_name == DEFAULT_SITE:
            log.info("This site now uses unlisted answers too, which `arena play likely` expects.")
        if self.game.over:
            log.info("This game is already finished.")
        elif self.game.history:
            log.info("Resuming the game on the board.")


def _screenshot(host: PageGame | None) -> str:
    path = new_run_path().with_suffix(".png")
    return f"\nA screenshot is in {path}" if host and host.watcher.screenshot(path) else ""
