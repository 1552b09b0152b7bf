"""The site plugins: ours, which come through the same hook, and any that are installed."""

import inspect
import logging
from collections.abc import Sequence
from typing import NamedTuple

from arena.errors import ArenaError, InputError, PluginError
from arena.live.site import Site
from arena.plugins import sources
from arena.plugins.calls import Call, make_calls
from arena.plugins.hooks import SITES
from arena.plugins.loading import offered
from arena.plugins.sources import Package, Source
from arena.wording import did_you_mean
from arena.workers.pool import Pool

log = logging.getLogger(__name__)

DEFAULT_SITE, ORIGINAL_SITE = "nyt", "original"
_BUILT_IN = [
    Package(f"arena.live.sites.{module}", "arena", module)
    for module in ("nyt", "original", "hello_wordl")
]

Sites = dict[str, type[Site]]


def find_sites(wanted: str | None) -> Sites:
    """The sites that a page may be: those of one name or file, or else all of them.

    Workers open the installed plugins, and only those that have sites are loaded here.
    """
    if wanted and wanted.endswith(".py"):
        file = sources.file_at(wanted)
        if not (found := file and _sites_of(file)):
            raise InputError(f"{wanted} is no file with a hook {SITES}. Check the path.")
        return found
    known = _known_sites(sources.installed(), None, "The plugin")
    if wanted and wanted not in known:
        raise InputError(
            f'No site is called "{wanted}".{did_you_mean(wanted, known)} '
            f"The sites are: {', '.join(known)}."
        )
    chosen = {wanted: known[wanted]} if wanted else known
    return {name: _sites_of(site.source)[site.name] for name, site in chosen.items()}


def may_be_daily(sites: Sites) -> bool:
    return any(site.date is not Site.date for site in sites.values())


def site_addresses(installed: Sequence[Source], pool: Pool) -> dict[str, str]:
    return {name: site.url for name, site in _known_sites(installed, pool, "The sites of").items()}


class _SiteInfo(NamedTuple):
    source: Source
    name: str
    url: str


def _known_sites(
    installed: Sequence[Source], pool: Pool | None, subject: str
) -> dict[str, _SiteInfo]:
    """Every site, ours first. A name that is taken gets its origin."""
    answers = [Call(_addresses, each).make() for each in _BUILT_IN]
    answers += make_calls([Call(_addresses, each) for each in installed], pool)
    known: dict[str, _SiteInfo] = {}
    for source, found in zip([*_BUILT_IN, *installed], answers, strict=True):
        if isinstance(found, ArenaError):
            log.warning(f"{subject} {source.origin} could not be loaded: {found}")
            continue
        for name, url in found.items():
            known[f"{source.origin}::{name}" if name in known else name] = _SiteInfo(
                source, name, url
            )
    return known


def _addresses(source: Source) -> dict[str, str]:
    return {name: site.url for name, site in _sites_of(source).items()}


def _sites_of(source: Source) -> Sites:
    sites = offered(source, SITES)
    for name, site in sites.items():
        is_site = inspect.isclass(site) and issubclass(site, Site) and not inspect.isabstract(site)
        if not (is_site and hasattr(site, "url") and hasattr(site, "marker")):
            raise PluginError(
                f'the site "{name}" of {source.origin} must be a subclass of arena.Site, '
                "with a url, a marker and a method look()."
            )
    return sites
