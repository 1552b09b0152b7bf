"""An entrant: a strategy with its options, as plain data."""

from dataclasses import dataclass, field
from functools import cached_property

from arena.errors import PluginError
from arena.keys import without_keys
from arena.plugins.digests import digest_of_files
from arena.plugins.sources import Source, is_built_in, person_of
from arena.plugins.strategy_options.signature import OptionValues
from arena.plugins.traits import BUILD_OPTION, Traits
from arena.plugins.trusted.named_files import files_named_in_options, with_possible_helpers
from arena.plugins.trusted.source_files import inputs_of_build
from arena.sandbox.description import Sandbox
from arena.wording import shortened

LONGEST_NAME = 200
"""A strategy's name is cut to so many characters, wherever it is shown or stored."""


@dataclass(frozen=True)
class Entrant:
    """One strategy of a source, with its options. `LoadedEntrant` makes a callable of it.

    A source that cannot be loaded has an entrant too, so that a row can say what is wrong.
    """

    source: Source
    strategy: str
    """The strategy's name in its source."""
    name: str
    """The name of the entrant's row, which is unique in its run."""
    spec: str = ""
    """The text that names this entrant on a command line. A function has none."""
    folder: str = ""
    """The spec of the folder that the entrant was found in, if its subfolders were entered too."""
    options: dict[str, str] = field(default_factory=dict)
    """The options that differ from their defaults, as text."""
    options_from_run: dict[str, str] = field(default_factory=dict)
    """Those of `options` that the run has filled in, and that `spec` therefore lacks."""
    option_values: OptionValues = field(default_factory=dict)
    """The value of every option, defaults too."""
    default_texts: dict[str, str] = field(default_factory=dict)
    """Each option's default, as text."""
    description: str = ""
    yields: bool = False
    """Whether the strategy is a generator, and so plays game by game."""
    traits: Traits = field(default_factory=Traits)
    file: str = ""
    """The plugin's file, which shows when two sources are one. Empty if the source did not load."""
    imported: tuple[str, ...] = ()
    """The paths of the plugin's file, and of the helpers that it imported as it loaded."""
    digest: str = ""
    """A digest of the code that ran as the source loaded."""
    why_not_loaded: str | None = None
    """Why the entrant cannot be loaded, or None if it can."""
    traceback: str = ""
    """The traceback of the plugin's exception, if that is why the entrant cannot be loaded."""
    has_timed_out: bool = False
    """Whether it cannot be loaded because that took too long."""
    folder_digest: str = ""
    """A digest of its person's whole folder, if it is a contest's entry and is not confined."""
    printed: bytes = field(default=b"", compare=False, repr=False)
    """The end of what a contest's entry printed as it loaded."""
    key_names: tuple[str, ...] = ()
    """The environment variables that any entrant of the run names as holding an API key."""
    run_id: str = field(default="", compare=False, repr=False)
    """The same for all entrants that were selected together, so that they can share a build."""
    sandbox: Sandbox | None = field(default=None, compare=False, repr=False)
    """What the entrant is confined to, or None if it is trusted."""

    @property
    def person(self) -> str:
        """Whose entry this is, if `arena contest` plays it. Otherwise the text is empty."""
        return person_of(self.source)

    @property
    def shown_strategy(self) -> str:
        """The strategy's name, cut to a length that is fit to show and store."""
        return shortened(self.strategy, LONGEST_NAME)

    @property
    def shown_options(self) -> dict[str, str]:
        """The options that differ from their defaults, with API keys and passwords hidden."""
        return {key: without_keys(text) for key, text in self.options.items()}

    @property
    def is_timed(self) -> bool:
        """Whether arena's time limit applies to the entrant.

        A strategy that declares the trait `waits`, as for a server, has timeouts of its own and is
        exempt. A confined entry that declares it is not believed.
        """
        return bool(self.sandbox) or not self.traits.waits

    @property
    def has_build(self) -> bool:
        """Whether the entrant has files to make before its first game, as by a compiler."""
        return self.traits.builds and bool(self.option_values.get(BUILD_OPTION))

    @property
    def is_free_of_memory_limit(self) -> bool:
        """Whether the entrant runs only arena's own code, to which no memory limit applies.

        A built-in that needs options, such as `program`, is not exempt: its options name something
        else for it to run.
        """
        return is_built_in(self.source) and not self.traits.needs_options

    @property
    def load_error(self) -> str | None:
        """The sentence that tells the user why the entrant cannot be loaded, if it cannot."""
        if not self.why_not_loaded:
            return self.why_not_loaded
        return f"{self.name} ({self.source.origin}) could not be loaded: {self.why_not_loaded}"

    @cached_property
    def files_digest(self) -> str:
        """A digest of a confined entry's folder, or of the files that a trusted one's options name.

        A result stores it, so that `--reuse` notices a change. A trusted entrant's files are read
        when this is first asked for.
        """
        if self.sandbox:
            return self.sandbox.digest
        named_files = files_named_in_options(self.source, self.options)
        if self.has_build:
            named_files = inputs_of_build(self.source, named_files)
        return self.folder_digest + digest_of_files(with_possible_helpers(named_files))

    def require_loadable(self) -> None:
        """Raise `PluginError` if the entrant's source or strategy was found not to load.

        Nothing is loaded here. The error repeats the earlier failure, with any traceback as a note.
        """
        if not self.load_error:
            return
        error = PluginError(self.load_error)
        if self.traceback:
            error.add_note(self.traceback)
        raise error
