"""Finding what is installed, for `arena list`: strategies, word lists and sites."""

from typing import TypedDict

from arena.lists import shipped
from arena.live.site_plugins import site_addresses
from arena.plugins.catalogue import Catalogue
from arena.plugins.entrant import Entrant
from arena.plugins.loader.worker_calls import start_listing_pool
from arena.plugins.sources import installed_sources


class StrategyDict(TypedDict):
    """An installed strategy, or a plugin that does not load."""

    name: str
    description: str
    options: dict[str, str]
    """Each option's default."""
    origin: str
    error: str | None


class WordListDict(TypedDict):
    """A shipped list, and how many words it has."""

    name: str
    words: int
    guesses: int | None
    """None for a list of secrets alone."""
    about: str


class SiteDict(TypedDict):
    """A site that `arena play` knows."""

    name: str
    url: str


class Inventory(TypedDict):
    """What `arena list --format json` prints."""

    strategies: list[StrategyDict]
    word_lists: list[WordListDict]
    sites: list[SiteDict]


def take_inventory() -> Inventory:
    """The installed strategies, word lists and sites, for `arena list`.

    Plugins are opened in workers, so a broken one harms no other.
    """
    sources = installed_sources()
    with start_listing_pool() as pool:
        strategies = Catalogue(pool).list_strategies(sources)
        # A source that did not load has no file, and is not asked for its sites.
        broken = {strategy.source for strategy in strategies if not strategy.file}
        sites = site_addresses([source for source in sources if source not in broken], pool)
    by_name = sorted(strategies, key=lambda strategy: strategy.name)
    return {
        "strategies": [_described(strategy) for strategy in by_name],
        "word_lists": _word_lists(),
        "sites": [{"name": name, "url": url} for name, url in sites.items()],
    }


def _described(strategy: Entrant) -> StrategyDict:
    """What `arena list` says of a strategy. `options` has each option's default, as text."""
    return {
        "name": strategy.name,
        "description": strategy.description,
        "options": strategy.default_texts,
        "origin": strategy.source.origin,
        "error": strategy.why_not_loaded,
    }


def _word_lists() -> list[WordListDict]:
    """The shipped games' lists, and then the list of past puzzles."""
    word_lists = []
    for name, about in shipped.GAMES.items():
        words = len(shipped.answers(name))
        guesses = len(shipped.guesses(name))
        word_lists.append(WordListDict(name=name, words=words, guesses=guesses, about=about))
    past_puzzles = WordListDict(
        name=shipped.PLAYED,
        words=len(shipped.played()),
        guesses=None,
        about="real past puzzles, for --secrets",
    )
    return [*word_lists, past_puzzles]
