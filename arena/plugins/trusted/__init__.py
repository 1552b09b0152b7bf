"""Which files belong to a trusted entrant, so that `--reuse` can tell when it has changed.

A trusted entrant may read anything, so its files are gathered in three ways.

1. Its code: snapshots.py.
2. The files that its options name: named_files.py. If it has a build, source_files.py adds to them.
3. The files that its process opened: audit_hook.py records them there, and opened_files.py keeps
   their digests on the referee's side.

A confined entry has a simpler rule, which is in ../confined.
"""
