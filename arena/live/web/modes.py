"""Agreeing with a site on hard or strict mode: by its settings, and by what it refuses."""

import logging
import re
from collections.abc import Callable
from contextlib import suppress

from playwright.sync_api import Error as PlaywrightError

from arena.game.modes import Mode
from arena.live.game import LiveGame
from arena.live.site import Site
from arena.live.web.board import BoardReader, BoardState

log = logging.getLogger(__name__)

_SETTING_ATTEMPTS = 3
_RETRY_PAUSE_MILLISECONDS = 200

# How a site words a refusal that gives its mode away. The strictest comes first.
_REFUSAL_WORDING = {
    Mode.STRICT: re.compile(
        r"""
          letter(\ \d+)?\ can(no|.)t\ be    # "2nd letter can't be R", "letter 2 cannot be R"
        | can(no|.)t\ contain               # "Guess can't contain E"
        | contain\ exactly                  # "Guess must contain exactly one E"
        """,
        re.IGNORECASE | re.VERBOSE,
    ),
    Mode.HARD: re.compile("must", re.IGNORECASE),  # "Guess must contain R"
}


def agree_on_mode(reader: BoardReader, game: LiveGame, board: BoardState) -> None:
    """Switch the site to the game's mode if that is possible, and obey the site if it is stricter.

    `board` is the site's board as just read. The settings are changed only if it is empty. If the
    site stays laxer than the game, arena keeps to the game's mode all the same, and says so. A mode
    is marked as unofficial if the site is not even in hard mode: the share text then has no star.
    """
    wanted_mode = game.mode
    game.is_mode_unofficial = False

    # Asking for normal mode changes no setting, and only reads the site's mode.
    mode_to_switch_on = Mode.NORMAL if board.history else wanted_mode
    site_mode = _tighten_site_mode(reader, mode_to_switch_on)
    reader.tab.run_step(reader.wait_until_ready)  # the settings may still be open

    if board.is_finished:  # nothing is left to play, so only the site's mode counts
        game.mode = site_mode
    elif site_mode.demands_more_than(wanted_mode):
        game.mode = site_mode
        log.warning(f"The site is in {site_mode} mode, so arena obeys it.")
    elif site_mode is Mode.NORMAL and wanted_mode is not Mode.NORMAL:
        game.is_mode_unofficial = True
        obeyed = "it" if wanted_mode is Mode.HARD else "strict mode"
        log.warning(
            f"The site's hard mode could not be switched on. arena obeys {obeyed} all the same."
        )
    elif site_mode is not wanted_mode:
        log.info("The site is only in hard mode. arena obeys strict mode all the same.")


def mode_revealed_by_refusal(game: LiveGame, guess: str, message: str) -> Mode | None:
    """Return a mode, stricter than the game's, that explains why the site refused a guess.

    The site's message must be worded as that mode's are, and the guess must really break the mode.
    Return None if there is no such mode, as when the site simply does not know the word.
    """
    for mode, wording in _REFUSAL_WORDING.items():
        if not mode.demands_more_than(game.mode):
            continue
        if wording.search(message) and mode.unmet_demand(guess, game.history):
            return mode
    return None


def _tighten_site_mode(reader: BoardReader, wanted_mode: Mode) -> Mode:
    """Switch on the site's settings for `wanted_mode` where possible, and return the site's mode.

    A mode is never switched off, so with `Mode.NORMAL` this only reads the settings.
    """
    tab = reader.tab
    site = reader.site

    wants_hard = wanted_mode is not Mode.NORMAL
    is_hard = tab.run_step(_use_setting, reader, site.hard_mode, switch_on=wants_hard)
    if not is_hard:
        return Mode.NORMAL

    # A plugin has a strict setting only if it overrides the method.
    has_strict_setting = type(site).strict_mode is not Site.strict_mode
    if not has_strict_setting:  # trying again and again would be no use
        return Mode.HARD

    wants_strict = wanted_mode is Mode.STRICT
    is_strict = tab.run_step(_use_setting, reader, site.strict_mode, switch_on=wants_strict)
    return Mode.STRICT if is_strict else Mode.HARD


def _use_setting(reader: BoardReader, setting: Callable[[bool], bool], switch_on: bool) -> bool:
    """Return whether one of a site's settings is on, after switching it on if asked to.

    `setting` is the site plugin's method `hard_mode` or `strict_mode`. It is tried a few times,
    because a late dialog can block a click, swallow it, or take the place of the settings. If no
    try succeeds, the setting is taken to be off.
    """
    for _ in range(_SETTING_ATTEMPTS):
        reader.wait_until_ready()
        with suppress(PlaywrightError):
            is_on = setting(switch_on)
            if is_on or not switch_on:
                return is_on

        # Merely reading the setting is worth another try only if something was in the way.
        if not switch_on and not reader.dismiss_overlay():
            break
        reader.tab.page.wait_for_timeout(_RETRY_PAUSE_MILLISECONDS)
    return False
