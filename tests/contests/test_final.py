"""A blind final: what it plays, and that nothing public holds its secrets."""

import gzip
from pathlib import Path

import pytest
from made_up_class import hand_in, plugin_text

import arena

pytestmark = pytest.mark.usefixtures("club")

# Every word begins with "qx", which nothing else on a board has.
WORDS = [f"qx{third}{fourth}j" for third in "zvkw" for fourth in "zvkw"]
SECRETS = WORDS[::2]
TELLS_ALL = """
    turn.note(**{turn.candidates[0]: 1})
    print(turn.candidates)
    if len(turn.history) == 2:
        raise ValueError(turn.candidates)
    return turn.candidates[0]
"""


@pytest.fixture(autouse=True)
def final(club):
    Path("words.txt").write_text("\n".join(WORDS))
    Path("final.txt").write_text("\n".join(SECRETS))


def test_nothing_that_a_final_publishes_or_prints_holds_a_secret(cli, marks):
    hand_in("tells", plugin_text(TELLS_ALL))
    hand_in("fails", plugin_text("raise ValueError(turn.candidates)"))
    outcome = cli("contest", "--final", "final.txt")

    assert outcome.code == 0
    assert [path.name for path in Path("site").iterdir()] == ["final.html"]
    page = Path("site/final.html").read_text("utf-8")
    assert "qx" not in (page + outcome.out + outcome.err).lower()
    assert "The games are withheld" in page
    assert "arena contest --final final.txt" in page

    assert list(marks("private/final/marks.csv")) == ["fails", "tells"]
    assert "qx" in Path("private/final/feedback/tells.md").read_text()
    assert sorted(arena.load("private/final/board.json.gz").games("tells")) == sorted(SECRETS)


def test_a_final_leaves_the_weekly_files_alone_and_is_not_reused_by_them(cli):
    hand_in("ann", plugin_text())
    cli("contest")
    weekly = [Path("site/index.html"), Path("site/board.json.gz"), Path("private/marks.csv")]
    before = [path.read_bytes() for path in weekly]
    cli("contest", "--final", "final.txt")
    assert [path.read_bytes() for path in weekly] == before

    assert "Playing" not in cli("contest").err
    assert b"final" not in gzip.decompress(Path("site/board.json.gz").read_bytes())


def test_a_final_has_one_round_of_its_own_secrets_whatever_the_rules_say():
    Path("rules.txt").write_text("--answers words.txt --rounds 5 --sample 3")
    hand_in("ann", plugin_text("return turn.rng.choice(turn.candidates)"))
    rows = arena.contest(final="final.txt").rows
    assert [(row["rounds"], row["games"]) for row in rows] == [(1, len(SECRETS))] * 2


def test_a_random_entry_that_is_far_behind_is_no_contender_in_a_final():
    Path("rules.txt").write_text("")
    hand_in("ann", plugin_text("return turn.rng.choice(turn.candidates)"))
    rows = arena.contest(final=arena.start().rules.answers[::15]).rows
    assert [row["rank_range"] for row in rows] == [[1, 1], [2, 2]]


def test_on_answers_of_its_own_a_final_tells_them_and_allows_the_usual_guesses():
    body = f"""
        assert turn.rules.answers == {tuple(sorted(SECRETS))}
        return turn.candidates[0] if turn.history else {WORDS[1]!r}
    """
    hand_in("ann", plugin_text(body))
    result = arena.contest(final="final.txt", answers="final.txt")
    assert result.forfeits("ann") == {}


def test_the_finals_file_is_named_from_where_the_user_is(cli, monkeypatch, tmp_path):
    hand_in("ann", plugin_text())
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    Path("final.txt").write_text(WORDS[5])
    outcome = cli("contest", "..", "--final", "final.txt", "--format", "json")

    assert outcome.rows["optimal"]["games"] == 1
    assert "../site/final.html" in outcome.err
    assert str(tmp_path) not in Path("../site/final.html").read_text("utf-8")
    assert Path.cwd().name == "elsewhere"


def test_a_finals_file_may_not_lie_in_the_published_folder(cli):
    Path("site").mkdir()
    Path("final.txt").rename("site/final.txt")
    outcome = cli("contest", "--final", "site/final.txt")
    assert outcome.code == 2
    assert "which is published" in outcome.err
