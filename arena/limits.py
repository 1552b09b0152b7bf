"""The largest inputs that arena accepts. docs/word-lists.md states the same figures."""

MEGABYTE = 1024 * 1024

TEXT_BYTES = 32 * MEGABYTE  # a word list, or any other text file of the user's
DOWNLOAD_BYTES = 8 * MEGABYTE  # a download of past puzzles
RESULT_BYTES = 512 * MEGABYTE  # a stored result, once it is unpacked

LINES = 1_000_000  # in a file of words
CELLS = 4_000_000  # in a file of words that has columns
WORDS = 100_000  # in a list
LETTERS = 32  # in a word, since a feedback code must fit in 64 bits

GUESSES = 100  # in a game
ROUNDS = 1_000  # by one entrant
RETRIES = 1_000  # after an illegal guess
