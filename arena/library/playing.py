"""Playing one live game: on a site, on the practice page, or beside a person."""

from __future__ import annotations

import datetime
import logging
import random
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.analysis.grade import Grade, grade_game
from arena.errors import ArenaError, InputError, SiteError
from arena.game.contest import as_secret, set_up
from arena.game.days import number_of
from arena.game.modes import Mode
from arena.game.rule_options import RuleOptions
from arena.game.rules import make_rules, mode_of
from arena.game.turn import RandomSource, opening, replay
from arena.library.default_entrant import latest_winner, winner_of_file, winner_on_real_days
from arena.library.isolated_calls import run_others_in_workers
from arena.library.live_past import LivePast
from arena.library.run_setup import ProgressCallback, find_one
from arena.live.event_loop import outside_event_loop
from arena.live.loop import Host, LiveGame, play
from arena.live.site_plugins import DEFAULT_SITE, ORIGINAL_SITE, Sites, find_sites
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
        self._contest, self._past = set_up(replace(options, puzzles=None)), LivePast(options)
        self._random = RandomSource(self._contest.options.seed, number)
        self._retries, self._why, self._won_real_days = retries, "", False
        self.rules = self._contest.rules
        self.game = LiveGame(self.rules.max_guesses, mode_of(self.rules))
        self.site: str | None = None
        self.title = ""
        self.date: datetime.date | None = None
        self.error: ArenaError | None = None
        """Why a game in a browser ended early."""
        self.secret: str | None = None
        """The practice page's word, once its game is over."""

    def choose_entrant(self, progress: ProgressCallback | None, may_be_daily: bool) -> None:
        """Load the entrant that was named, or else the winner of a tournament."""
        self._won_real_days = False
        if self._named:
            entrant, self._why = find_one(self._named, self.rules), "you named it"
        elif self._result:
            given = self._options
            no_lists = given.words is given.answers is given.guesses is None
            entrant, self.rules, self._why = winner_of_file(self._result, self.rules, no_lists)
        elif found := may_be_daily and winner_on_real_days(self.rules):
            (entrant, self._why), self._won_real_days = found, True
        else:
            entrant, self._why = latest_winner(self._contest, progress)
        self._strategy = entrant.load()
        self._strategy.check_games(self.rules, ())

    def begin_assisting(self, day: datetime.date) -> None:
        self.site, self.title = "assist", "Wordle"
        self._begin(day)

    def play(self, host: Host) -> None:
        play(self.game, host, self._strategy, self.rules, self._random, self._retries)

    def grade(self) -> Grade | None:
        """The grade of a game that is over, if its secret is known."""
        game, rules = self.game, self.rules
        if not game.over:
            return None
        words = tuple(guess for guess, _ in game.history)
        if not game.solved:
            if len(fitting := replay(opening(rules), game.history).possible) != 1:
                return None
            words += fitting
        # A person may have broken the mode, and a game may take words that the list lacks.
        mode = next(
            each
            for each in reversed(Mode)
            if not each.demands_more_than(game.mode) and each.allows(game.history)
        )
        with suppress(InputError):  # the colours that were typed fit no such game
            return grade_game(words, make_rules(rules.answers, rules.guesses, mode, game.limit))
        return None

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

    def in_browser(
        self, sites: Sites, url: str, options: BrowserOptions, ended: Callable[[], None]
    ) -> None:
        """Play on a page. If the game ends early, `error` says why, and its rows are kept.

        `ended` is called when the outcome is known, since a practice window stays open after that.
        """
        from arena.live import browser
        from arena.live.page_game import PageGame
        from arena.live.page_watcher import Watcher
        from arena.live.practice import leave_open
        from arena.live.practice_server import serve_practice

        offline, host = options.practice is not None, None
        hidden = options.headless or not browser.has_display()
        with ExitStack() as stack:
            if offline:
                secret = self._practice_secret(options)
                url = stack.enter_context(
                    serve_practice(self.rules, secret, self._strategy.__name__)
                )
            try:
                page = stack.enter_context(
                    browser.open_page(hidden, options.browser, options.profile, offline)
                )
                host = PageGame(Watcher(page, options.timeout, options.accepts_terms), self.game)
                host.open(url, sites, self.rules.length)
                self._arrive(host)
                self.play(host)
                host.wait_for_last_row()
            except SiteError as error:
                self.error = SiteError(f"{error}{_screenshot(host)}")
            except ArenaError as error:
                self.error = error
            if host:
                self.site, self.title = host.site_name, host.title
            if offline and self.game.over:
                self.secret = secret
            ended()
            if self.secret and not hidden:
                leave_open(page)

    @property
    def share_text(self) -> str | None:
        return self.game.share_text(self.title) if self.game.over else None

    def as_data(self) -> dict[str, Any]:
        game = self.game
        return {
            "site": self.site,
            "strategy": self._strategy.__name__,
            "solved": game.solved,
            "hard": game.mode is not Mode.NORMAL,
            "strict": game.mode is Mode.STRICT,
            "rows": [{"guess": guess, "feedback": feedback} for guess, feedback in game.history],
            "rejected": game.rejected,
            "share": self.share_text,
            "date": self.date and str(self.date),
        }

    def _practice_secret(self, options: BrowserOptions) -> str:
        rules, word = self.rules, options.practice
        if not word:
            secrets = self._contest.secrets if rules == self._contest.rules else rules.answers
            return random.Random(options.practice_seed).choice(secrets)
        if len(word) == rules.length:
            return as_secret(word, rules)
        return as_secret(word, rules, "Put ENTRANT before --practice.")

    def _begin(self, day: datetime.date | None, has_own_answers: bool = False) -> None:
        """Say who plays, and give it the past. The stored one is no use with `has_own_answers`."""
        log.info(f"{self._strategy.__name__} plays: {self._why}.")
        self.date, past = day, self._past
        if day is None:
            if past.was_given:
                log.warning("This site's puzzles have no dates, so --puzzles is not used.")
            return
        if has_own_answers and not past.was_given:
            log.info("This site has other answers than the Times. Give its past with --puzzles.")
            return
        self.game.past = past.before(day, self.rules)
        if self._strategy.yields:
            self._random.game = number_of(day)
        was_chosen_blindly = not (self._named or self._result or self._won_real_days)
        past.advise(self._contest, was_chosen_blindly)

    def _arrive(self, host: PageGame) -> None:
        if self._won_real_days and host.date is None:  # only now is the site known
            with outside_event_loop():
                self.choose_entrant(None, may_be_daily=False)
        self._begin(host.date, has_own_answers=host.site_name == ORIGINAL_SITE)
        if self.game.over:
            log.info("This game is already finished.")
        elif self.game.history:
            log.info("Resuming the game on the board.")


def _screenshot(host: PageGame | None) -> str:
    path = new_run_path().with_suffix(".png")
    return f"\nA screenshot is in {path}" if host and host.watcher.screenshot(path) else ""
