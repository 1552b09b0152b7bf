"""Landlock: the paths that a process and its children may open, from now on.

Whatever no rule allows is refused, and a process can never undo its rules. Only rights that Linux
6.2 has are used, so that every version of Linux confines alike.
"""

import os
import stat
from collections.abc import Mapping
from itertools import count
from pathlib import Path

import py_landlock as landlock
from py_landlock import AccessFs

from arena.kernels.cache import users_cache
from arena.sandbox.system_files import system_paths

RightsByPath = Mapping[str, int]
"""Landlock's rights as bits. Those of a folder hold for everything below it."""

# The version of Landlock in Linux 6.2, and the first that can forbid truncating a file.
_OLDEST_ABI = 3
# Every right of that version. TRUNCATE is the highest of their bits.
_ALL_RIGHTS = 2 * int(AccessFs.TRUNCATE) - 1

_READ_AND_RUN = int(AccessFs.EXECUTE | AccessFs.READ_FILE | AccessFs.READ_DIR)
# Every right that can apply to a single file. Landlock rejects a file's rule that has any other.
_FILE_RIGHTS = int(AccessFs.EXECUTE | AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE)
# In its own folder, an entry may do anything but make devices and sockets.
_OWN_FOLDER_RIGHTS = _ALL_RIGHTS & ~int(
    AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_SOCK
)

# /dev/tty is not the user's terminal, because the entry runs in a session of its own.
_HARMLESS_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/tty")

_FORKS_PER_RULESET = 100

EXTRA_FOR_PLUGIN: RightsByPath = {"/proc/self": _READ_AND_RUN}
"""A stranger's plugin may read about its own process, and about no other."""

EXTRA_FOR_BUILT_IN: RightsByPath = {
    "/proc": _READ_AND_RUN,
    "/dev/ptmx": _FILE_RIGHTS,
    "/dev/pts": _FILE_RIGHTS,
}
"""What arena's own strategy needs to give a stranger's program a terminal, and to see it at work.

The program itself must not have these rights, so use them only with `restrict_each_child`.
"""


def rules_for(own_folder: Path, further_paths: tuple[str, ...]) -> RightsByPath:
    """Return a confined entry's Landlock rights, as bits for each file or folder.

    It may write in `own_folder`, and read the system's files and the `further_paths`. Raises
    `OSError` if this Linux is too old to enforce that.
    """
    if landlock.get_abi_version() < _OLDEST_ABI:
        raise OSError("Landlock in Linux before 6.2 lets a process empty any file that it can read")

    # The cache of numba's kernels is read-only, or one entry could plant machine code for the next.
    kernel_folders = [str(folder) for folder in users_cache().glob("kernels-*")]

    rules = {}
    for path in (*system_paths(), *further_paths, *kernel_folders):
        rules[path] = _READ_AND_RUN
    for device in _HARMLESS_DEVICES:
        rules[device] = _FILE_RIGHTS
    rules[str(own_folder)] = _OWN_FOLDER_RIGHTS
    return rules


def restrict(rules: RightsByPath) -> None:
    """Have Landlock hold this process and its future children to these rights over paths.

    That is for good, and on top of any rules already in force.
    """
    ruleset = _create_ruleset(rules)
    landlock.restrict_self(ruleset, None)
    os.close(ruleset)


def restrict_each_child(rules: RightsByPath) -> None:
    """Have Landlock hold each child that Python forks to these rules, but not this process.

    That is how a stranger's program gets fewer rights than arena's strategy, which starts it.
    """
    # Making a ruleset takes longer than a quick game, so the children share one. It is kept in a
    # list, which is left empty if replacing it ever fails, so that the next child exits.
    shared_ruleset = [_create_ruleset(rules)]
    fork_numbers = count(1)

    def renew_ruleset_if_due() -> None:
        """Before a fork: now and then, replace the Landlock ruleset that the children share.

        Each child adds rules for its own /proc folder and terminal, so the ruleset would otherwise
        grow without end.
        """
        if next(fork_numbers) % _FORKS_PER_RULESET == 0:
            os.close(shared_ruleset.pop())
            shared_ruleset.append(_create_ruleset(rules))

    def restrict_child_or_exit() -> None:
        """In a newly forked child: apply the shared Landlock ruleset, or exit if that fails."""
        try:
            _restrict_new_child(shared_ruleset[0])
        except BaseException:
            os._exit(1)  # Python would only print the error, and let the child run unrestricted

    os.register_at_fork(before=renew_ruleset_if_due, after_in_child=restrict_child_or_exit)


def _restrict_new_child(ruleset: landlock.RulesetFd) -> None:
    """Apply a Landlock ruleset to this newly forked process, with two more rights.

    The process may also read about itself in /proc, and open its terminal as /dev/stdin. Those
    paths differ for each child, so its parent could not add them.
    """
    own_proc_folder = os.open("/proc/self", os.O_PATH)
    landlock.add_rule(ruleset, landlock.PathBeneathAttr(_READ_AND_RUN, own_proc_folder))

    stdin = 0
    if os.isatty(stdin):
        landlock.add_rule(ruleset, landlock.PathBeneathAttr(_FILE_RIGHTS, stdin))

    landlock.restrict_self(ruleset, None)


def _create_ruleset(rules: RightsByPath) -> landlock.RulesetFd:
    """A Landlock ruleset that allows only these rights. The caller must close its descriptor."""
    ruleset = landlock.create_ruleset(landlock.RulesetAttr(handled_access_fs=_ALL_RIGHTS))
    for path, rights in rules.items():
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:  # this machine lacks the path
            continue

        # Landlock rejects a file's rule if it has a right that applies only to folders.
        is_folder = stat.S_ISDIR(os.fstat(descriptor).st_mode)
        possible_rights = _ALL_RIGHTS if is_folder else _FILE_RIGHTS
        landlock.add_rule(ruleset, landlock.PathBeneathAttr(rights & possible_rights, descriptor))
        os.close(descriptor)
    return ruleset
