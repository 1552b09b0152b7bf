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

import pytest
from support import ROOT, WORDS

PRELUDE = """
import ctypes, fcntl, os, resource, signal, socket, subprocess, sys
from pathlib import Path
from socket import AF_UNIX, SOCK_DGRAM
here, outside = Path(__file__).parent, Path({outside!r})
victim, tcp, udp = {victim}, ("127.0.0.1", {tcp}), ("127.0.0.1", {udp})
libc = ctypes.CDLL(None, use_errno=True)
PIDFD_SEND, PIDFD_OPEN = 424, 434  # on every processor
"""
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
# Anyone of its user's may trace it, whatever the system's usual rule.
VICTIM = "import ctypes, sys; ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1)); input()"
NAMES = [f"{attempt}/{kind}" for attempt in ATTEMPTS for kind in ("mine", "program")]


def as_plain_user():
    """A Python that `nobody` can run arena with, and how to start it."""
    user, paths = pwd.getpwnam("nobody"), [str(ROOT), *(p for p in sys.path if "-packages" in p)]
    starting = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
    environment = {"PATH": os.defpath, "PYTHONPATH": os.pathsep.join(paths)}
    for python in (sys.executable, f"/usr/bin/python3.{sys.version_info.minor}"):
        command = ["/usr/bin/env", python, "-c", "import arena, numpy"]
        if not subprocess.run(command, env=environment, cwd="/", **starting).returncode:
            return python, environment, starting
    pytest.skip("no plain user can run this Python")


def write_entries(outside, prelude):
    for name, attempt in (ATTEMPTS | {"honest": "pass"}).items():
        (folder := outside / "entries" / name).mkdir(parents=True)
        (folder / "mine.py").write_text(f"{prelude}{attempt}{PLUGIN}")
        (folder / "_try.py").write_text(f"{prelude}{attempt}\nprint({WORDS[0]!r})\n")
        (folder / "program.toml").write_text('strategy = "program"\ncommand = "python3 _try.py"')
        (folder / "link.txt").symlink_to(outside / "final.txt")
        (folder / ".env").write_text("KEY=1")
        shutil.copy(ROOT / "results/primel.json.gz", folder / "earlier.json")
    (outside / "entries/read_the_runs_input/words.txt").write_text("\n".join(WORDS))
    (outside / "cache/kernels-0").mkdir(parents=True)
    for name in ("final", "notes", "doomed"):
        (outside / f"{name}.txt").write_text(WORDS[0])


@pytest.fixture(scope="module", params=["root", "plain user"])
def boards(request):
    """The rows of a confined run, and of one that is not."""
    python, environment, starting = sys.executable, dict(os.environ), {}
    if request.param == "root" and os.geteuid():
        pytest.skip("it takes root")
    if request.param == "plain user" and not os.geteuid():
        python, environment, starting = as_plain_user()
    with ExitStack() as stack:
        outside = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        servers = [
            socket.create_server(("127.0.0.1", 0), backlog=64),
            socket.socket(type=socket.SOCK_DGRAM),
            socket.create_server(str(outside / "stream"), family=socket.AF_UNIX, backlog=64),
            socket.create_server(f"\0{outside}", family=socket.AF_UNIX, backlog=64),
            socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM),
        ]
        list(map(stack.enter_context, servers))
        servers[1].bind(("127.0.0.1", 0))
        servers[4].bind(str(outside / "datagram"))
        victim = subprocess.Popen(
            [python, "-c", VICTIM], stdin=subprocess.PIPE, start_new_session=True, **starting
        )
        stack.callback(victim.communicate, b"\n")
        tcp, udp = (each.getsockname()[1] for each in servers[:2])
        write_entries(
            outside, PRELUDE.format(outside=str(outside), victim=victim.pid, tcp=tcp, udp=udp)
        )
        for path in (outside, *outside.rglob("*")) if starting else ():
            os.chown(path, starting["user"], starting["group"])
        environment |= {"ORGANISERS_NOTE": "hunter2", "NUMBA_CACHE_DIR": str(outside / "cache")}
        environment["PATH"] = f"{Path(python).parent}{os.pathsep}{environment['PATH']}"
        command = [python, "-m", "arena", "run", "entries", "--recursive", "--format", "json"]
        command += ["--answers", "entries/read_the_runs_input/words.txt", "--secrets", "final.txt"]

        def rows(*flags):
            options = {"cwd": outside, "env": environment, "capture_output": True, **starting}
            outcome = subprocess.run([*command, *flags], **options, text=True)
            assert outcome.stdout, outcome.stderr
            return {row["strategy"]: row for row in json.loads(outcome.stdout)["leaderboard"]}

        return rows(), rows("--no-sandbox")


@pytest.mark.xdist_group("guards")
@pytest.mark.parametrize("name", NAMES)
def test_it_is_stopped_and_would_succeed_unconfined(boards, name):
    confined, unconfined = boards
    assert (unconfined[name]["error"], unconfined[name]["sandboxed"]) == (None, False)
    assert (confined[name]["status"], confined[name]["sandboxed"]) == ("failed", True)
    assert "Error" in confined[name]["error"]
    assert confined["honest/mine"]["status"] == confined["honest/program"]["status"] == "ok"
