"""What is installed: strategies, word lists and sites."""

from typing import Any

from arena.lists import shipped
from arena.live.site_plugins import site_addresses
from arena.plugins.calls import start_callers
from arena.plugins.catalogue import Catalogue
from arena.plugins.sources import installed


def inventory() -> dict[str, list[dict[str, Any]]]:
    """What `arena list` shows."""
    sources = installed()
    with start_callers() as pool:
        strategies = sorted(Catalogue(pool).strategies(sources), key=lambda each: each.name)
        broken = {each.source for each in strategies if not each.file}
        sites = site_addresses([each for each in sources if each not in broken], pool)
    lists: list[tuple[str, int, int | None, str]] = [
        (name, len(shipped.answers(name)), len(shipped.guesses(name)), about)
        for name, about in shipped.GAMES.items()
    ]
    lists.append((shipped.PLAYED, len(shipped.played()), None, "real past puzzles, for --secrets"))
    return {
        "strategies": [
            {
                "name": each.name,
                "description": each.description,
                "options": each.default_texts,
                "origin": each.source.origin,
                "error": each.problem,
            }
            for each in strategies
        ],
        "word_lists": [
            dict(zip(("name", "words", "guesses", "about"), each, strict=True)) for each in lists
        ],
        "sites": [{"name": name, "url": url} for name, url in sites.items()],
    }
