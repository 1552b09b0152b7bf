"""The most that arena takes. docs/word-lists.md states the same figures."""

TEXT_BYTES = 32 << 20
DOWNLOAD_BYTES = 8 << 20
RESULT_BYTES = 512 << 20
LINES = 1_000_000
CELLS = 4_000_000
WORDS = 100_000
LETTERS = 32  # a feedback code must fit in 64 bits
GUESSES = 100
ROUNDS = 1_000
RETRIES = 1_000
