"""Help that lists commands and options under headings, by what the reader wants to do."""

import click

COMMANDS = {
    "Compare strategies": ("run", "versus", "openers", "list"),
    "Write and improve a strategy": ("new", "check", "explain", "review"),
    "Share results": ("leaderboard", "verify", "export"),
    "Play the real game": ("play", "assist", "grade", "puzzles"),
}
_OPTIONS = {
    "Word lists": ("words", "answers", "guesses", "length", "column", "encoding"),
    "Games": ("secrets", "sample", "days", "puzzles", "hard", "strict", "max_guesses", "seed"),
    "Faulty entrants": ("retries", "forfeit", "move_timeout", "transcript", "allow_inconsistent"),
}
_OTHER_OPTIONS = "Options"


class GroupInSections(click.Group):
    """A group whose help lists its commands under the headings of `COMMANDS`."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, names in COMMANDS.items():
            summaries = (self.commands[name].get_short_help_str(limit=200) for name in names)
            with formatter.section(heading):
                formatter.write_dl(
                    list(zip((n.ljust(width) for n in names), summaries, strict=True))
                )


class CommandInSections(click.Command):
    """A command whose help lists its own options first, and then the shared ones by topic."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        topics = {name: heading for heading, names in _OPTIONS.items() for name in names}
        sections: dict[str, list[tuple[str, str]]] = {
            key: [] for key in (_OTHER_OPTIONS, *_OPTIONS)
        }
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                sections[topics.get(str(parameter.name), _OTHER_OPTIONS)].append(row)
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)
