"""A class of forty beginners: their rows, their marks, their feedback, and what is published."""

import csv
import gzip
import re
import subprocess
from contextlib import chdir
from pathlib import Path

import made_up_class
import pytest
from made_up_class import BARRED, EVERYONE, FAILED, RANKED
from support import ARENA

import arena
from arena.lists import shipped

pytestmark = pytest.mark.xdist_group("class")  # so that the class plays only once

ODD_NAME = "=SUM(A1) & <b>Zoë"


class MarkedClass:
    """A contest's folder after `arena contest`, with what that command printed."""

    def __init__(self, folder):
        self.folder = folder
        self.process = subprocess.run([*ARENA, "contest", folder], capture_output=True, text=True)
        result = arena.load(folder / "site/board.json.gz")
        self.rows = {row["strategy"]: row for row in result.rows}
        with (folder / "private/marks.csv").open(encoding="utf-8-sig", newline="") as file:
            self.mark_lines = list(csv.DictReader(file))
        self.marks = {line["person"]: line for line in self.mark_lines}

    def feedback(self, person):
        return (self.folder / f"private/feedback/{person}.md").read_text("utf-8")

    def published_text(self):
        page = (self.folder / "site/index.html").read_text("utf-8")
        return page + gzip.decompress((self.folder / "site/board.json.gz").read_bytes()).decode()


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    with chdir(folder):
        Path("words.txt").write_text("\n".join(["crane", *shipped.answers("nyt")[::12]]))
        Path("rules.txt").write_text("--forfeit --move-timeout 5 --answers words.txt")
        made_up_class.hand_in_all()
    return MarkedClass(folder)


def row_name(person):
    return "entries/optimal" if person == "optimal" else person


def test_the_command_succeeds_whatever_the_entries_did(marked):
    assert marked.process.returncode == 0, marked.process.stderr


def test_each_person_has_one_row_one_line_of_marks_and_one_page(marked):
    assert len(EVERYONE) == 40
    assert sorted(marked.rows) == sorted(["optimal", *map(row_name, EVERYONE)])
    assert [line["person"].lstrip("'") for line in marked.mark_lines] == sorted(EVERYONE)
    pages = (marked.folder / "private/feedback").iterdir()
    assert sorted(page.stem for page in pages) == sorted(EVERYONE)


def test_only_sound_and_consistent_entries_have_a_rank(marked):
    ranked = {name for name, row in marked.rows.items() if row["rank"]}
    assert ranked == {"optimal", *map(row_name, RANKED)}
    for person in BARRED:
        assert marked.marks[person]["mean"]
        assert "not consistent" in marked.marks[person]["cause"]
        assert "turn.rng" in marked.feedback(person)


@pytest.mark.parametrize("person", FAILED)
def test_a_failed_entry_is_told_why_on_the_board_in_the_marks_and_in_its_feedback(marked, person):
    _, cause = FAILED[person]
    assert marked.marks[person]["status"] == "failed"
    assert cause in marked.rows[person]["error"]
    assert cause in marked.marks[person]["cause"]
    assert cause in " ".join(marked.feedback(person).split())


def test_copies_play_alike_and_unlike_solvers_do_not(marked):
    alike = {person: line["plays_like"] for person, line in marked.marks.items()}
    assert {person: names for person, names in alike.items() if names} == {
        "bob": "bobs-friend; bobs-other-friend",
        "bobs-friend": "bob; bobs-other-friend",
        "bobs-other-friend": "bob; bobs-friend",
        "calls-solve": "names-optimal; optimal",
        "names-optimal": "calls-solve; optimal",
    }


def test_feedback_has_each_distinct_fault_once_with_its_traceback(marked):
    page = marked.feedback("two-mistakes")
    assert page.count("Traceback (most recent call last)") == 2
    assert 'File "mine.py", line 5, in mine' in page
    assert "return turn.candidates[3]" in page

    counts = re.findall(r"It raised an error, in (\d+) games", page)
    assert sum(map(int, counts)) == marked.rows["two-mistakes"]["forfeits"]


def test_feedback_begins_with_the_score_and_shows_the_worst_games(marked):
    page = marked.feedback("repeats-itself")
    assert page.index("| mean") < page.index("## Your worst games")
    assert "It plays a word more than once" in page


def test_feedback_names_the_entries_that_were_passed_over(marked):
    assert "It did not play mine copy.py" in " ".join(marked.feedback("with-a-copy").split())
    assert "did not play" not in marked.feedback("ann")


def test_the_traceback_of_a_syntax_error_has_none_of_arenas_code(marked):
    assert re.findall(r'File "(.*?)"', marked.feedback("syntax")) == ["mine.py"]


def test_what_an_entry_prints_is_in_its_own_feedback_and_nowhere_else(marked):
    for printed, author in [("THINKING-ALOUD", "prints"), ("PROGRAM-CHATTER", "failing-program")]:
        assert [person for person in EVERYONE if printed in marked.feedback(person)] == [author]
        assert printed not in marked.published_text()
        assert printed not in marked.process.stdout + marked.process.stderr


def test_the_site_has_no_traceback_no_likeness_and_no_path_of_the_organisers(marked):
    assert sorted(path.name for path in (marked.folder / "site").iterdir()) == [
        "board.json.gz",
        "index.html",
    ]
    for private in ("Traceback", "plays_like", str(marked.folder)):
        assert private not in marked.published_text()


def test_nobodys_feedback_names_another_person(marked):
    assert "friend" not in marked.feedback("bob")
    assert "names-optimal" not in marked.feedback("calls-solve")


def test_what_an_entry_wrote_stays_text(marked):
    assert f"'{ODD_NAME}" in marked.marks
    assert "<b>" not in marked.feedback(ODD_NAME).split("```")[0]
    assert "<b>Zoë" not in (marked.folder / "site/index.html").read_text("utf-8")

    page = marked.feedback("prints")
    assert "\x1b" not in page
    assert page.endswith("``` <script>\n````\n")  # its own backticks do not end the block


def test_the_published_result_verifies_and_says_how_to_play_it_again(marked, cli):
    board = marked.folder / "site/board.json.gz"
    assert cli("verify", board).code == 0
    assert cli("leaderboard", board, "--format", "json").json["commands"] == ["arena contest"]


@pytest.mark.parametrize(
    "person", ["fixed-opener", "uses-random", "two-mistakes", "tosses-a-coin", "notebook", "syntax"]
)
def test_the_check_of_one_entry_agrees_with_the_board(marked, cli, person):
    outcome = cli("contest", marked.folder, "--entry", person, "--format", "json")
    checked = outcome.rows[person]
    on_board = marked.rows[person]

    assert outcome.code == (0 if on_board["rank"] else 1)
    assert checked["status"] == on_board["status"]
    if person not in BARRED:  # its games differ in every run, which is why it has no rank
        assert checked["distribution"] == on_board["distribution"]
