"""What `arena new` writes: a small working plugin, or a whole contest, to start from."""

import keyword
import re
import sys
from pathlib import Path
from string import Template
from typing import NamedTuple

from arena.command_text import command_line
from arena.errors import InputError
from arena.plugins.catalogue import Catalogue
from arena.plugins.sources import installed_sources
from arena.plugins.sources.contest_layout import place_in_contest
from arena.scaffold.own_wheel import DISTRIBUTION, build_own_wheel
from arena.scaffold.pinned_dependencies import pinned_dependencies

_TEMPLATE_FOLDER = Path(__file__).with_name("templates")

# A name that suits a file, a Python function and a package, such as "my-idea": up to 62 ASCII
# characters, with a letter first, and a letter or a digit last.
_VALID_NAME = re.compile(r"[A-Za-z]([\w-]{0,60}[A-Za-z0-9])?", re.ASCII)

# A strategy with one of these names would hide something that the new plugin or its commands use.
_RESERVED_NAMES = {
    "all",
    "arena",
    "arena_strategies",
    "numpy",
    "turn",
    "dict",
    "str",
    "float",
    "list",
}

# The template for each of these files in a contest's repository.
_CONTEST_TEMPLATES = {
    "README.md": "contest-readme.md",
    "rules.txt": "contest-rules.txt",
    "requirements.txt": "contest-requirements.txt",
    ".gitattributes": "contest-gitattributes.txt",
    ".gitignore": "contest-gitignore.txt",
    ".github/workflows/check.yml": "contest-check.yml",
    ".github/workflows/weekly.yml": "contest-weekly.yml",
}


class NewProject(NamedTuple):
    """What `arena new` has written, and what its user can do next."""

    files: list[str]
    next_steps: list[str]
    """Lines for a shell: commands, and comments that begin with #."""


def write_plugin(name: str, package: bool, program: bool) -> NewProject:
    """Write a working strategy called `name` in the working folder, as one Python file.

    With `package` it is an installable project instead, and with `program` an entrant file that
    runs a program.
    """
    _require_no_folder_in(name)
    name = name.removesuffix(".toml" if program else ".py")
    _require_valid_name(name)
    _require_unused_name(name)

    if package:
        templates = {
            f"{name}/arena_{_python_name(name)}.py": "strategy.txt",
            f"{name}/test_{_python_name(name)}.py": "test.txt",
            f"{name}/pyproject.toml": "pyproject.txt",
        }
        next_steps = [f"pip install -e ./{name}", f"arena run {name} all", f"pytest {name}"]
    elif program:
        templates = {f"{name}.toml": "program.txt"}
        next_steps = [
            f"# put your program's command in {name}.toml, then:",
            f"arena check {name}.toml",
            f"arena run {name}.toml optimal",
        ]
    else:
        templates = {f"{name}.py": "strategy.txt"}
        next_steps = [
            f"arena check {name}.py",
            f"arena run {name}.py all",
            f"arena review {name}.py",
        ]

    place = place_in_contest(Path())
    if place and place.persons_folder and not package:
        # In a person's folder, it is the contest's own check that counts.
        [new_file] = templates
        person = place.persons_folder.name
        check = command_line("contest", [str(place.contest)], [("--entry", person)])
        next_steps = [f"# edit {new_file}, then:", check]

    files = {path: _fill_template(template, name) for path, template in templates.items()}
    _write_new_files(files)
    return NewProject(list(files), next_steps)


def write_contest(name: str) -> NewProject:
    """Write a contest in the folder `name`, with an example entry and arena itself.

    arena goes in as a wheel, so that the contest carries the version that judges it.
    """
    _require_no_folder_in(name)
    _require_valid_name(name)

    wheel = build_own_wheel()
    # The pinned versions are known to install on this Python, so the judge gets the same.
    details = {
        "wheel": wheel.file_name,
        "pins": "\n".join(pinned_dependencies(DISTRIBUTION)),
        "python": f"{sys.version_info.major}.{sys.version_info.minor}",
    }

    files = {}
    for path, template in _CONTEST_TEMPLATES.items():
        files[f"{name}/{path}"] = _fill_template(template, name, **details)
    files[f"{name}/entries/example/mine.py"] = _fill_template("strategy.txt", "mine")
    files[f"{name}/vendor/{wheel.file_name}"] = wheel.contents
    _write_new_files(files)

    next_steps = [
        f"cd {name}",
        "arena contest",
        "# then follow README.md",
    ]
    return NewProject(list(files), next_steps)


def _python_name(name: str) -> str:
    """A strategy's name as a Python identifier: "my-idea" gives "my_idea"."""
    return name.replace("-", "_")


def _fill_template(template_file: str, name: str, **details: str) -> bytes:
    """A template's contents for a new project called `name`, ready to be written.

    $name becomes that name, and $function its form as a Python identifier. `details` fill in more
    such places. Any other $, as in a shell script, stays.
    """
    template = Template((_TEMPLATE_FOLDER / template_file).read_text("utf-8"))
    text = template.safe_substitute(name=name, function=_python_name(name), **details)
    return text.encode()


def _write_new_files(contents_by_path: dict[str, bytes]) -> None:
    """Write new files, with their folders. If any of them exists already, write none at all."""
    for path in contents_by_path:
        if Path(path).exists() or Path(path).is_symlink():  # `exists` misses a broken link
            raise InputError(f"{path} already exists. Pick another name, or move it away.")

    for path, contents in contents_by_path.items():
        try:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            with Path(path).open("xb") as file:
                file.write(contents)
        except OSError as error:
            message = f"{path} cannot be written: {error.strerror}. Try elsewhere."
            raise InputError(message) from None


def _require_no_folder_in(name: str) -> None:
    """Raise an `InputError` if the user gave a path, such as bots/mine.py, in place of a name."""
    last_part = Path(name).name
    if last_part and last_part != name:
        raise InputError(
            f'"{name}" is a path, but arena new takes a name and writes in the current folder. '
            f"Change to the folder that you want, and give only the name: {last_part}"
        )


def _require_valid_name(name: str) -> None:
    """Raise an `InputError` unless the name would suit a file, a function and a package."""
    if not _VALID_NAME.fullmatch(name):
        raise InputError(
            f'"{name}" will not do as a name. Use letters, digits and hyphens: my-idea'
        )


def _require_unused_name(name: str) -> None:
    """Raise an `InputError` if a new strategy of this name would clash with something else."""
    python_name = _python_name(name)
    if python_name in sys.stdlib_module_names:
        owner = "a standard module"
    elif keyword.iskeyword(python_name) or python_name in _RESERVED_NAMES:
        owner = "something in Python or arena"
    elif any(
        strategy.name == name for strategy in Catalogue(None).list_strategies(installed_sources())
    ):
        owner = "an installed strategy"
    else:
        return
    raise InputError(f'"{name}" is already the name of {owner}. Try: arena new my-{name}')
