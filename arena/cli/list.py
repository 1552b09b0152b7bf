from contextlib import closing
from typing import Any

import click

from arena.cli import console, options


@click.command("list", cls=console.Command)
@options.form()
def command(form: str) -> None:
    """Show the strategies, word lists and sites."""
    from arena.report.board import printable
    from arena.report.terminal import table, wrap

    found = _inventory()
    if form == "json":
        console.write_json(found)
        return
    console.show("Strategies (each also takes opener=WORD)\n")
    for each in found["strategies"]:
        console.show(printable(f"{each['name']:<15} {each['origin']}"))
        defaults = ", ".join(f"{key}={value}" for key, value in each["options"].items())
        problem = each["error"] and f"Could not be loaded: {each['error']}"
        for remark in filter(
            None, (each["description"], defaults and f"Options: {defaults}", problem)
        ):
            console.show("\n".join(wrap(f"    {printable(remark)}", "    ")))
    lists = [
        [
            each["name"],
            f"{each['words']:,}",
            f"{each['guesses']:,}" if each["guesses"] else "",
            each["about"],
        ]
        for each in found["word_lists"]
    ]
    console.show(
        "\n"
        + table(["word list", "words", "guesses", ""], lists, ["left", "right", "right", "left"])
    )
    sites = [[printable(each["name"]), printable(each["url"])] for each in found["sites"]]
    console.show("\n" + table(["site", "address"], sites, ["left", "left"]))


def _inventory() -> dict[str, list[dict[str, Any]]]:
    from arena.lists import shipped
    from arena.live.registry import site_addresses
    from arena.plugins.catalogue import Catalogue
    from arena.plugins.sources import installed
    from arena.tournament.local import LocalWorkers
    from arena.tournament.pool import IMPORT_SECONDS

    sources = installed()
    with closing(LocalWorkers(1, IMPORT_SECONDS)) as pool:
        offers = Catalogue(pool.call_each).offers(sources)
        broken = {offer.source for offer in offers if not offer.file}
        sites = site_addresses([each for each in sources if each not in broken], pool.call_each)
    strategies = [
        {
            "name": offer.name,
            "description": offer.description,
            "options": offer.defaults,
            "origin": offer.source.origin,
            "error": offer.problem,
        }
        for offer in sorted(offers, key=lambda offer: offer.name)
    ]
    sizes: list[tuple[str, int, int | None, str]] = [
        (name, len(shipped.answers(name)), len(shipped.guesses(name)), about)
        for name, about in shipped.GAMES.items()
    ]
    sizes.append((shipped.PLAYED, len(shipped.played()), None, "real past puzzles, for --secrets"))
    return {
        "strategies": strategies,
        "word_lists": [
            dict(zip(("name", "words", "guesses", "about"), each, strict=True)) for each in sizes
        ],
        "sites": [{"name": name, "url": url} for name, url in sites.items()],
    }
