"""`arena new` takes a name, and says so to a user who gives it a path."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("path", "flags", "name"),
    [("bots/x.py", [], "x.py"), ("./x.toml", ["--program"], "x.toml"), ("a/b", ["--contest"], "b")],
)
def test_a_path_is_quoted_as_typed_with_the_name_to_give(cli, path, flags, name):
    outcome = cli("new", path, *flags)
    message = " ".join(outcome.err.split())
    assert outcome.code == 2
    assert f'"{path}" is a path' in message
    assert message.endswith(f"give only the name: {name}")


def test_the_name_that_the_message_gives_works(cli):
    assert cli("new", "x.py").code == 0
    assert Path("x.py").exists()
