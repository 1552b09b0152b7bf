"""Learning what sources offer, with each plugin's faults kept to itself."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Required, TypedDict

from arena.errors import ArenaError, InputError, MachineError
from arena.plugins import options
from arena.plugins.entrant import StrategyInfo
from arena.plugins.entrant_file import in_its_folder
from arena.plugins.introspection import summary, yields
from arena.plugins.loading import file_of, offered, settings_of
from arena.plugins.options import OptionValues
from arena.plugins.own_files import Watch
from arena.plugins.source_code import code_of, digest, with_code_snapshot
from arena.plugins.sources import EntrantFile, File, Function, Source

_KERNEL_CALLS = ("costs", "solve")


class Call(NamedTuple):
    """A call that runs one source's code: `function(source, *arguments)`."""

    function: Callable[..., Any]
    source: Source
    arguments: tuple[Any, ...] = ()

    def make(self) -> Any:
        """The function's result, or the `ArenaError` that it raised."""
        try:
            with Watch(self.source):  # a process that has listed a file may go on to play it
                return self.function(self.source, *self.arguments)
        except MachineError:
            raise
        except ArenaError as error:
            return error


class Outcome(NamedTuple):
    """What came of a call in another process, as plain data."""

    value: Any = None
    error: str | None = None
    is_bad_input: bool = False
    traceback: str = ""


def outcome_of(call: Call) -> Iterator[Outcome]:
    if isinstance(result := call.make(), ArenaError):
        traceback = "".join(getattr(result, "__notes__", ()))
        yield Outcome(None, str(result), isinstance(result, InputError), traceback)
    else:
        yield Outcome(result)


Runner = Callable[[Sequence[Call]], list[Any]]
"""Makes calls, perhaps in other processes. An `ArenaError` stands in for a missing result."""


def run_here(calls: Sequence[Call]) -> list[Any]:
    return [call.make() for call in calls]


class Catalogue:
    """Opens each source once, through a runner."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._strategies: dict[Source, list[StrategyInfo]] = {}

    def strategies(self, sources: Sequence[Source]) -> list[StrategyInfo]:
        """Every strategy of these sources. One that fails gives one stand-in, with the problem."""
        new = [
            with_code_snapshot(each)
            for each in dict.fromkeys(sources)
            if each not in self._strategies
        ]
        opened = self._runner([Call(_open, source) for source in new]) if new else []
        for source, found in zip(new, opened, strict=True):
            if isinstance(found, ArenaError):
                self._strategies[source] = [_stand_in(source, found)]
            else:
                self._strategies[source] = [StrategyInfo(source, **fields) for fields in found]
        return [info for source in sources for info in self._strategies[source]]

    def read_options(
        self, info: StrategyInfo, typed: dict[str, str]
    ) -> tuple[dict[str, str], OptionValues]:
        """The options that differ from their defaults, spelt in one way, and their values."""
        if info.problem or typed.keys() <= {options.OPENER}:
            return dict(typed), dict(typed)
        [result] = self._runner([Call(_read_options, info.source, (info.name, typed))])
        if isinstance(result, ArenaError):
            raise result
        texts, values = result
        return texts, values


def _stand_in(source: Source, error: ArenaError) -> StrategyInfo:
    name = source.path.name if isinstance(source, File) else source.origin
    if isinstance(source, EntrantFile):
        name = source.path.stem
    if isinstance(source, Function):
        name = source.name
    traceback = "".join(getattr(error, "__notes__", ()))
    return StrategyInfo(source, name.removesuffix(".py"), problem=str(error), traceback=traceback)


class _Description(TypedDict, total=False):
    """The fields of a `StrategyInfo`, less its source."""

    name: Required[str]
    description: str
    yields: bool
    default_texts: dict[str, str]
    default_values: OptionValues
    file: str
    digest: str
    seems_to_call: frozenset[str]
    seems_to_read_past: bool
    problem: str


def _open(source: Source) -> list[_Description]:
    strategies, code = offered(source), code_of(source)
    text = b"".join(code.values())
    if isinstance(source, EntrantFile):
        code[source.path] = repr(settings_of(source)).encode()  # so that a comment changes nothing
    return [
        _describe(name, strategy)
        | {
            "file": file_of(source),
            "digest": digest(code),
            "seems_to_call": frozenset(
                call for call in _KERNEL_CALLS if f"{call}(".encode() in text
            ),
            "seems_to_read_past": bool(re.search(rb"\.past\b", text)),
        }
        for name, strategy in strategies.items()
    ]


def _describe(name: str, strategy: Any) -> _Description:
    if problem := options.fault_in_signature(strategy):
        return {"name": name, "problem": problem}
    return {
        "name": name,
        "description": summary(strategy),
        "yields": yields(strategy),
        "default_texts": options.default_texts(strategy),
        "default_values": options.default_values(strategy),
    }


def _read_options(
    source: Source, name: str, typed: dict[str, str]
) -> tuple[dict[str, str], OptionValues]:
    with in_its_folder(source):
        return options.read(name, offered(source)[name], typed)
