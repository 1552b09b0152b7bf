"""The public functions, one to a file. docs/api.md describes them to users.

Each takes its options as the keywords of a class in options.py, checks them, and hands the work to
tournament/ or analysis/. A command calls its public function and prints the answer. If it prints
more than that answer holds, it calls the same work instead.
"""
