import click
@click.command("assist")
def command():pass
