"""Confining an entry on Linux. docs/confinement.md has the promises. Begin at warden.py.

Three of Linux's mechanisms hold an entry, and a warden process watches it:

    file_rules.py       Landlock: which paths it may open
    call_filter.py      seccomp: which system calls it may make
    tracing.py          ptrace: which processes are the entry's
    warden.py           sets those up, and ends the entry at a limit
    referred_calls.py   the system calls that the filter leaves to the warden
    limit_checks.py     measuring the entry's memory, disk and processes
    libc.py             calling the C library
    site/               keeps multiprocessing working in a confined Python

The other modules can be imported on any system:

    description.py      what one entry is given
    resource_limits.py  how much it may use
    system_files.py     what every entry may read
    runtimes.py         finding the other languages that it may use
    surroundings.py     its PATH, and what else comes from the user's set-up
    environment.py      the variables that it gets
    throwaway.py        the one folder that it may write in
    paths.py            where it finds the copies of its files
    protocol.py         the orders that a warden takes, and its answers
    refusals.py         telling errors that confinement caused from an entry's bugs
    refusal_advice.py   what was refused, and the narrowest remedy
    probe.py            a check that the sandbox works on this machine
"""
