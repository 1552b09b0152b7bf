"""Judging play: the work behind `check`, `explain`, `grade`, `openers`, `review` and `versus`.

expected.py, for `--rank expected`, judges moves as `review` does: both call move_verdicts.py.
summary.py, and the files whose names end in _summary, put findings into sentences and a table.
"""
