import csv
import io
import re
from pathlib import Path

import pandas as pd
import pytest
from support import AWKWARD, ROOT, WORDS

import arena
from arena.lists.shipped import digest
from arena.report.markdown import END, START
from arena.report.text_layout import tiles, width

NAMES = [*AWKWARD, "two\nlines"]


@pytest.fixture
def board(cli):
    """The board, in any format, of entrants with awkward names on a list of one awkward word."""
    Path("odd.py").write_text(
        "import arena\ndef first(turn):\n    return turn.candidates[0]\n"
        f"@arena.hookimpl\ndef arena_strategies():\n    return dict.fromkeys({NAMES!r}, first)"
    )
    arena.run("odd.py", answers=["1e5"]).save("odd.json")
    return lambda form: cli("leaderboard", "odd.json", "--format", form).out


@pytest.mark.parametrize("mode", ["hard", "strict"])
@pytest.mark.parametrize("form", ["table", "markdown", "latex", "html"])
def test_each_form_for_readers_states_its_rules(cli, small, form, mode):
    cli("run", "entropy", *small, "--hard", f"--{mode}", "-j0")
    text = cli("leaderboard", "--format", form).out.replace("{-}", "-")
    for fact in (f"{mode} mode", f"{len(WORDS)} ({digest(WORDS)})", "lost game counts as 7"):
        assert fact in text
    assert f"arena run entropy --answers words.txt --{mode}" in text


def test_text_stays_text_in_a_terminal(board):
    rows = [line.split() for line in board("table").splitlines() if line.startswith("1 ")]
    assert [row[1] for row in rows] == sorted([*AWKWARD, r"two\nlines"])
    assert {row[6] for row in rows} == {"1e5"}


def test_text_stays_text_in_markdown(board):
    rows = [
        re.split(r"(?<!\\)\|", line) for line in board("markdown").splitlines() if line[:1] == "|"
    ]
    assert len(set(map(len, rows))) == 1
    assert [row[2].strip() for row in rows[2:]] == [
        *("02347", "1e5", r"50%\_&amp;", "&lt;/script&gt;", "&lt;b&gt;x&lt;/b&gt;"),
        *("=1+1", r"a\|b", r"two\\nlines"),
    ]


def test_text_stays_text_in_a_spreadsheet(board, cli):
    rows = list(csv.DictReader(io.StringIO(board("csv"))))
    assert [row["strategy"] for row in rows] == [
        *("'02347", "'1e5", "'50%_&", "'</script>", "'<b>x</b>", "'=1+1", "a|b", "two\nlines")
    ]
    assert (rows[0]["opener"], rows[0]["mean"], rows[0]["won_in_1"]) == ("'1e5", "1.0", "1")
    games = cli("export", "odd.json", "a|b", "--format", "csv").out
    assert games == "round,secret,solved,guesses\n1,'1e5,true,'1e5\n"


def test_text_stays_text_in_latex(board):
    text = board("latex")
    for cell in (
        r"50\%\_\&",
        r"a\textbar{}b",
        r"\textless{}b\textgreater{}x",
        r"two\textbackslash{}n",
    ):
        assert cell in text


def test_the_table_fits_80_columns_and_stays_aligned_with_wide_letters():
    def strategy(turn):
        return turn.rng.choice(turn.candidates)

    strategy.__name__ = "a-very-long-name:with=options:and=more-options"
    lines = str(
        arena.run(strategy, "entropy", "random", answers=["一二三四", "一二五六", "七八九十"])
    ).splitlines()
    assert max(map(width, lines)) <= 80
    assert len({width(line) for line in lines if re.search("[·▁-█]{7}|123456X", line)}) == 1
    assert any(strategy.__name__ in line for line in lines)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_update_touches_nothing_outside_its_markers(cli, board, newline):
    before, after = f"caf\xe9  \n{START}\n".replace("\n", newline), f"{END}{newline}no newline"
    Path("README.md").write_bytes(f"{before}old{newline}{after}".encode("cp1252"))
    for _ in range(2):
        assert cli("leaderboard", "odd.json", "--update", "README.md").code == 0
    table = f"\n{board('markdown')}\n".replace("\n", newline).encode()
    assert Path("README.md").read_bytes() == before.encode("cp1252") + table + after.encode()


@pytest.mark.parametrize("text", ["none", f"{END}\n{START}\n", f"{START}\n{START}\n{END}\n"])
def test_update_needs_one_pair_of_markers(cli, board, text):
    Path("README.md").write_text(text)
    assert cli("leaderboard", "odd.json", "--update", "README.md").code == 2
    assert Path("README.md").read_text() == text


def test_a_board_is_never_written_over_its_result(cli, board):
    assert cli("leaderboard", "odd.json", "--out", "odd.json").code == 2
    Path("README.md").write_text(f"{START}\n{END}\n")
    assert "--update" in cli("leaderboard", "odd.json", "--out", "README.md").err
    assert len(arena.load("odd.json").rows) == len(NAMES)


@pytest.mark.parametrize("target", ["other.json.gz", "mine.py", "README.md"])
@pytest.mark.parametrize("command", [["leaderboard", "odd.json"], ["export", "odd.json", "a|b"]])
def test_out_spares_results_code_and_marked_pages(cli, board, command, target):
    arena.load("odd.json").save("other.json.gz")
    Path("mine.py").write_text("import arena\n")
    Path("README.md").write_text(f"{START}\n{END}\n")
    before = Path(target).read_bytes()
    outcome = cli(*command, "--format", "csv", "--out", target)
    assert (outcome.code, target in outcome.err) == (2, True)
    assert Path(target).read_bytes() == before


def test_a_refused_out_leaves_the_updated_page_alone_too(cli, board):
    Path("README.md").write_text(f"{START}\n{END}\n")
    assert cli("leaderboard", "odd.json", "--update", "README.md", "--out", "odd.json").code == 2
    assert Path("README.md").read_text() == f"{START}\n{END}\n"


def test_a_result_suits_a_notebook(board):
    result = arena.load("odd.json")
    assert "&lt;b&gt;x&lt;/b&gt;" in result._repr_html_()
    assert pd.DataFrame(result.rows)["mean"].tolist() == [1.0] * len(NAMES)


def test_the_readmes_table_matches_its_verified_result(cli):
    outcome = cli("leaderboard", ROOT / "results" / "nyt.json.gz", "--format", "markdown")
    assert outcome.out == (ROOT / "results" / "nyt.md").read_text("utf-8")
    assert f"{START}\n\n{outcome.out}\n{END}" in (ROOT / "README.md").read_text("utf-8")


@pytest.mark.parametrize("colour", [False, True])
def test_rows_of_tiles_line_up_whatever_their_letters(colour):
    rules = arena.start(answers=["a字ß", "abc", "字字字"]).rules
    assert len({width(tiles(word, "GYB", rules, colour)) for word in rules.answers}) == 1
