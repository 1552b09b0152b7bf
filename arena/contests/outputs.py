"""The files that a contest writes. Those in site/ are for everyone, and those in private/ not."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from arena.contests.feedback import TITLE
from arena.files import require_writable, write_text
from arena.plugins.sources.contest_layout import PRIVATE_FOLDER
from arena.tournament.result_files import ResultFiles
from arena.wording import storable, unused_name

SITE = Path("site")
PRIVATE = Path(PRIVATE_FOLDER)

_LONGEST_NAME_BYTES = 240  # a file's name may have 255, with any number and its suffix


class Outputs(NamedTuple):
    """Where the files of one kind of run go, from the contest's folder."""

    page: Path
    result: Path
    private_folder: Path
    is_blind: bool
    """Whether the page must hold no game."""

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

    def result_files(self) -> ResultFiles:
        """What looks after the result, which each run reuses and then replaces."""
        replaced = self.private_folder / "replaced"
        return ResultFiles(self.result, self.result, replaced, starts_afresh=True)

    def prepare(self) -> None:
        """Before any game: see that the files can be written, and that Git ignores the private."""
        for path in (self.page, self.marks):
            require_writable(path)
        # The contest's own .gitignore may not know of this folder, or there may be none.
        write_text(PRIVATE / ".gitignore", "*\n")

    def write_feedback(self, page_by_person: Mapping[str, str]) -> None:
        """Write each person's page, and delete the pages of those who have left the contest."""
        written: set[str] = set()
        for person, page in page_by_person.items():
            short_name = storable(person).encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")
            name = unused_name(short_name, written)
            write_text(self.feedback_folder / f"{name}.md", page)
            written.add(name)

        for path in self.feedback_folder.glob("*.md"):
            # The organiser's own notes may lie there too.
            if path.stem not in written and path.read_bytes().startswith(TITLE.encode()):
                path.unlink()


WEEKLY = Outputs(SITE / "index.html", SITE / "board.json.gz", PRIVATE, is_blind=False)
FINAL = Outputs(
    SITE / "final.html", PRIVATE / "final" / "board.json.gz", PRIVATE / "final", is_blind=True
)
