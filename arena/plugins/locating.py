"""Finding the sources that one of the user's arguments refers to: a name, a path or a function."""

import logging
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from arena.error_text import describe_error
from arena.errors import InputError, PluginError
from arena.files import expand_home, read_bytes
from arena.game.rules import Rules
from arena.plugins.catalogue import Catalogue
from arena.plugins.entrant import Entrant
from arena.plugins.hooks import AnyStrategy
from arena.plugins.sources import EntrantFile, File, Function, Package, Source, file_at, is_built_in
from arena.plugins.sources.entrant_file import (
    STRATEGY_KEY,
    is_another_tools_toml,
    parse_toml,
    strategy_named_in,
)
from arena.plugins.sources.folders import Folder, may_be_plugin, read_folder
from arena.plugins.spec import Spec, parse_spec
from arena.plugins.strategy_options.conversion import option_as_text
from arena.plugins.strategy_options.opener import OPENER, checked_opener_option
from arena.plugins.submissions import Submission, entry_file_of
from arena.plugins.trusted.named_files import files_named_in_options, with_possible_helpers
from arena.wording import did_you_mean

log = logging.getLogger(__name__)

UnlabelledArgument = str | os.PathLike[str] | AnyStrategy | Submission
"""One way to name entrants: a spec, a path, a function, or a person's folder in a contest."""


class LocatedArgument(NamedTuple):
    """What one argument refers to: strategies that are listed already, or sources still to list."""

    spec: Spec
    """The argument's parts. A function's has an empty target."""
    strategies: Sequence[Entrant] = ()
    sources: Sequence[Source] = ()
    folder: Folder | None = None
    """The folder that the sources were found in, if the argument names one."""
    picks_one_file: bool = False
    """Whether the spec picks a file of that folder by its path, as entries::ann/mine does."""
    submission: Submission | None = None
    """The person's folder, if the argument is one. It gives one entrant, whatever it holds."""


class Locator:
    """Finds what the arguments of one run refer to. It loads no plugin but the installed ones."""

    def __init__(self, catalogue: Catalogue, rules: Rules | None, recursive: bool) -> None:
        """Prepare to find the strategies, files and folders that a run's arguments name.

        `catalogue` knows the installed strategies. An entrant file's opener is checked against
        `rules`, if they are given. `recursive` says whether a folder's subfolders are searched too.
        """
        self._catalogue = catalogue
        self._rules = rules
        self._recursive = recursive

    def locate(
        self, argument: UnlabelledArgument, options: Mapping[str, object]
    ) -> LocatedArgument:
        """Find the strategies or sources that an argument refers to, or raise `InputError`.

        An argument is a spec, a path or a function. `options` are for its strategy, as Python
        values, and replace any of the same names that it has already.
        """
        entrant = getattr(argument, "entrant", None)
        if isinstance(entrant, Entrant):
            return self._locate_again(entrant, options)
        if isinstance(argument, Submission):
            return self._locate_submission(argument)
        if callable(argument):
            return _locate_function(argument, options)

        if isinstance(argument, str):
            spec = parse_spec(argument)
        elif isinstance(argument, os.PathLike):
            spec = Spec(str(os.fspath(argument)), None, {})
        else:
            raise InputError(f"An entrant is a name, a path or a function, not {argument!r}.")
        return self._locate_spec(_with_more_options(spec, options))

    def _locate_again(self, entrant: Entrant, options: Mapping[str, object]) -> LocatedArgument:
        """Find the source of an entrant that `arena.strategy` has made a callable of.

        Entered as a mere function, it would lose its options and its sandbox, and would play
        neither game by game nor in batches.
        """
        source = entrant.source
        if isinstance(source, Function):
            return _locate_function(source.strategy, {**entrant.options, **options})

        if entrant.sandbox:
            self._catalogue.confinement.keep_sandbox(source, entrant.sandbox)
        spec = _with_more_options(Spec("", entrant.strategy, entrant.options), options)
        if is_built_in(source):  # by its name, which the board's command can then show
            return self._locate_spec(parse_spec(entrant.spec)._replace(options=spec.options))
        return LocatedArgument(spec, sources=[source])

    def _locate_submission(self, submission: Submission) -> LocatedArgument:
        """Find the file of a person's entry, or make the entrant that says why there is none."""
        spec = Spec(submission.folder.as_posix(), None, {})
        try:
            sources = self._sources_among([entry_file_of(submission)])
        except PluginError as error:
            failed = self._catalogue.failed_entrant(submission.file_at(submission.folder), error)
            return LocatedArgument(spec, strategies=[failed], submission=submission)
        return LocatedArgument(spec, sources=sources, submission=submission)

    def _locate_spec(self, spec: Spec) -> LocatedArgument:
        """Find a spec's target among the installed strategies, or else as a file or a folder."""
        if installed := self._catalogue.look_up_installed(spec):
            return LocatedArgument(spec, strategies=installed)

        file = file_at(spec.target)
        if file is None:
            raise self._not_found_error(spec.target)

        # `file` has its links resolved. A user who names games.txt expects no code to run.
        is_code = file.is_python or file.is_toml
        if is_code and Path(spec.target).suffix.lower() not in (".py", ".toml", ""):
            raise InputError(
                f"{spec.target} is a link to code, which its name hides. To run that code, name "
                f"{file.path}."
            )

        if file.path.is_dir():
            return self._locate_in_folder(spec)
        return LocatedArgument(spec, sources=self._sources_among([file]))

    def _locate_in_folder(self, spec: Spec) -> LocatedArgument:
        """Find a folder's entries, or the one file that a spec such as entries::ann/mine picks.

        Links in the folder are followed only if the user trusts it. If no file has the path after
        "::", all the entries are returned, for a strategy of that name to be picked from later.
        """
        # In entries::ann/mine::fast, the spec's name is a file's path and then a strategy's name.
        relative_name, _, _ = (spec.name or "").partition("::")
        names_a_subfolder = "/" in relative_name
        folder = read_folder(
            spec.target,
            recursive=self._recursive or names_a_subfolder,
            follows_links=self._catalogue.confinement.trusts_folder(spec.target),
        )

        picked = []
        if names_a_subfolder:
            picked = [file for file in folder.files if folder.relative_name(file) == relative_name]
        sources = self._sources_among(picked or folder.files)
        return LocatedArgument(spec, sources=sources, folder=folder, picks_one_file=bool(picked))

    def _sources_among(self, files: list[File]) -> list[Source]:
        """Return the sources among some files: plugins and files of games, then entrant files.

        A file that an entrant file's options name is taken for a script that it runs, which could
        wait for input if it were imported. So it is left out, with its helpers, unless its text
        suggests that it is a plugin. Other tools' TOML files are left out too.
        """
        entrant_files = []
        named_files = []
        for file in files:
            if not file.is_toml:
                continue
            if entrant_file := self._read_entrant_file(file):
                entrant_files.append(entrant_file)
                named_files += files_named_in_options(entrant_file)
        scripts = with_possible_helpers(named_files)

        other_sources = []
        for file in files:
            if file.is_toml or (file.path in scripts and not may_be_plugin(file)):
                continue
            _warn_if_named_like_a_module(file)
            other_sources.append(file)
        return [*other_sources, *entrant_files]

    def _read_entrant_file(self, file: File) -> EntrantFile | None:
        """Read a TOML file as a source. Return None if it is another tool's, found in a folder.

        A mistake in the file raises nothing. It becomes the source's `error`, so that only this
        entrant's row fails, and not the run.
        """
        source = EntrantFile(file.path, file.origin, person=file.person)
        try:
            source = replace(source, text=read_bytes(file.path))
            if file.was_found_in_folder and is_another_tools_toml(source.text):
                return None
            return self._parse_entrant_file(source)
        except (ValueError, RecursionError) as error:  # an InputError is a ValueError
            return replace(source, error=describe_error(error))

    def _parse_entrant_file(self, unparsed: EntrantFile) -> EntrantFile:
        """Fill in an entrant file's strategy, options and opener from its text.

        Every TOML key but `strategy` is an option, and overrides one that is written in the
        strategy's spec. `opener` is kept apart, as arena applies it and the strategy never sees it.
        """
        table = parse_toml(unparsed.text)
        spec = parse_spec(strategy_named_in(table))
        strategy_source, strategy_name = self._find_named_strategy(spec, unparsed.path.parent)

        options = spec.options | table
        del options[STRATEGY_KEY]
        opener = None
        if OPENER in options:
            opener = checked_opener_option(option_as_text(options.pop(OPENER)), self._rules)

        parsed = replace(
            unparsed,
            strategy_source=strategy_source,
            strategy_name=strategy_name,
            options=options,
            opener=opener,
        )
        # Called only for its errors: a value that cannot be a path should fail now, in one row,
        # and not later, when it would end the run.
        files_named_in_options(parsed)
        return parsed

    def _find_named_strategy(self, spec: Spec, folder: Path) -> tuple[File | Package, str | None]:
        """Find the strategy that an entrant file in `folder` names with a spec.

        Return its source, and its name there. The name is None if the spec gives a file without
        "::name". A relative path starts from `folder`.
        """
        if installed := self._catalogue.look_up_installed(spec):
            matches = pick_by_name(installed, spec)
            source = matches[0].source  # if installed, a built-in's `File` or else a `Package`
            if len(matches) > 1 or not isinstance(source, File | Package):
                raise InputError(f'"{spec.target}" stands for several strategies. Name one.')
            return source, matches[0].strategy

        path = folder / expand_home(spec.target)
        if not os.path.exists(path):  # noqa: PTH110 (it never raises)
            raise self._not_found_error(spec.target)
        file = File(path.resolve(), spec.target)
        if file.is_toml or path.is_dir():
            raise InputError(f"its strategy is {spec.target}. Name a strategy or a plugin file.")
        return file, spec.name

    def _not_found_error(self, target: str) -> InputError:
        """Make the error for a target that is neither installed nor a file, with a suggestion."""
        before_colon, _, after_colon = target.rpartition(":")
        if before_colon and file_at(before_colon):  # mine.py:fast, with one colon too few
            return InputError(
                f"{target} does not exist. To pick one strategy: {before_colon}::{after_colon}"
            )
        if target.startswith("~") or any(character in target for character in "./\\"):
            return InputError(f"{target} does not exist. Check the path.")
        if ":" in target:
            return InputError(
                f'"{target}" is no entrant. Write an option as in entropy:opener=crane.'
            )

        if file_at(f"{target}.py"):
            suggestion = f' Did you mean "{target}.py"?'
        else:
            suggestion = self._catalogue.suggest_name(target)
        return InputError(
            f'No strategy is called "{target}".{suggestion} See them all with: arena list'
        )


def _locate_function(function: AnyStrategy, options: Mapping[str, object]) -> LocatedArgument:
    """Make a source of a callable with these options. Its spec has only the opener, if any."""
    from arena.plugins.strategy_options.keywords import bind_options  # a command needs none

    own_options = {key: value for key, value in options.items() if key != OPENER}
    opener = {key: value for key, value in options.items() if key == OPENER}
    source = Function(bind_options(function, own_options))
    return LocatedArgument(_with_more_options(Spec("", None, {}), opener), sources=[source])


def _with_more_options(spec: Spec, options: Mapping[str, object]) -> Spec:
    """Add to a spec some options that are Python values, as a command line would give them."""
    if not options:
        return spec
    from arena.plugins.strategy_options.keywords import options_as_typed  # a command needs none

    return spec._replace(options=spec.options | options_as_typed(options))


def pick_by_name(strategies: list[Entrant], spec: Spec) -> list[Entrant]:
    """Pick from a target's strategies those with the name after "::", or all if there is none.

    If no strategy has the name, it may belong to a source that failed to load, so the entrants that
    stand for those are picked. They are the ones with no `file`.
    """
    if spec.name is None:
        return strategies
    if matches := [entrant for entrant in strategies if entrant.strategy == spec.name]:
        return matches
    if failed := [entrant for entrant in strategies if not entrant.file]:
        return failed

    names = [entrant.strategy for entrant in strategies]
    raise InputError(
        f'{spec.target} has no strategy "{spec.name}".{did_you_mean(spec.name, names)} '
        f"It has: {', '.join(names)}."
    )


def _warn_if_named_like_a_module(file: File) -> None:
    """Warn of a Python file such as random.py, which can hide the module of that name."""
    name = file.path.stem
    if file.is_python and (name in sys.stdlib_module_names or name in ("arena", "numpy")):
        log.warning(
            f'{file.origin} is named like the standard module "{name}". arena keeps '
            "the two apart, but Python itself may not when run in that folder. Rename the file."
        )
