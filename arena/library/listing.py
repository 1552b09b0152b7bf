"""What is installed: strategies, word lists and sites."""

from typing import Any

from arena.library.isolated_calls import run_others_in_workers, runner_with_workers
from arena.lists import shipped
from arena.live.site_plugins import site_addresses
from arena.plugins.catalogue import Catalogue
from arena.plugins.sources import installed, needs_options


def strategy_names() -> set[str]:
    """The names that a new plugin would clash with."""
    strategies = Catalogue(run_others_in_workers).strategies(installed())
    return {info.name for info in strategies if not needs_options(info.source)}


def inventory() -> dict[str, list[dict[str, Any]]]:
    """What `arena list` shows."""
    sources = installed()
    with runner_with_workers() as runner:
        strategies = sorted(Catalogue(runner).strategies(sources), key=lambda info: info.name)
        broken = {info.source for info in strategies if not info.file}
        sites = site_addresses([each for each in sources if each not in broken], runner)
    lists: list[tuple[str, int, int | None, str]] = [
        (name, len(shipped.answers(name)), len(shipped.guesses(name)), about)
        for name, about in shipped.GAMES.items()
    ]
    lists.append((shipped.PLAYED, len(shipped.played()), None, "real past puzzles, for --secrets"))
    return {
        "strategies": [
            {
                "name": info.name,
                "description": info.description,
                "options": info.default_texts,
                "origin": info.source.origin,
                "error": info.problem,
            }
            for info in strategies
        ],
        "word_lists": [
            dict(zip(("name", "words", "guesses", "about"), each, strict=True)) for each in lists
        ],
        "sites": [{"name": name, "url": url} for name, url in sites.items()],
    }
