"""Running a plugin's code.

load_source.py calls a plugin's hook, and returns its strategies. describe_source.py turns those
into plain data, and worker_calls.py has that done in a worker, where a bad plugin does no harm.

A plugin that is a Python file must first be imported, which import_file.py does. It builds on:

    import_path.py    lets the plugin import the helpers beside it
    import_hook.py    makes Python import them from the plugin's snapshot
    unpacking.py      on a cluster, writes that snapshot to the disk
    import_cache.py   runs each version of a file once, and forgets the modules that were edited

A worker plays one version of one plugin, so it has little to forget. Most of import_cache.py is for
the user's own process, as with `jobs=0` or `arena.strategy`, where plugins come and go.
"""
