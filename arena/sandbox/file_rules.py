"""Landlock: the paths that a process and its children may open, from now on.

Only rights that Linux 6.2 has are used, so that every kernel confines alike.
"""

import os
import stat
from collections.abc import Mapping
from itertools import count
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs

from arena.kernels.cache import users_cache
from arena.sandbox.reach import readable

Rules = Mapping[str, int]
"""Rights, by path."""

_READ = int(AccessFs.EXECUTE | AccessFs.READ_FILE | AccessFs.READ_DIR)
_OF_A_FILE = int(AccessFs.EXECUTE | AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
_ALL = 2 * int(AccessFs.TRUNCATE) - 1
_OWN = _ALL & ~int(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_SOCK)
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/tty")
_OLDEST_ABI, _MOST_CHILDREN = 3, 100

OF_A_PLUGIN: Rules = {"/proc/self": _READ}
OF_A_HOST: Rules = {"/proc": _READ, "/dev/ptmx": _OF_A_FILE, "/dev/pts": _OF_A_FILE}
"""What it takes to give a program a terminal, and to see whether it is at work."""


def rules_for(folder: Path, libraries: tuple[str, ...]) -> Rules:
    """Those of an entry that may write in this folder."""
    if landlock.get_abi_version() < _OLDEST_ABI:
        raise OSError("Landlock in Linux before 6.2 lets a process empty any file that it can read")
    kernels = map(str, users_cache().glob("kernels-*"))
    return (
        dict.fromkeys([*readable(), *libraries, *kernels], _READ)
        | dict.fromkeys(_DEVICES, _OF_A_FILE)
        | {str(folder): _OWN}
    )


def restrict(rules: Rules) -> None:
    """Rules can only ever narrow those that are in force."""
    landlock.restrict_self(ruleset := _ruleset(rules), None)
    os.close(ruleset)


def restrict_each_child(rules: Rules) -> None:
    """Each that Python forks may also read about itself, and open its terminal as /dev/stdin."""
    # The children add those rules to one set, as making a set takes longer than a quick game.
    rulesets, uses = [_ruleset(rules)], count(1)

    def renew() -> None:
        if not next(uses) % _MOST_CHILDREN:
            os.close(rulesets.pop())
            rulesets.append(_ruleset(rules))

    def in_child() -> None:
        try:
            itself = os.open("/proc/self", os.O_PATH)
            landlock.add_rule(rulesets[0], landlock.PathBeneathAttr(_READ, itself))
            if os.isatty(0):
                landlock.add_rule(rulesets[0], landlock.PathBeneathAttr(_OF_A_FILE, 0))
            landlock.restrict_self(rulesets[0], None)
        except BaseException:  # which Python would only print
            os._exit(1)

    os.register_at_fork(before=renew, after_in_child=in_child)


def _ruleset(rules: Rules) -> landlock.RulesetFd:
    ruleset = landlock.create_ruleset(landlock.RulesetAttr(handled_access_fs=_ALL))
    for path, rights in rules.items():
        try:
            handle = os.open(path, os.O_PATH)
        except OSError:  # this machine lacks it
            continue
        rights &= _ALL if stat.S_ISDIR(os.fstat(handle).st_mode) else _OF_A_FILE
        landlock.add_rule(ruleset, landlock.PathBeneathAttr(rights, handle))
        os.close(handle)
    return ruleset
