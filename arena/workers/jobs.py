"""From the option `jobs` to a pool on this machine."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

from arena.errors import SetupError
from arena.machine import usable_cores, usable_memory
from arena.python_process import is_confined
from arena.workers.in_process import InProcessPool
from arena.workers.local import LocalPool
from arena.workers.pool import Pool

Jobs = int | Literal["auto"]
"""How many workers to run at once. 0 runs trusted code in this process."""

_WORKER_BYTES = 300 << 20  # Python with numpy, numba and the kernels loaded

# A command starts its pool before it has imported the code that will use it, so it cannot hand the
# pool over as an argument. The list holds that one pool until `start_pool` takes it.
_early_pools: ContextVar[list[LocalPool]] = ContextVar("early_pools")


def start_pool(
    jobs: Jobs, modules: Sequence[str], *, extra_bytes: int = 0, expects_confined: bool = False
) -> Pool:
    """Start a pool of `jobs` workers that have `modules` imported.

    With 0, trusted tasks run in this process. "auto" is one for each core, or as many as fit in
    memory if each needs `extra_bytes` more than usual. `expects_confined` is a hint, which lets the
    sandbox get ready sooner.
    """
    if jobs == 0:
        return InProcessPool(modules)
    if is_confined():
        raise SetupError(
            "it starts a run of its own, as with arena.run, and a confined entry cannot. If it "
            'does that as it is imported, put those lines under: if __name__ == "__main__":'
        )
    if jobs == "auto":
        fitting_in_memory = usable_memory() // (_WORKER_BYTES + extra_bytes)
        jobs = max(1, min(usable_cores(), fitting_in_memory))

    # A command may have started a pool already, to save time, with `pool_started_early`.
    early_pools = _early_pools.get([])
    pool = early_pools.pop() if early_pools else LocalPool(modules)
    pool.resize(jobs)
    try:
        pool.start_servers(confined_too=expects_confined)
    except BaseException:
        pool.close()  # no `with` block owns the pool yet
        raise
    return pool


@contextmanager
def pool_started_early(modules: Sequence[str], expects_confined: bool) -> Iterator[None]:
    """Start a pool now, for the block's first `start_pool` to return.

    Its fork server then imports `modules` on one core, while the command imports arena on another.
    With `expects_confined`, the server for confined workers starts too.
    """
    with LocalPool(modules) as pool:
        pool.start_servers(confined_too=expects_confined)
        token = _early_pools.set([pool])
        try:
            yield
        finally:
            _early_pools.reset(token)
