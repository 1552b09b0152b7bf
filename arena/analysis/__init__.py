"""Judging play: the work behind `check`, `explain`, `grade`, `openers`, `review` and `versus`."""
