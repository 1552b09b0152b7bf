"""A *tournament*: some entrants play a challenge, and each gets a row of the result.

Read the files in this order:

    tournament.py    one run, from the options to the saved result
    preparation.py   finding the entrants, and starting the pool; confinement.py serves it
    schedule.py      which match is played next
    scorecard.py     one entrant's games so far
    penalties.py     what an entrant's faults cost it; failure_messages.py words that
    fault_log.py     its forfeits, grouped by mistake, for a contest's feedback
    rows.py          from a scorecard to a row of the result
    paid_games.py    saving games that cost money, where no result was asked for

The rest serve an option each: reuse.py (with resampling.py), result_files.py (with result_room.py),
transcript.py, spending.py, and move_waits.py for `move_timeout`.
"""
