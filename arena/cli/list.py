import click

from arena.cli import console, options
from arena.messages import printable


@click.command("list", cls=console.Command)
@options.form()
def command(form: str) -> None:
    """Show the strategies, word lists and sites."""
    from arena.library.listing import inventory
    from arena.report.text_layout import table, wrap

    found = inventory()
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
