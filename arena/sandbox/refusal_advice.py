"""In a confined process: saying what the sandbox refused an entry, and the narrowest remedy."""

import os
import shlex
from pathlib import Path

from arena.files import portable_name, real_path
from arena.sandbox import paths
from arena.sandbox.refusals import Refusal, Withheld, may_read
from arena.sandbox.system_files import NEVER_ALLOWED, is_within
from arena.wording import option, printable, spells_options_as_flags


def refusal_advice(refusal: Refusal) -> str:
    """What to tell the author of an entry that confinement has stopped, on one line."""
    cause, remedy = _cause_and_remedy(refusal)
    no_sandbox = option("sandbox", False)
    if not remedy:
        return printable(f"It is confined, and {cause}. If you trust it, add {no_sandbox}.")
    return printable(
        f"It is confined, and {cause}. {remedy}. Or, if you trust it, add {no_sandbox}."
    )


def _cause_and_remedy(refusal: Refusal) -> tuple[str, str]:
    """What was refused, to follow "It is confined, and", and any remedy that keeps it confined."""
    match refusal:
        case Refusal(Withheld.PROGRAM, Path() as program):
            remedy = f"Add {_allow_read(_folders_of_program(program))}"
            return f"may not run {_shown(program)}", remedy
        case Refusal(Withheld.OUTSIDE_FILE, Path() as path):
            if is_within(path, NEVER_ALLOWED):
                return "may not look at other processes or at devices", ""
            return f"may not read {_shown(path)}", _remedy_for_file(path)
        case Refusal(Withheld.UNCOPIED_FILE, Path() as path):
            cause = (
                "runs in a copy of its own folder, without hidden files, results or other entries, "
                f"so it lacks {_shown(path)}"
            )
            return cause, _remedy_for_uncopied_file(path)
        case Refusal(Withheld.WRITING):
            return "may write only in its own folder and in $TMPDIR", "Have it write there"
        case Refusal(Withheld.NETWORK):
            return "has no network", "Put whatever it would download in its folder"
        case Refusal(Withheld.VARIABLE):
            return "gets none of your own variables", "Put the value in a file in its folder"
        case _:
            return "was refused a system call that could reach beyond its sandbox", ""


def _remedy_for_file(path: Path) -> str:
    """How to let an entry read a file or folder that lies outside its own."""
    if _is_too_wide(path) or _may_hold_keys(path):
        return "Put what it needs in its folder"
    # A data set often has several files. But a folder such as /etc holds far more than one set.
    is_in_top_folder = path.parent.parent == Path(os.sep)
    is_alone = os.path.isdir(path) or is_in_top_folder or _is_too_wide(path.parent)
    return f"Put a copy in its folder, or add {_allow_read([path if is_alone else path.parent])}"


def _remedy_for_uncopied_file(path: Path) -> str:
    """How to give an entry a file that it looked for by a relative path."""
    entrys_folder = Path(paths.original_of(str(Path.cwd())))
    # Around the entry's folder lie those of its rivals, unless it is right in the working folder.
    neighbourhood = entrys_folder.parent
    if neighbourhood == paths.users_folder:
        neighbourhood = entrys_folder

    # Such a file is hidden or a rival's, or was sought from the user's working folder.
    if path.is_relative_to(neighbourhood) or path.parent == paths.users_folder:
        return "Put what it needs in its folder, under a name that is not hidden"
    return _remedy_for_file(path)


def _folders_of_program(command: Path) -> list[Path]:
    """The folders that an entry must be allowed to read in order to run a command.

    They are the installation of the real program, and the folder on the PATH if that lies apart.
    """
    program = real_path(command)
    installation = program.parent
    prefix = installation.parent
    if installation.name == "bin" and (prefix / "lib").is_dir() and not _is_too_wide(prefix):
        installation = prefix
    if _is_too_wide(installation):
        installation = program

    commands_folder = real_path(command.parent)
    if commands_folder.is_relative_to(installation) or may_read(commands_folder):
        return [installation]
    return [commands_folder, installation]


def _is_too_wide(folder: Path) -> bool:
    """Whether a folder probably holds private files or entries, and so should not be allowed."""
    assert paths.surroundings
    private_places = (
        paths.surroundings.users_home / ".local/share",  # where programs keep the user's data
        paths.surroundings.temporary_folder,
        paths.users_folder,
        Path(paths.original_of(str(Path.cwd()))),
    )
    return any(place.is_relative_to(folder) for place in private_places)


def _may_hold_keys(path: Path) -> bool:
    """Whether a path is no program, and is hidden or in a hidden folder, as ~/.ssh/id_rsa is.

    An entry can ask for any file, and must not get arena to recommend opening up such a one.
    """
    is_hidden = any(part.startswith(".") for part in path.parts)
    is_program = os.path.isfile(path) and os.access(path, os.X_OK)
    return is_hidden and not is_program


def _allow_read(folders: list[Path]) -> str:
    """The option that lets entries read these folders, as this user would type it."""
    names = [_shown(folder) for folder in folders]
    if not spells_options_as_flags():
        return option("allow_read", names[0] if len(names) == 1 else names)
    return " ".join(option("allow_read", _quoted(name)) for name in names)


def _quoted(name: str) -> str:
    """A path as one word for a shell. A leading ~ is no reason for quotes."""
    rest = name.removeprefix("~")
    return name if shlex.quote(rest) == rest else shlex.quote(name)


def _shown(path: Path) -> str:
    """A path for a message that may be published: from the working folder or ~, if it is below."""
    assert paths.surroundings
    return portable_name(path, paths.users_folder, paths.surroundings.users_home)
