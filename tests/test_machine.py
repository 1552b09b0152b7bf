"""The cores and memory that a container allows, read from made-up control groups."""

import pytest

from arena import machine


@pytest.fixture
def container(tmp_path, monkeypatch):
    """A function that makes up the control groups: this process's membership, and their files."""

    def describe(membership, files):
        monkeypatch.setattr(machine, "_CGROUP_ROOT", tmp_path)
        monkeypatch.setattr(machine, "_CGROUP_MEMBERSHIP", tmp_path / "membership")
        for name, text in (files | {"membership": membership}).items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)

    return describe


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", {"cpu.max": "50000 100000", "memory.max": "1000000"}),
        ("0::/a/b", {"a/cpu.max": "50000 100000", "a/b/memory.max": "1000000"}),
        (
            "4:memory:/a/b\n3:cpu,cpuacct:/c d\n0::/",
            {
                "memory/memory.limit_in_bytes": "9223372036854771712",
                "memory/a/memory.limit_in_bytes": "1000000",
                "cpu/c d/cpu.cfs_quota_us": "50000",
                "cpu/c d/cpu.cfs_period_us": "100000",
            },
        ),
    ],
)
def test_a_limit_on_any_enclosing_control_group_is_respected(container, membership, files):
    container(membership, files)
    assert machine.usable_cores() == 1
    assert machine.usable_memory() == 1_000_000


def test_control_groups_without_limits_leave_the_whole_machine_usable(container):
    container("", {})
    cores = machine.usable_cores()

    version_1_files = {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}
    container("0::/", {"cpu.max": "max 100000", "memory.max": "max", **version_1_files})
    assert machine.usable_cores() == cores
    assert machine.usable_memory() > 1_000_000
