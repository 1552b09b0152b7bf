import pytest

from arena import machine


@pytest.fixture
def container(tmp_path, monkeypatch):
    def describe(membership, files):
        monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
        monkeypatch.setattr(machine, "_MEMBERSHIP", tmp_path / "membership")
        for name, text in (files | {"membership": membership}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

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
def test_a_limit_on_any_enclosing_group_is_respected(container, membership, files):
    container(membership, files)
    assert (machine.usable_cores(), machine.usable_memory()) == (1, 1_000_000)


def test_no_limit_is_no_limit(container):
    container("", {})
    cores = machine.usable_cores()
    v1 = {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}
    container("0::/", {"cpu.max": "max 100000", "memory.max": "max", **v1})
    assert machine.usable_cores() == cores
    assert machine.usable_memory() > 1_000_000
