"""What the web page shows, in a real browser."""

from datetime import date, timedelta

import pytest
from msgspec.structs import replace
from support import AWKWARD, ROOT, WORDS

import arena
from arena.report.board import Board
from arena.report.trend import running_means

FAMILY = [f"{letter}at" for letter in "bcefhlmoprstv"]
LONG_NAME = "entries/bob/solver.py::mine:depth=3"


def names(page):
    return page.locator("tbody .name b").all_text_contents()


def with_entrants(result, *entrants):
    return arena.Result(replace(result._board.data, entrants=entrants))


def styles(locator, name):
    return locator.evaluate_all(f"all => all.map(each => getComputedStyle(each).{name})")


@pytest.fixture(scope="module")
def tied():
    """Entrants that all lose one word of thirteen in twelve guesses. One is not reproducible."""
    result = arena.run("frequency", "random", answers=FAMILY, max_guesses=12, rounds=2)
    plain, lucky = result._board.data.entrants
    copies = [replace(plain, name=name) for name in ("bot10", "bot2", LONG_NAME)]
    return with_entrants(result, plain, *copies, replace(lucky, chance="unseeded"))


def test_the_header_says_what_the_table_says_and_the_rule_stands_by_it(publish, tied):
    page = publish(tied, script=False)
    assert names(page) == ["bot2", "bot10", LONG_NAME, "frequency", "random *"]
    assert page.locator(".leader dd").all_text_contents() == [
        *(f"bot2, bot10, {LONG_NAME}, frequency", "7.0000", "1"),
        *("random *", "7.000 ±0.000", "1.0"),
    ]
    assert page.locator(".leader dt").first.text_content() == "Tied for first place"
    above = page.locator("#table-notes p").all_text_contents()
    assert [note.split()[0] for note in above] == ["Ranked", "Ranks", "±", "*"]
    assert not page.locator("#replay").is_visible()


def test_names_sort_by_their_numbers(publish, tied):
    page = publish(tied)
    ascending = ["bot2", "bot10", LONG_NAME, "frequency", "random *"]
    for expected in (ascending, ascending[::-1]):
        page.get_by_role("button", name="Strategy").press("Enter")
        assert names(page) == expected


@pytest.mark.parametrize("width", [360, 1280])
def test_every_figure_and_bar_is_on_the_screen_and_no_name_is_cut(publish, tied, width):
    page = publish(tied, width=width)
    hidden = page.locator("tbody td, .name small, .chart div, .chart b").evaluate_all(
        """all => all.filter(each => {
            const [box, card] = [each, each.closest(".card")].map(e => e.getBoundingClientRect());
            return !box.width || box.right > card.right || box.bottom > card.bottom;
        }).map(each => each.outerHTML)"""
    )
    assert hidden == []
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator(".chart").first.locator("b").count() == 13
    assert page.locator(".header-game .tile").count() == 12 * 3


def test_forfeits_losses_marks_and_unscored_rows_are_explained(publish, monkeypatch):
    result = arena.load(ROOT / "tests" / "fixtures" / "result-v2.json")
    failed = replace(
        result._board.data.entrants[-1], name="bad", rounds=(), error="bad failed:\nOops."
    )
    result = with_entrants(result, *result._board.data.entrants, failed)
    board = Board(result._board.data)
    said = {kind: [*getattr(board, kind), f"More {kind}."] for kind in ("notes", "remark_lines")}
    for kind, sentences in said.items():
        monkeypatch.setattr(Board, kind, sentences)
    said["errors"] = list(map(str, board.faults.values()))
    page = publish(result, "#word=mat")
    text = page.inner_text("body")
    assert [
        each for sentences in said.values() for each in sentences if text.count(each) != 1
    ] == []
    assert page.locator(".unscored strong").all_text_contents() == ["failed", "unfinished"]
    assert (
        page.locator("tr", has_text="careless").locator("[data-label=Forfeits]").inner_text() == "1"
    )
    mark = page.locator("tr", has_text="drifting †").locator(".entrant")
    assert mark.get_attribute("title").startswith("† Not consistent")

    game = page.locator("#games figure", has_text="careless")
    assert game.locator(".tile").count() == 9
    assert "Forfeited: KeyError" in game.inner_text()
    assert (
        styles(game.get_by_text("✕/4"), "color") == styles(page.locator("td.losses"), "color")[:1]
    )


def test_a_board_without_a_score_still_shows(publish):
    page = publish(arena.run(lambda turn: None, answers=FAMILY), "#word=cat&sort=mean")
    assert names(page) == ["lambda"]


@pytest.mark.parametrize(
    ("words", "typed", "faces"),
    [
        (["שלמה", "ילדה"], "שלמה", "המלש"),
        (["sınır", "sinir"], "SINIR", "SINIR"),
        (["sınır", "sinir"], "SİNİR", "SİNİR"),
        (["größe", "grüße"], "GRÖẞE", "GRÖßE"),
    ],
    ids=["hebrew", "dotless", "dotted", "german"],
)
def test_tiles_read_as_the_language_does(publish, words, typed, faces):
    page = publish(arena.run("frequency", answers=words))
    page.fill("#word", typed)
    tiles = page.locator("#games .tile")
    seen = tiles.evaluate_all("all => all.map(each => [each.offsetLeft, each.innerText])")
    assert "".join(face for _, face in sorted(seen[-len(faces) :])) == faces
    assert {*styles(tiles, "fontVariantCaps"), *styles(tiles, "textTransform")} == {
        "normal",
        "none",
    }
    direction = "rtl" if faces == typed[::-1] else "ltr"
    assert set(styles(page.locator(".board, #word"), "direction")) == {direction}


def test_users_text_stays_text(publish):
    def named(text):
        def strategy(turn):
            return turn.candidates[0]

        strategy.__name__, strategy.__doc__ = f"x{text}x", text
        return strategy

    page = publish(arena.run(*map(named, AWKWARD), answers=["</script>", "<b>xx</b>"]))
    assert sorted(names(page)) == sorted(f"x{text}x" for text in AWKWARD)
    assert sorted(page.locator("tbody .name small").all_text_contents()) == sorted(AWKWARD)
    page.get_by_label("Secret word").fill("<b>xx</b>")
    assert page.locator("#games .board").first.text_content() == "</SCRIPT><B>XX</B>"


def test_a_board_of_days_charts_the_running_mean_and_replays_a_date(publish, history):
    result = arena.run("entropy", "frequency", answers=WORDS, puzzles=history, days=20)
    page = publish(result)
    lines = [each.get_attribute("points").split() for each in page.locator(".plot polyline").all()]
    assert [(len(line), line[-1].split(",")[0]) for line in lines] == [(20, "100.0")] * 2
    levels = [float(level) for level in page.locator(".plot .level").all_text_contents()]
    for line, row in zip(lines[::-1], result.rows, strict=True):
        assert -float(line[-1].split(",")[1]) == pytest.approx(row["mean"], abs=0.001)
        assert levels[0] < row["mean"] < levels[-1]

    twice = history["2030-01-30"]
    for typed, days, address in (
        ("2030-01-15", ["2030-01-15"], "#date=2030-01-15"),
        (twice, ["2030-01-15", "2030-01-30"], f"#word={twice}"),
    ):
        page.get_by_label("Date or word").fill(typed)
        assert " and ".join(days) in page.locator("#status").text_content()
        shown = [each.get_attribute("aria-label") for each in page.locator("#games .board").all()]
        assert shown[::2] == [", ".join(result.games(result.winner)[day]) for day in days]
        assert page.url.endswith(address)


def test_the_chart_draws_a_few_lines_and_then_those_that_the_reader_picks(publish, history):
    result = arena.run("entropy", lambda turn: WORDS[0], answers=WORDS, puzzles=history, days=20)
    good, bad = result._board.data.entrants
    page = publish(with_entrants(result, bad, *(replace(good, name=f"n{n}") for n in range(27))))

    def chart():
        shown = styles(page.locator(".plot polyline"), "display").count("inline")
        return shown, float(page.locator(".level").last.text_content()) > 6

    assert chart() == (5, False)
    page.get_by_label("lambda").check()
    assert chart() == (6, True)


def test_a_line_of_many_days_has_few_points_and_keeps_its_ends():
    scores = {str(date(2030, 1, 1) + timedelta(n)): 3 + n % 2 for n in range(2000)}
    points = running_means([scores]).lines[0].points.split()
    assert (len(points), points[0], points[-1]) == (300, "0.0,-3.000", "100.0,-3.500")


def test_a_name_reads_as_typed_and_can_be_found(publish, tied):
    name = "בוט my_best:depth=3"
    page = publish(with_entrants(tied, replace(tied._board.data.entrants[0], name=name)))
    assert page.evaluate("name => find(name)", name)
    lefts = page.locator("tbody .name bdi").evaluate(
        """name => [...name.childNodes].filter(part => part.data).map(part => {
            const range = document.createRange();
            range.selectNode(part);
            return range.getBoundingClientRect().left;
        })"""
    )
    hebrew, *latin = lefts
    assert [*latin, hebrew] == sorted(lefts)


@pytest.mark.parametrize("width", [320, 1280])
def test_the_tiles_of_long_words_can_be_read(publish, width):
    words = ["internationalisation", "uncharacteristically", "counterrevolutionary"]
    page = publish(arena.run("frequency", answers=words), width=width)
    sizes = styles(page.locator(".board .tile:visible"), "fontSize")
    assert min(float(size.removesuffix("px")) for size in sizes) >= 11
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_table_fits_a_window_of_any_width(publish):
    page = publish(arena.load(ROOT / "tests" / "fixtures" / "result-v2.json"))
    for width in range(320, 1300, 10):
        page.set_viewport_size({"width": width, "height": 720})
        assert page.locator(".scroll").evaluate("box => box.scrollWidth <= box.clientWidth"), width


def test_each_kind_of_wrong_word_has_its_own_message(publish):
    page = publish(arena.run("frequency", answers=FAMILY, guesses=["dog"]))
    for typed, said in {
        "ca": "“ca” is too short.",
        "cats": "“cats” is too long.",
        "zzz": "“zzz” is not an allowed word.",
        "DOG": "“dog” is an allowed guess, but was not the secret",
    }.items():
        page.fill("#word", typed)
        assert page.text_content("#status").startswith(said)


def test_tiles_keep_their_colours_in_print(publish, tied):
    page = publish(tied)
    page.emulate_media(media="print", color_scheme="dark")
    assert set(styles(page.locator(".tile"), "printColorAdjust")) == {"exact"}
    assert styles(page.locator("body"), "color") == ["rgb(27, 31, 28)"]
    assert styles(page.locator("html"), "colorScheme") == ["light"]


def test_an_entrant_that_never_made_a_legal_guess_has_no_opener(publish):
    def speechless(turn):
        yield "???"

    page = publish(arena.run(speechless, "random", answers=FAMILY))
    assert page.locator("td.opener").all_text_contents() == ["varies", "none"]
