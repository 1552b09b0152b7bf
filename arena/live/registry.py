"""The site plugins: ours, which come through the same hook, and any that are installed."""

import inspect
import logging
from collections.abc import Callable, Sequence
from typing import Any

from arena.errors import ArenaError, InputError, PluginError, did_you_mean
from arena.live.site import Site
from arena.plugins import sources
from arena.plugins.catalogue import Runner, run_here
from arena.plugins.hooks import SITES
from arena.plugins.loading import offered
from arena.plugins.sources import Package, Source

log = logging.getLogger(__name__)

DEFAULT_SITE = "nyt"
_BUILT_IN = [
    Package(f"arena.live.sites.{module}", "arena", module)
    for module in ("nyt", "original", "hello_wordl")
]

Sites = dict[str, type[Site]]


def find_sites(wanted: str | None) -> Sites:
    """The sites that a page may be: those of one name or file, or else all of them."""
    if wanted and wanted.endswith(".py"):
        found = [site for file in sources.at_path(wanted) for site in _sites_of(file).items()]
        if not found:
            raise InputError(f"{wanted} is no file with a hook {SITES}. Check the path.")
        return dict(found)
    sites: Sites = _collect(_sites_of, sources.installed(), run_here, "The plugin")
    if wanted and wanted not in sites:
        raise InputError(
            f'No site is called "{wanted}".{did_you_mean(wanted, sites)} '
            f"The sites are: {', '.join(sites)}."
        )
    return {wanted: sites[wanted]} if wanted else sites


def site_addresses(installed: Sequence[Source], runner: Runner) -> dict[str, str]:
    return _collect(_addresses, installed, runner, "The sites of")


def _collect(
    read: Callable[[Source], dict[str, Any]],
    installed: Sequence[Source],
    runner: Runner,
    subject: str,
) -> dict[str, Any]:
    """What `read` gives for each site, ours first. A name that is taken gets its origin."""
    every = [*_BUILT_IN, *installed]
    by_name: dict[str, Any] = {}
    for source, found in zip(every, runner(read, [(each,) for each in every]), strict=True):
        if isinstance(found, ArenaError):
            log.warning(f"{subject} {source.origin} could not be loaded: {found}")
            continue
        for name, value in found.items():
            by_name[f"{source.origin}::{name}" if name in by_name else name] = value
    return by_name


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
