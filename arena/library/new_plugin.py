"""Writing a small working plugin for an author to start from."""

import keyword
import re
import sys
from pathlib import Path
from string import Template

from arena.errors import InputError
from arena.plugins.catalogue import Catalogue
from arena.plugins.sources import installed

_TEMPLATES = Path(__file__).with_name("templates")
_TAKEN = {"all", "arena", "arena_strategies", "numpy", "turn", "dict", "str", "float", "list"}


def write_plugin(name: str, package: bool, program: bool) -> tuple[list[str], list[str]]:
    """Write a plugin, a project or an entrant file. Return the files, and the commands to try."""
    if package and program:
        raise InputError("--package is for Python, and --program for a program. Give one of them.")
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

    if existing := [path for path in files if Path(path).exists() or Path(path).is_symlink()]:
        raise InputError(f"{existing[0]} already exists. Pick another name, or move it away.")
    for path, template in files.items():
        text = Template((_TEMPLATES / f"{template}.txt").read_text("utf-8"))
        try:
            Path(path).parent.mkdir(exist_ok=True)
            with Path(path).open("x", encoding="utf-8") as file:
                file.write(text.substitute(name=name, function=function))
        except OSError as error:
            raise InputError(
                f"{path} cannot be written: {error.strerror}. Try elsewhere."
            ) from None
    return list(files), steps


def _require_free(name: str, function: str) -> None:
    if not re.fullmatch(r"[A-Za-z]([\w-]{0,60}[A-Za-z0-9])?", name, re.ASCII):
        raise InputError(
            f'"{name}" will not do as a name. Use letters, digits and hyphens: my-idea'
        )
    if function in sys.stdlib_module_names:
        owner = "a standard module"
    elif keyword.iskeyword(function) or function in _TAKEN:
        owner = "something in Python or arena"
    elif any(each.name == name for each in Catalogue(None).strategies(installed())):
        owner = "an installed strategy"
    else:
        return
    raise InputError(f'"{name}" is already the name of {owner}. Try: arena new my-{name}')
