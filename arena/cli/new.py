"""`arena new`: a small working strategy, or a contest, to start from."""

import click

from arena.cli import console
from arena.cli.command import command
from arena.errors import InputError


@command("new", formats=())
@click.argument("name")
@click.option("--package", is_flag=True, help="Write an installable project with a test.")
@click.option("--program", is_flag=True, help="Write an entrant file for a program of your own.")
@click.option("--contest", is_flag=True, help="Write a contest, for GitHub or a private folder.")
def new(name: str, package: bool, program: bool, contest: bool) -> None:
    """Write a small working strategy, or a contest, to start from."""
    from arena.scaffold.new_project import write_contest, write_plugin

    if [package, program, contest].count(True) > 1:
        raise InputError("--package, --program and --contest write different things. Give one.")
    if contest:
        files, next_steps = write_contest(name)
    else:
        files, next_steps = write_plugin(name, package, program)

    console.paragraph(f"Wrote {', '.join(files)}. Next:")
    console.show()
    for step in next_steps:
        console.show(f"    {step}")
