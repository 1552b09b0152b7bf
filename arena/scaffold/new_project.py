"""Writing a small working plugin, or a whole contest, to start from."""

import keyword
import re
import sys
from pathlib import Path
from string import Template

from arena.errors import InputError
from arena.plugins.catalogue import Catalogue
from arena.plugins.sources import installed_sources
from arena.scaffold.own_wheel import own_wheel

_TEMPLATES = Path(__file__).with_name("templates")
_TAKEN = {"all", "arena", "arena_strategies", "numpy", "turn", "dict", "str", "float", "list"}
_CONTEST = {
    "README.md": "readme.md",
    "rules.txt": "rules.txt",
    ".gitattributes": "gitattributes.txt",
    ".gitignore": "gitignore.txt",
    ".github/workflows/check.yml": "check.yml",
    ".github/workflows/weekly.yml": "weekly.yml",
}


def write_plugin(name: str, package: bool, program: bool) -> tuple[list[str], list[str]]:
    """Write a plugin, a project or an entrant file. Return the files, and the commands to try."""
    name = name.removesuffix(".toml" if program else ".py")
    function = name.replace("-", "_")
    _require_free(name, function)
    if package:
        files = {
            f"{name}/arena_{function}.py": "strategy",
            f"{name}/test_{function}.py": "test",
            f"{name}/pyproject.toml": "pyproject",
        }
        steps = [f"pip install -e ./{name}", f"arena run {name} all", f"pytest {name}"]
    elif program:
        files = {f"{name}.toml": "program"}
        steps = [f"# put your program's command in {name}.toml, then:"]
        steps += [f"arena check {name}.toml", f"arena run {name}.toml optimal"]
    else:
        files = {f"{name}.py": "strategy"}
        steps = [f"arena check {name}.py", f"arena run {name}.py all", f"arena review {name}.py"]

    return _write({path: _filled(f"{each}.txt", name) for path, each in files.items()}), steps


def write_contest(name: str) -> tuple[list[str], list[str]]:
    """Write a repository for a contest. Return the files, and the commands to try."""
    _require_plain(name)
    files = {path: _filled(f"contest-{each}", name) for path, each in _CONTEST.items()}
    wheel, data = own_wheel()
    files |= {"entries/example/mine.py": _filled("strategy.txt", "mine"), f"vendor/{wheel}": data}
    run = "arena run entries optimal --recursive $(cat rules.txt)"
    steps = [f"cd {name}", run, "# then follow README.md"]
    return _write({f"{name}/{path}": data for path, data in files.items()}), steps


def _filled(template: str, name: str) -> bytes:
    text = Template((_TEMPLATES / template).read_text("utf-8"))
    return text.safe_substitute(name=name, function=name.replace("-", "_")).encode()


def _write(files: dict[str, bytes]) -> list[str]:
    if existing := [path for path in files if Path(path).exists() or Path(path).is_symlink()]:
        raise InputError(f"{existing[0]} already exists. Pick another name, or move it away.")
    for path, data in files.items():
        try:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            with Path(path).open("xb") as file:
                file.write(data)
        except OSError as error:
            raise InputError(
                f"{path} cannot be written: {error.strerror}. Try elsewhere."
            ) from None
    return list(files)


def _require_plain(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z]([\w-]{0,60}[A-Za-z0-9])?", name, re.ASCII):
        raise InputError(
            f'"{name}" will not do as a name. Use letters, digits and hyphens: my-idea'
        )


def _require_free(name: str, function: str) -> None:
    _require_plain(name)
    if function in sys.stdlib_module_names:
        owner = "a standard module"
    elif keyword.iskeyword(function) or function in _TAKEN:
        owner = "something in Python or arena"
    elif any(each.name == name for each in Catalogue(None).strategies(installed_sources())):
        owner = "an installed strategy"
    else:
        return
    raise InputError(f'"{name}" is already the name of {owner}. Try: arena new my-{name}')
