"""From the words that the user typed to strategies that can be called.

`arena run mine.py:depth=3` takes five steps. `selection.select_entrants` drives the first four.

1. spec.py parses the words into a `Spec`: the target "mine.py", and the option depth=3.
2. locating.py finds the sources that the target refers to, here one `File`. In a contest,
   submissions.py picks the one file of each person's folder.
3. catalogue.py has a worker load each source, and lists its strategies.
4. selection.py picks among those and applies the options, and row_names.py names the rows. The
   outcome is a list of `Entrant`s (entrant.py), which are plain data that any worker can be sent.
5. loaded_entrant.py, in the process where an entrant is to play, turns it into a callable.
   building.py first has it make any files that it needs, as a program's compiler does.

Those steps build on the following.

    hooks.py, traits.py   what a plugin's author writes
    sources/              the kinds of source, and reading them without running any code
    strategy_options/     a strategy's options, between text and values
    loader/               running a plugin's code

Two rules say which files belong to an entrant, and so which changes `--reuse` notices.

    confined/             a confined entry has its folder, and can read nothing else
    trusted/              a trusted entrant has its code, what its options name, and what it opened

For a contest's entry, the libraries that contest_libraries.py lists count too.
"""
