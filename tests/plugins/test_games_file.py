"""Another program's file of games plays as a strategy, if its games are honest."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import WORDS

import arena
from arena import limits
from arena.errors import PluginError
from arena.game.games import PlayedGame
from arena.game.games_formats import write_tree
from arena.plugins.sources.games_file import GamesFile

THREE = {"answers": ["bat", "cat", "dog"], "guesses": ["zoo"]}
HONEST = "bat\nbat,cat\nbat,dog\n"
NESTED = '{"guess": "bat", "map": {"000": "dog", "022": {"guess": "CAT", "map": {}}}, "depth": 2}'


def enter(content, **rules):
    """Run a file of games with this content, on three words by default, and return its row."""
    data = content if isinstance(content, bytes) else content.encode()
    Path("theirs.txt").write_bytes(data)
    [row] = arena.run("./theirs.txt", **THREE | rules).rows
    return row


@pytest.mark.parametrize("form", ["games", "tree"])
@pytest.mark.parametrize("limit", [2, 6])
def test_export_then_import_gives_the_same_games(cli, form, limit):
    result = arena.run("frequency", answers=WORDS, max_guesses=limit)
    assert bool(result.rows[0]["lost"]) == (limit == 2)
    result.save("result.json")

    outcome = cli("export", "result.json", "frequency", "--format", form, "--out", "again.txt")
    assert outcome.code == 0

    imported = arena.run("again.txt", answers=WORDS, max_guesses=limit)
    assert imported.games("again") == result.games("frequency")


def test_a_tree_leaves_blank_what_a_line_shares_with_the_one_above():
    games = {"bat": ("bat",), "cat": ("bat", "cat"), "hat": ("bat", "cat", "hat")}
    tree = write_tree(PlayedGame(secret, guesses) for secret, guesses in games.items())
    assert tree.splitlines() == [
        "bat BGG1 cat BGG2 hat GGG3",
        "             GGG2",
        "    GGG1",
    ]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffBAT\r\n\r\nBAT,CAT\r\nBAT,DOG\r\n",
        "bat;\nbat;cat\nbat;dog",
        '"bat",""\n"bat", "cat"\n"bat","dog"',
        HONEST.replace(",", "\t").encode("utf-16"),
        "bat BBB1 dog GGG2\r\n    BGG1 cat GGG2\r\n\r\n\tGGG1",
        "bat BBB1 dog GGG2\nbat BGG1 cat GGG2\nbat GGG1",
        f"Guess 1,Guess 2\n{HONEST}",
        f"```csv\n{HONEST}```",
        NESTED,
        NESTED.replace('"000"', '"222": "bat", "bbb"'),
        f"// A tree\nmodule.exports = {NESTED};\n",
    ],
)
def test_a_file_of_games_is_read_in_any_layout_and_encoding(content):
    assert enter(content)["total"] == 5


def test_an_escape_in_a_json_tree_is_read_as_its_letter():
    tree = {"guess": "año", "map": {"000": "\U00020000bc"}}
    assert enter(json.dumps(tree), answers=["año", "\U00020000bc"])["total"] == 3


def test_a_tree_may_repeat_its_guesses_and_leave_their_marks_blank():
    tree = "bat BGG1 cat BGG2 hat GGG3\nbat      cat GGG2\nbat GGG1"
    assert enter(tree, answers=["bat", "cat", "hat"])["total"] == 6


def test_a_script_that_only_exports_a_tree_is_no_program():
    Path("bat.tree.js").write_text(f"export default {NESTED}")
    assert arena.run("bat.tree.js", **THREE).games("bat.tree")["cat"] == ("bat", "cat")


def test_a_game_is_cut_at_the_limit_before_any_check():
    row = enter("bat\nbat,???,cat\nbat,dog", max_guesses=1)
    assert row["total"] == 5
    assert row["lost"] == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("bat\ncat\ndog", "that takes knowing the secret"),
        ("bat\nbat,cat", 'the secret "dog" has no game'),
        ("bat,cat\nbat,dog", 'the secret "bat" has no game'),
        (HONEST + "bat,cat", '"cat" has more than one game'),
        ("bat\nbat,xxx,cat\nbat,dog", '"xxx" is not an allowed guess'),
        ("bat\nbat,zoo,cat\nbat,dog", '"zoo" breaks hard mode'),
        ("bat,bat\nbat,cat\nbat,dog", "goes on after the secret is found"),
        ("bat BBB1 dog GGG2\n BGG1 cat", "line 2 does not continue the tree"),
        ("bat BBY1 dog GGG2", 'not what "dog" gives'),
        ("bat GGG1\nbat cat dog GGG2", "line 2 does not continue the tree"),
        (NESTED[:-9], "cut off"),
        (NESTED.replace("000", "001"), 'ends in "dog", which does not give that feedback'),
        (NESTED.replace("000", "00"), "Write a digit for each letter"),
        (NESTED.replace('"dog"', "7"), "after bat BBB, its tree has neither a word nor a node"),
        (NESTED.replace('"000": "dog", ', ""), 'the secret "dog" has no game'),
        ('{"format": "arena-result"}', "arena export"),
        (NESTED.replace("map", "children"), 'a JSON tree whose nodes have "guess" and "map"'),
        ("Words: 3\n Play: BAT Left: 2\n  [0 0 0] Play: DOG Left: 2", "none of the formats"),
        ("bat GGG\nbat BGG cat GGG\nbat BBB dog GGG", "none of the formats"),
        ("bat,1\nbat,cat,2\nbat,dog,2", "none of the formats"),
        (f"Our games\n{HONEST}", '"Our games" in line 1, which is no game'),
        ("", "holds no games"),
        (b"\0\1\2", "binary"),
    ],
)
def test_a_dishonest_or_damaged_file_is_refused(content, cause):
    assert cause in enter(content, hard=True)["error"]


@pytest.mark.parametrize(
    ("start", "piece", "count", "cause"),
    [
        ("", "bat,", 10_000, "40,000 characters in line 1"),
        ("", "bat BBB1 ", 10_000, "90,000 characters in line 1"),
        ("", "b,", limits.CELLS + 1, "far more than the limit"),
        ('{"guess": "bat", "map": {', '"0":0,', 1_000_000, "far more than the limit"),
    ],
)
def test_a_huge_line_is_refused_before_it_is_split(start, piece, count, cause):
    with pytest.raises(PluginError, match=cause):
        GamesFile((start + piece * count).encode())


def test_a_file_of_games_is_held_to_strict_mode():
    error = enter("bat\nbat,cat\nbat,bat,dog", strict=True)["error"]
    assert '"bat" breaks strict mode: it cannot contain "b"' in error


TOKENS = st.lists(
    st.sampled_from(["bat", "cat", "GGG1", "BGG1", "GGG2", "GGG0", ",", " ", "\n", "x"])
)


@given(st.binary(max_size=40) | TOKENS.map(lambda tokens: " ".join(tokens).encode()))
@settings(max_examples=400)
def test_any_bytes_give_a_legal_guess_or_an_arena_error(data):
    Path("theirs.txt").write_bytes(data)
    turn = arena.start(**THREE)
    with suppress(arena.ArenaError):
        strategy = GamesFile(Path("theirs.txt").read_bytes())
        assert strategy(turn) in turn.legal
