"""Running untrusted code apart from its caller: in other processes, here or on a cluster.

A *task* is arena's own code. Whatever could hang, crash or cheat, the task has a *worker* do. A
*pool* finds a worker for each task. This package knows nothing of Wordle.

Read the files in this order:

    task.py, pool.py     the three nouns; collect.py is the simplest task
    protocol.py          every message between a task and its worker's process
    process_worker.py    the task's end of that, over channel.py; worker_main.py is the other end
    local.py             the usual pool; in_process.py is `--jobs 0`, and cluster.py is Dask
    launcher.py          starting processes, by forking.py on Linux and else by processes.py
    confined_worker.py   a worker in a sandbox; confined_main.py is the other end
"""
