"""The files that a contest writes. Those in site/ are for everyone, and those in private/ not."""

from pathlib import Path
from typing import NamedTuple

from arena.challenges.challenge import Challenge
from arena.errors import InputError, VerificationError
from arena.files import require_writable, write_atomically
from arena.plugins.sources.contest_layout import PRIVATE_FOLDER
from arena.results.data import ResultData
from arena.tournament.result_files import ResultFiles
from arena.wording import storable

SITE = Path("site")
PRIVATE = Path(PRIVATE_FOLDER)

_LONGEST_NAME_BYTES = 250  # a file's name may have 255, with its suffix


class Outputs(NamedTuple):
    """Where the files of one kind of run go, from the contest's folder."""

    page: Path
    result: Path
    private_folder: Path

    @property
    def marks(self) -> Path:
        """The spreadsheet with a line for each person."""
        return self.private_folder / "marks.csv"

    @property
    def feedback_folder(self) -> Path:
        """The folder with a page for each person."""
        return self.private_folder / "feedback"

    @property
    def diagnostics(self) -> Path:
        """The file that keeps entries' tracebacks and prints from one run to the next."""
        return self.private_folder / ".diagnostics.json"

    def feedback_page(self, person: str) -> Path:
        """The file of one person's feedback."""
        name = person.encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")
        return self.feedback_folder / f"{name}.md"

    def prepare(self) -> None:
        """Before any game: see that the files can be written, and that Git ignores the private."""
        for path in (self.page, self.marks):
            require_writable(path)
        # The contest's own .gitignore may not know of this folder, or there may be none.
        write_atomically(PRIVATE / ".gitignore", b"*\n")

    def write_page(self, html: str) -> None:
        """Write the leaderboard's web page."""
        write_atomically(self.page, storable(html).encode())

    def write_marks(self, csv: str) -> None:
        """Write the spreadsheet of marks."""
        write_atomically(self.marks, storable(csv).encode())

    def write_feedback(self, person: str, markdown: str) -> None:
        """Write one person's page of feedback."""
        write_atomically(self.feedback_page(person), storable(markdown).encode())


WEEKLY = Outputs(SITE / "index.html", SITE / "board.json.gz", PRIVATE)
FINAL = Outputs(SITE / "final.html", PRIVATE / "final" / "board.json.gz", PRIVATE / "final")


class ContestResultFiles(ResultFiles):
    """A contest's result, which each run reuses and then replaces."""

    def __init__(self, outputs: Outputs) -> None:
        """Look after the result among these outputs. The copies of old ones stay private."""
        super().__init__(outputs.result, outputs.result, outputs.private_folder / "replaced")

    def read_earlier(self, challenge: Challenge) -> ResultData | None:
        """The last result, or None if there is none to reuse.

        The user never named this file, so a change of rules or a broken download is no error of
        theirs. The file is set aside, and every entry plays.
        """
        try:
            return super().read_earlier(challenge)
        except (InputError, VerificationError):
            self._keep_a_copy("it is damaged or has other rules. Every entry plays")
            self._games_in_file = {}
            return None
