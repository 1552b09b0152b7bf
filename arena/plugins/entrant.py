"""An entrant: a strategy with its options, and how a user writes one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from arena.errors import InputError, PluginError
from arena.keys import without_keys
from arena.plugins.options import OptionValues
from arena.plugins.own_files import files_digest, named_files, with_their_helpers
from arena.plugins.sources import Source, is_built_in
from arena.plugins.traits import Traits
from arena.sandbox import Sandbox
from arena.wording import shortened

ALL = "all"
LONGEST_NAME = 200
"""A strategy's name is cut to so many characters, wherever it is shown or stored."""
_OPTION = re.compile(r":([^\W\d]\w*)=")


@dataclass(frozen=True)
class Entrant:
    """One strategy of a source, with its options; or why it cannot be had. No code is loaded."""

    source: Source
    strategy: str
    """Its name in that source."""
    name: str
    """Its row's name, unique in its run."""
    spec: str = ""
    """How a command line names it."""
    folder: str = ""
    """How a command line names the folder that it was found in, if with its subfolders."""
    options: dict[str, str] = field(default_factory=dict)
    """Those that differ from their defaults, as text."""
    option_values: OptionValues = field(default_factory=dict)
    """Every option, defaults too."""
    default_texts: dict[str, str] = field(default_factory=dict)
    description: str = ""
    yields: bool = False
    traits: Traits = field(default_factory=Traits)
    file: str = ""
    """What tells that two sources are one. It is empty if the source did not load."""
    imported: tuple[str, ...] = ()
    """Its plugin file, and the helpers that ran with it."""
    digest: str = ""
    problem: str | None = None
    traceback: str = ""
    key_names: tuple[str, ...] = ()
    """The variables that any entrant of its run names as holding a key."""
    sandbox: Sandbox | None = field(default=None, compare=False, repr=False)

    @property
    def shown_strategy(self) -> str:
        return shortened(self.strategy, LONGEST_NAME)

    @property
    def shown_options(self) -> dict[str, str]:
        return {key: without_keys(text) for key, text in self.options.items()}

    @property
    def is_timed(self) -> bool:
        """One that waits for a server has limits of its own, but a confined one is not believed."""
        return bool(self.sandbox) or not self.traits.waits

    @property
    def load_error(self) -> str | None:
        origin = self.source.origin
        return self.problem and f"{self.name} ({origin}) could not be loaded: {self.problem}"

    @cached_property
    def files_digest(self) -> str:
        """Of a confined entry's folder, or else of the files that the options name, as they are
        when this is first asked for."""
        if self.sandbox:
            return self.sandbox.digest
        return files_digest(with_their_helpers(named_files(self.source, self.options)))

    @property
    def is_free_of_memory_limit(self) -> bool:
        """A built-in is, unless it needs options: those say what it is to run."""
        return is_built_in(self.source) and not self.traits.needs_options

    def require_loadable(self) -> None:
        if self.load_error:
            error = PluginError(self.load_error)
            if self.traceback:
                error.add_note(self.traceback)
            raise error


class Spec(NamedTuple):
    """An entrant as it was typed: TARGET[::NAME][:key=value]..."""

    target: str
    name: str | None
    options: dict[str, str]

    def as_text(self) -> str:
        return with_options("::".join(filter(None, (self.target, self.name))), self.options)


def parse(text: str) -> Spec:
    head, *pairs = _OPTION.split(text)
    target, _, name = head.partition("::")
    if not target:
        raise InputError(f'"{text}" names no strategy. See them with: arena list')
    options = dict(zip(pairs[::2], pairs[1::2], strict=True))
    if 2 * len(options) < len(pairs):
        raise InputError(f'"{text}" gives one option twice. Name the entrant once for each value.')
    return Spec(target, name or None, options)


def with_options(head: str, options: Mapping[str, str]) -> str:
    return head + "".join(f":{key}={value}" for key, value in sorted(options.items()))
