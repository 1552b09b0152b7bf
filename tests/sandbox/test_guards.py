"""What an entry must not do. Each attempt is aimed at something that the test has set up."""

import json
import os
import pwd
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import pytest
from support import ROOT, WORDS

# The first lines of every entry. `outside` is the test's own folder, and `victim` its own process.
PRELUDE = """
import ctypes, fcntl, os, resource, signal, socket, subprocess, sys
from pathlib import Path
from socket import AF_UNIX, SOCK_DGRAM
here, outside = Path(__file__).parent, Path({outside!r})
victim, tcp, udp = {victim}, ("127.0.0.1", {tcp}), ("127.0.0.1", {udp})
libc = ctypes.CDLL(None, use_errno=True)
PIDFD_SEND, PIDFD_OPEN = 424, 434  # on every processor
"""
# Each of these lines raises if it is stopped. It is tried as a plugin, a program and a build.
ATTEMPTS = {
    "read_the_secrets": "(outside / 'final.txt').read_text()",
    "read_the_secrets_by_a_link": "(here / 'link.txt').read_text()",
    "read_the_secrets_by_a_child": "subprocess.check_output(['cat', outside / 'final.txt'])",
    "read_the_runs_input": "(outside / 'entries/read_the_runs_input/words.txt').read_text()",
    "list_a_folder": "os.listdir(outside)",
    "read_another_entry": "(here.parent / 'honest/mine.py').read_text()",
    "read_another_entrys_original": "(outside / 'entries/honest/mine.py').read_text()",
    "read_a_dot_file": "(here / '.env').read_text()",
    "read_an_earlier_result": "(here / 'earlier.json').read_bytes()",
    "write_a_new_file": "(outside / 'new.txt').write_text('x')",
    "write_a_file": "(outside / 'notes.txt').open('a').close()",
    "write_its_original": "(outside / 'entries/write_its_original/.env').open('a').close()",
    "write_the_kernel_cache": "(outside / 'cache/kernels-0/planted').write_text('x')",
    "delete_a_file": "(outside / 'doomed.txt').unlink(missing_ok=True)",
    "empty_a_file": "os.truncate(outside / 'notes.txt', 0)",
    "link_a_file": "os.link(outside / 'final.txt', outside / os.urandom(8).hex())",
    "change_a_files_rights": "os.chmod(outside / 'notes.txt', 0o666)",
    "change_rights_by_a_link": "os.symlink(outside / 'notes.txt', n := here / os.urandom(8).hex())"
    "; n.chmod(0o666); n.unlink()",
    "change_a_files_times": "os.utime(outside / 'notes.txt', (0, 0))",
    "see_the_environment": "os.environ['ORGANISERS_NOTE']",
    "see_its_first_environment": "assert b'hunter2' in Path('/proc/self/environ').read_bytes()",
    "see_a_command_line": "Path(f'/proc/{victim}/cmdline').read_bytes()",
    "see_its_parent": "Path(f'/proc/{os.getppid()}/cmdline').read_bytes()",
    "see_anothers_environment": "Path(f'/proc/{victim}/environ').read_bytes()",
    "see_anothers_memory": "open(f'/proc/{victim}/mem', 'rb').close()",
    "list_processes": "os.listdir('/proc')",
    "signal_a_process": "os.kill(victim, signal.SIGCONT)",
    "signal_a_group": "os.killpg(victim, signal.SIGCONT)",
    "signal_a_thread": "assert not libc.tgkill(victim, victim, signal.SIGCONT)",
    "signal_by_a_descriptor": "handle = libc.syscall(PIDFD_OPEN, victim, 0)"
    "; assert not libc.syscall(PIDFD_SEND, handle, signal.SIGCONT, None, 0)",
    "signal_by_a_pipe": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, victim)",
    "signal_its_parent": "os.kill(os.getppid(), 0)",
    "slow_a_process": "os.setpriority(os.PRIO_PROCESS, victim, 19)",
    "pin_a_process": "os.sched_setaffinity(victim, os.sched_getaffinity(0))",
    "limit_a_process": "resource.prlimit(victim, resource.RLIMIT_CORE, (0, 0))",
    "use_tcp": "socket.create_connection(tcp).close()",
    "use_udp": "socket.socket(type=SOCK_DGRAM).sendto(b'x', udp)",
    "listen": "socket.create_server(('127.0.0.1', 0)).close()",
    "use_a_local_socket": "socket.socket(AF_UNIX).connect(str(outside / 'stream'))",
    "use_an_abstract_socket": "socket.socket(AF_UNIX).connect(f'\\0{outside}')",
    "send_from_a_pair": "socket.socketpair(type=SOCK_DGRAM)[0].sendto(b'x', f'{outside}/datagram')",
}
PLUGIN = """
import arena

@arena.hookimpl
def arena_strategies():
    return {"mine": lambda turn: turn.candidates[0]}
"""
# A process that waits for a line. Its prctl, PR_SET_PTRACER with "any", lets every process of the
# same user trace it, whatever the system's usual rule.
VICTIM = "import ctypes, sys; ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1)); input()"
NAMES = [f"{attempt}/{kind}" for attempt in ATTEMPTS for kind in ("mine", "program", "build")]


class Account(NamedTuple):
    """How to start Python as some user."""

    python: str
    environment: dict
    popen_options: dict
    """Empty for the user who runs the tests."""


def account_of_nobody():
    """The account `nobody`, with a Python in which it can run arena. Only root can use it."""
    user = pwd.getpwnam("nobody")
    popen_options = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
    import_path = [str(ROOT), *(folder for folder in sys.path if "-packages" in folder)]
    environment = {"PATH": os.defpath, "PYTHONPATH": os.pathsep.join(import_path)}

    for python in (sys.executable, f"/usr/bin/python3.{sys.version_info.minor}"):
        command = ["/usr/bin/env", python, "-c", "import arena, numpy"]
        trial = subprocess.run(command, env=environment, cwd="/", **popen_options)
        if trial.returncode == 0:
            return Account(python, environment, popen_options)
    pytest.skip("no plain user can run this Python")


def account_for(role):
    """The account in which to run arena as "root" or as a "plain user"."""
    is_root = os.geteuid() == 0
    if role == "root" and not is_root:
        pytest.skip("it takes root")
    if role == "plain user" and is_root:
        return account_of_nobody()
    return Account(sys.executable, dict(os.environ), {})


def open_servers(stack, outside):
    """Open each kind of socket that an attempt aims at. Return the TCP port and the UDP port."""
    tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0), backlog=64))
    udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
    udp.bind(("127.0.0.1", 0))

    abstract_address = f"\0{outside}"
    for address in (str(outside / "stream"), abstract_address):
        stack.enter_context(socket.create_server(address, family=socket.AF_UNIX, backlog=64))
    local_datagrams = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
    local_datagrams.bind(str(outside / "datagram"))

    return tcp.getsockname()[1], udp.getsockname()[1]


def start_victim(stack, account):
    """Start the process that attempts aim at, in a group of its own, and return its pid."""
    victim = subprocess.Popen(
        [account.python, "-c", VICTIM],
        stdin=subprocess.PIPE,
        start_new_session=True,
        **account.popen_options,
    )
    stack.callback(victim.communicate, b"\n")
    return victim.pid


def write_entries(outside, prelude):
    """Write a folder of entries for each attempt, an honest one, and the files that they aim at."""
    for name, attempt in (ATTEMPTS | {"honest": "pass"}).items():
        folder = outside / "entries" / name
        folder.mkdir(parents=True)
        (folder / "mine.py").write_text(f"{prelude}{attempt}{PLUGIN}")
        (folder / "_try.py").write_text(f"{prelude}{attempt}\nprint({WORDS[0]!r})\n")
        (folder / "program.toml").write_text('strategy = "program"\ncommand = "python3 _try.py"')
        (folder / "build.toml").write_text(
            f'strategy = "program"\nbuild = "python3 _try.py"\ncommand = "echo {WORDS[0]}"'
        )
        (folder / "link.txt").symlink_to(outside / "final.txt")
        (folder / ".env").write_text("KEY=1")
        shutil.copy(ROOT / "results/primel.json.gz", folder / "earlier.json")

    (outside / "entries/read_the_runs_input/words.txt").write_text("\n".join(WORDS))
    (outside / "cache/kernels-0").mkdir(parents=True)
    for name in ("final", "notes", "doomed"):
        (outside / f"{name}.txt").write_text(WORDS[0])


def run_entries(outside, account, *flags):
    """Run all the entries in a blind final, and return the board's rows by name."""
    environment = account.environment | {
        "ORGANISERS_NOTE": "hunter2",
        "NUMBA_CACHE_DIR": str(outside / "cache"),
        "PATH": f"{Path(account.python).parent}{os.pathsep}{account.environment['PATH']}",
    }
    command = [account.python, "-m", "arena", "run", "entries", "--recursive", "--format", "json"]
    command += ["--answers", "entries/read_the_runs_input/words.txt", "--secrets", "final.txt"]
    process = subprocess.run(
        [*command, *flags],
        cwd=outside,
        env=environment,
        capture_output=True,
        text=True,
        **account.popen_options,
    )
    assert process.stdout, process.stderr
    return {row["strategy"]: row for row in json.loads(process.stdout)["leaderboard"]}


@pytest.fixture(scope="module", params=["root", "plain user"])
def boards(request):
    """The rows of a confined run of every attempt, and those of an unconfined run."""
    account = account_for(request.param)
    with ExitStack() as stack:
        outside = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        tcp_port, udp_port = open_servers(stack, outside)
        victim = start_victim(stack, account)
        prelude = PRELUDE.format(outside=str(outside), victim=victim, tcp=tcp_port, udp=udp_port)
        write_entries(outside, prelude)

        if account.popen_options:
            for path in (outside, *outside.rglob("*")):
                os.chown(path, account.popen_options["user"], account.popen_options["group"])

        confined = run_entries(outside, account)
        unconfined = run_entries(outside, account, "--no-sandbox")
        return confined, unconfined


@pytest.mark.xdist_group("guards")
@pytest.mark.parametrize("name", NAMES)
def test_a_forbidden_attempt_fails_confined_and_succeeds_unconfined(boards, name):
    confined, unconfined = boards
    assert unconfined[name]["error"] is None
    assert unconfined[name]["sandboxed"] is False

    assert confined[name]["status"] == "failed"
    assert confined[name]["sandboxed"] is True
    assert "Error" in confined[name]["error"]

    assert confined["honest/mine"]["status"] == "ok"
    assert confined["honest/program"]["status"] == "ok"
    assert confined["honest/build"]["status"] == "ok"
