"""`arena list`: the installed strategies, word lists and sites."""

from __future__ import annotations

from typing import TYPE_CHECKING

from arena.cli import console
from arena.cli.command import command
from arena.wording import printable

if TYPE_CHECKING:
    from arena.cli.inventory import StrategyDict, WordListDict

_INDENT = "    "


@command("list")
def list_all(output_format: str) -> None:
    """Show the strategies, word lists and sites."""
    from arena.cli.inventory import take_inventory

    inventory = take_inventory()
    if output_format == "json":
        console.write_json(inventory)
        return
    console.show("Strategies (each also takes opener=WORD)\n")
    for strategy in inventory["strategies"]:
        _show_strategy(strategy)
    console.show()
    rows = [_word_list_row(word_list) for word_list in inventory["word_lists"]]
    # These are the headings. A > aligns right, and the last column, the description, has none.
    console.table("word list,>words,>guesses,", rows)
    console.show()
    console.table("site,address", [[site["name"], site["url"]] for site in inventory["sites"]])


def _show_strategy(strategy: StrategyDict) -> None:
    """Print a strategy's name and origin, and below them whatever else there is to say of it."""
    console.show(printable(f"{strategy['name']:<15} {strategy['origin']}"))
    if strategy["description"]:
        console.paragraph(strategy["description"], _INDENT)
    if strategy["options"]:
        defaults = ", ".join(f"{name}={value}" for name, value in strategy["options"].items())
        console.paragraph(f"Options: {defaults}", _INDENT)
    if strategy["error"]:
        console.paragraph(f"Could not be loaded: {strategy['error']}", _INDENT)


def _word_list_row(word_list: WordListDict) -> list[str]:
    """A word list's cells in the table of `arena list`: name, words, guesses and description.

    A list of secrets alone has no allowed guesses, so that cell is empty.
    """
    guesses = f"{word_list['guesses']:,}" if word_list["guesses"] else ""
    return [word_list["name"], f"{word_list['words']:,}", guesses, word_list["about"]]
