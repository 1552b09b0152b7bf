"""Entries can be confined only on Linux, so other systems skip the tests in this folder."""

import sys

collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]
