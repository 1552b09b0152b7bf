"""`arena contest`: from a folder of submissions to a board, marks and feedback.

A contest is one tournament, whose entrants are people's folders. Read the files in this order:

    contest.py        the three kinds of run; outputs.py has the files that each writes
    folder.py         reading a contest's rules and its people; requirements.py checks its libraries
    run_options.py    from those rules and the command's options to the tournament's
    diagnostics.py    what only an entry's author is told: tracebacks and prints
    marks.py          marks.csv; likeness.py finds the rows that play alike
    feedback.py       each person's page; advice.py has what it says to do

How a person's entry is picked from their folder is in arena/plugins/submissions.py.
"""
