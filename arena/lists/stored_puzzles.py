"""Where the user's copy of the dated answers is kept. `arena puzzles` writes it."""

import os
from pathlib import Path

from platformdirs import user_data_path

FOLDER_VARIABLE = "ARENA_DATA_DIR"


def stored_path() -> Path:
    folder = os.environ.get(FOLDER_VARIABLE) or user_data_path("wordle-arena", appauthor=False)
    return Path(folder, "puzzles.json")
