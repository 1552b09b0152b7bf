"""Finding site plugins: the built-in ones, those that are installed, and one in a file.

All of them offer their sites through the same hook, `arena_sites`.
"""

import inspect
import logging
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from arena.errors import ArenaError, InputError, PluginError
from arena.live.site import Site
from arena.live.sites import BUILT_IN_MODULES
from arena.plugins import sources
from arena.plugins.hooks import SITES_HOOK
from arena.plugins.loader.load_source import load_source
from arena.plugins.loader.worker_calls import SourceCall, run_calls
from arena.plugins.sources import Package, Source
from arena.wording import did_you_mean
from arena.workers.pool import Pool

log = logging.getLogger(__name__)

DEFAULT_SITE = "nyt"
ORIGINAL_SITE = "original"

_BUILT_IN_SOURCES = [
    Package(f"arena.live.sites.{module}", "arena", module) for module in BUILT_IN_MODULES
]

Sites: TypeAlias = dict[str, type[Site]]
"""Site classes, by the names that the user knows them by."""


class _ListedSite(NamedTuple):
    """A site that some plugin offers, described without loading that plugin in this process."""

    source: Source
    name: str
    """The site's name within its plugin."""
    url: str


def find_sites(wanted: str | None) -> Sites:
    """Load the sites that a page may turn out to be.

    `wanted` is the value of `--site`: a site's name, a Python file that offers sites, or None for
    every known site. Workers open the installed plugins, and only those that have sites are loaded
    in this process.
    """
    if wanted and wanted.endswith(".py"):
        return _load_sites_from_file(wanted)

    listed = _list_sites(sources.installed_sources(), pool=None, warning_prefix="The plugin")
    if wanted:
        if wanted not in listed:
            raise InputError(
                f'No site is called "{wanted}".{did_you_mean(wanted, listed)} '
                f"The sites are: {', '.join(listed)}."
            )
        listed = {wanted: listed[wanted]}

    return {name: _load_sites(site.source)[site.name] for name, site in listed.items()}


def may_be_daily(sites: Sites) -> bool:
    """Whether any of the sites has daily puzzles, as a site shows by overriding `Site.date`.

    If so, the winner of a tournament on real days is the better default entrant.
    """
    return any(site.date is not Site.date for site in sites.values())


def site_addresses(installed: Sequence[Source], pool: Pool) -> dict[str, str]:
    """Return the address of every built-in and installed site, by name, for `arena list`.

    `installed` are the installed plugins, which the workers of `pool` load to find their sites.
    """
    listed = _list_sites(installed, pool, warning_prefix="The sites of")
    return {name: site.url for name, site in listed.items()}


def _list_sites(
    installed: Sequence[Source], pool: Pool | None, warning_prefix: str
) -> dict[str, _ListedSite]:
    """List the built-in sites and then the installed ones, by name.

    `installed` are the installed plugins, and `pool` is the workers to load them in, if the caller
    has any. A site whose name is already taken is listed as "ORIGIN::NAME". A plugin that cannot be
    loaded is skipped, with a warning that begins with `warning_prefix`.
    """
    # Each outcome is one source's {site's name: address}, or the error from loading that source.
    outcomes = [SourceCall(_addresses_in, source).run_here() for source in _BUILT_IN_SOURCES]
    outcomes += run_calls([SourceCall(_addresses_in, source) for source in installed], pool)

    listed: dict[str, _ListedSite] = {}
    for source, outcome in zip([*_BUILT_IN_SOURCES, *installed], outcomes, strict=True):
        if isinstance(outcome, ArenaError):
            log.warning(f"{warning_prefix} {source.origin} could not be loaded: {outcome}")
            continue
        for name, url in outcome.items():
            unique_name = f"{source.origin}::{name}" if name in listed else name
            listed[unique_name] = _ListedSite(source, name, url)
    return listed


def _addresses_in(source: Source) -> dict[str, str]:
    """Load a plugin, and return its sites' URLs by name: plain data that a worker can send back."""
    return {name: site.url for name, site in _load_sites(source).items()}


def _load_sites_from_file(path: str) -> Sites:
    """Load the sites in the file that `--site` names. Raise `InputError` if there are none."""
    file = sources.file_at(path)
    sites = _load_sites(file) if file else {}
    if not sites:
        raise InputError(f"{path} is no file with a hook {SITES_HOOK}. Check the path.")
    return sites


def _load_sites(source: Source) -> Sites:
    """Run a plugin and return its site classes by name. Raise `PluginError` if one is unusable."""
    sites = load_source(source, SITES_HOOK)
    for name, site in sites.items():
        if not _is_complete_site(site):
            raise PluginError(
                f'the site "{name}" of {source.origin} must be a subclass of arena.Site, '
                "with a url, a marker and a method look()."
            )
    return sites


def _is_complete_site(site: object) -> bool:
    """Whether what a plugin offers is a subclass of `Site` with all the required members."""
    if not inspect.isclass(site) or not issubclass(site, Site):
        return False
    return not inspect.isabstract(site) and hasattr(site, "url") and hasattr(site, "marker")
