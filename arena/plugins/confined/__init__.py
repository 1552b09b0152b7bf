"""Which entrants are confined, and which files each one gets. arena.sandbox does the confining.

A confined entry's files are its folder with the subfolders, less other entries, hidden files, and
what the run reads or writes. One list of them serves the entry's copy, a cluster and `--reuse`. The
entry can read nothing else, so a digest of that list misses no change.

trust.py finds out whose code the user trusts. confinement.py acts on that, and makes each entry's
`Sandbox`. entry_files.py decides which folder is an entry's, and file_lister.py lists it.
allowed_paths.py checks what the user lets all entries read besides, which has a digest too.
untrusted_claims.py checks what an entry says about itself.
"""
