import click

from arena.cli import console


@click.command("new", cls=console.Command)
@click.argument("name")
@click.option("--package", is_flag=True, help="Write an installable project with a test.")
@click.option("--program", is_flag=True, help="Write an entrant file for a program of your own.")
def command(name: str, package: bool, program: bool) -> None:
    """Write a small working strategy to start from."""
    from arena.library.new_plugin import write_plugin

    files, steps = write_plugin(name, package, program)
    console.show(f"Wrote {', '.join(files)}. Next:\n")
    console.show("\n".join(f"    {step}" for step in steps))
