"""What the web page shows, in a real browser."""

from datetime import date, timedelta
from io import BytesIO

import pytest
from msgspec.structs import replace
from pypdf import PdfReader
from support import AWKWARD, ROOT, WORDS

import arena
from arena.library.result import data_of
from arena.lists.spelling import FINAL_FORMS
from arena.report.board import Board
from arena.report.remarks import Remark
from arena.report.trend import running_mean_chart

FAMILY = [f"{letter}at" for letter in "bcefhlmoprstv"]
LONG_NAME = "entries/bob/solver.py::mine:depth=3"
VERSION_2_RESULT = ROOT / "tests" / "fixtures" / "result-v2.json"

# Scripts that the tests run in the page.
FIND_CUT_OFF = """elements => {
    const isCutOff = element => {
        const box = element.getBoundingClientRect();
        const card = element.closest(".card").getBoundingClientRect();
        return !box.width || box.right > card.right || box.bottom > card.bottom;
    };
    return elements.filter(isCutOff).map(element => element.outerHTML);
}"""
LEFT_EDGES_OF_TEXTS = """element => {
    const texts = [...element.childNodes].filter(node => node.data);
    return texts.map(text => {
        const range = document.createRange();
        range.selectNode(text);
        return range.getBoundingClientRect().left;
    });
}"""
LEFT_EDGES_AND_FACES = "tiles => tiles.map(tile => [tile.offsetLeft, tile.innerText])"


def names(page):
    """The names in a page's table, from the top, with their marks."""
    return page.locator("tbody .name b").all_text_contents()


def with_entrants(result, *entrants):
    """A result with the same challenge, and these rows in place of its own."""
    return arena.Result(replace(data_of(result), entrants=entrants))


def styles(locator, name):
    """The computed value of one CSS property, for each element that a locator finds."""
    return locator.evaluate_all(f"all => all.map(element => getComputedStyle(element).{name})")


def attributes(locator, name):
    return [element.get_attribute(name) for element in locator.all()]


def page_width(page):
    return page.evaluate("document.documentElement.scrollWidth")


@pytest.fixture(scope="module")
def tied():
    """Entrants that all lose one word of thirteen in twelve guesses. One is not reproducible."""
    result = arena.run("frequency", "random", answers=FAMILY, max_guesses=12, rounds=2)
    frequency, random = data_of(result).entrants
    copies = [replace(frequency, name=name) for name in ("bot10", "bot2", LONG_NAME)]
    return with_entrants(result, frequency, *copies, replace(random, chance="unseeded"))


def test_without_scripts_the_header_agrees_with_the_table_and_its_footnotes_show(publish, tied):
    page = publish(tied, script=False)
    assert names(page) == ["bot2", "bot10", LONG_NAME, "frequency", "random *"]

    exact_leaders = [f"bot2, bot10, {LONG_NAME}, frequency", "7.0000", "1"]
    random_leader = ["random *", "7.000 ±0.000", "1.0"]
    assert page.locator(".leader dd").all_text_contents() == exact_leaders + random_leader
    assert page.locator(".leader dt").first.text_content() == "Tied for first place"

    footnotes = page.locator("#table-notes p").all_text_contents()
    assert [footnote.split()[0] for footnote in footnotes] == ["Ranked", "Ranks", "±", "*"]
    assert not page.locator("#replay").is_visible()


def test_names_sort_by_their_numbers(publish, tied):
    page = publish(tied)
    ascending = ["bot2", "bot10", LONG_NAME, "frequency", "random *"]
    heading = page.get_by_role("button", name="Strategy")

    heading.press("Enter")
    assert names(page) == ascending
    heading.press("Enter")
    assert names(page) == ascending[::-1]


@pytest.mark.parametrize("width", [360, 1280])
def test_every_figure_and_bar_is_on_the_screen_and_no_name_is_cut(publish, tied, width):
    page = publish(tied, width=width)
    figures = page.locator("tbody td, .name small, .chart div, .chart b")

    assert figures.evaluate_all(FIND_CUT_OFF) == []
    assert page_width(page) <= width
    assert page.locator(".chart").first.locator("b").count() == 13
    assert page.locator(".header-game .tile").count() == 12 * 3


def test_forfeits_losses_marks_and_unscored_rows_are_explained(publish, monkeypatch):
    result = arena.load(VERSION_2_RESULT)
    entrants = data_of(result).entrants
    failed = replace(entrants[-1], name="bad", rounds=(), error="bad failed:\nOops.")
    result = with_entrants(result, *entrants, failed)

    # The page must show whatever a board says, so the board is made to say something new too.
    board = Board(data_of(result))
    footnotes = [*board.footnotes, "One more footnote."]
    remarks = [*board.remarks_on_play, Remark("One more remark.")]
    remark_lines = [line for remark in remarks for line in remark.lines]
    errors = [str(fault) for fault in board.faults.values()]
    monkeypatch.setattr(Board, "footnotes", footnotes)
    monkeypatch.setattr(Board, "remarks_on_play", remarks)

    page = publish(result, "#word=mat")

    text = page.inner_text("body")
    for sentence in footnotes + remark_lines + errors:
        assert text.count(sentence) == 1, sentence
    assert page.locator(".unscored strong").all_text_contents() == ["failed", "unfinished"]

    forfeits = page.locator("tr", has_text="careless").locator("[data-label=Forfeits]")
    assert forfeits.inner_text() == "1"
    marked_name = page.locator("tr", has_text="drifting †").locator(".entrant")
    assert marked_name.get_attribute("title").startswith("† Not consistent")

    game = page.locator("#games figure", has_text="careless")
    assert game.locator(".tile").count() == 9
    assert "Forfeited: KeyError" in game.inner_text()
    colour_of_losses = styles(page.locator("td.losses"), "color")[0]
    assert styles(game.get_by_text("✕/4"), "color") == [colour_of_losses]


def test_a_board_without_a_score_still_shows(publish):
    result = arena.run(lambda turn: None, answers=FAMILY)
    page = publish(result, "#word=cat&sort=mean")
    assert names(page) == ["lambda"]


@pytest.mark.parametrize(
    ("words", "typed", "faces_from_left", "direction"),
    [
        (["שלמה", "ילדה"], "שלמה", "המלש", "rtl"),
        (["sınır", "sinir"], "SINIR", "SINIR", "ltr"),
        (["sınır", "sinir"], "SİNİR", "SİNİR", "ltr"),
        (["größe", "grüße"], "GRÖẞE", "GRÖßE", "ltr"),
    ],
    ids=["hebrew", "dotless", "dotted", "german"],
)
def test_tiles_read_as_the_language_does(publish, words, typed, faces_from_left, direction):
    page = publish(arena.run("frequency", answers=words))
    page.fill("#word", typed)

    tiles = page.locator("#games .tile")
    last_row = tiles.evaluate_all(LEFT_EDGES_AND_FACES)[-len(faces_from_left) :]
    assert "".join(face for _, face in sorted(last_row)) == faces_from_left
    assert set(styles(tiles, "fontVariantCaps")) == {"normal"}
    assert set(styles(tiles, "textTransform")) == {"none"}
    assert set(styles(page.locator(".board, #word"), "direction")) == {direction}


def test_users_text_stays_text_on_the_page(publish):
    def strategy_named_after(text):
        def strategy(turn):
            return turn.candidates[0]

        strategy.__name__ = f"x{text}x"
        strategy.__doc__ = text
        return strategy

    strategies = [strategy_named_after(text) for text in AWKWARD]
    page = publish(arena.run(*strategies, answers=["</script>", "<b>xx</b>"]))

    assert sorted(names(page)) == sorted(f"x{text}x" for text in AWKWARD)
    assert sorted(page.locator("tbody .name small").all_text_contents()) == sorted(AWKWARD)
    page.get_by_label("Secret word").fill("<b>xx</b>")
    assert page.locator("#games .board").first.text_content() == "</SCRIPT><B>XX</B>"


def test_a_board_of_days_charts_each_running_mean_up_to_the_final_mean(publish, history):
    result = arena.run("entropy", "frequency", answers=WORDS, puzzles=history, days=20)
    page = publish(result)
    levels = [float(level) for level in page.locator(".plot .level").all_text_contents()]
    lines = attributes(page.locator(".plot polyline"), "points")

    assert len(lines) == 2
    for line, row in zip(reversed(lines), result.rows, strict=True):  # the leader's is drawn last
        points = line.split()
        last_x, last_y = points[-1].split(",")
        assert len(points) == 20
        assert last_x == "100.0"
        assert -float(last_y) == pytest.approx(row["mean"], abs=0.001)
        assert levels[0] < row["mean"] < levels[-1]


def test_a_board_of_days_replays_a_date_or_every_day_of_a_word(publish, history):
    result = arena.run("entropy", "frequency", answers=WORDS, puzzles=history, days=20)
    winners_games = result.games(result.winner)
    recurring_word = history["2030-01-30"]
    page = publish(result)

    for typed, days, address in (
        ("2030-01-15", ["2030-01-15"], "#date=2030-01-15"),
        (recurring_word, ["2030-01-15", "2030-01-30"], f"#word={recurring_word}"),
    ):
        page.get_by_label("Date or word").fill(typed)
        shown_games = attributes(page.locator("#games .board"), "aria-label")
        winners_shown_games = shown_games[::2]  # each day has a card for each of two entrants

        assert " and ".join(days) in page.locator("#status").text_content()
        assert winners_shown_games == [", ".join(winners_games[day]) for day in days]
        assert page.url.endswith(address)


def test_the_chart_draws_a_few_lines_and_then_those_that_the_reader_picks(publish, history):
    result = arena.run("entropy", lambda turn: WORDS[0], answers=WORDS, puzzles=history, days=20)
    good, bad = data_of(result).entrants
    good_copies = [replace(good, name=f"n{number}") for number in range(27)]
    page = publish(with_entrants(result, bad, *good_copies))

    def lines_drawn():
        return styles(page.locator(".plot polyline"), "display").count("inline")

    def top_of_scale():
        return float(page.locator(".level").last.text_content())

    assert lines_drawn() == 5
    assert top_of_scale() <= 6

    page.get_by_label("lambda").check()
    assert lines_drawn() == 6
    assert top_of_scale() > 6


def test_a_line_of_many_days_has_few_points_and_keeps_its_ends():
    scores = {str(date(2030, 1, 1) + timedelta(day)): 3 + day % 2 for day in range(2000)}
    points = running_mean_chart([scores]).lines[0].points.split()

    assert len(points) == 300
    assert points[0] == "0.0,-3.000"
    assert points[-1] == "100.0,-3.500"


def test_a_name_of_mixed_directions_reads_as_typed_and_the_browser_can_find_it(publish, tied):
    name = "בוט my_best:depth=3"
    entrant = replace(data_of(tied).entrants[0], name=name)
    page = publish(with_entrants(tied, entrant))

    assert page.evaluate("name => find(name)", name)
    left_edges = page.locator("tbody .name bdi").evaluate(LEFT_EDGES_OF_TEXTS)
    hebrew, *latin = left_edges
    assert [*latin, hebrew] == sorted(left_edges)


@pytest.mark.parametrize("width", [320, 1280])
def test_the_tiles_of_long_words_can_be_read(publish, width):
    words = ["internationalisation", "uncharacteristically", "counterrevolutionary"]
    page = publish(arena.run("frequency", answers=words), width=width)
    sizes = styles(page.locator(".board .tile:visible"), "fontSize")

    assert min(float(size.removesuffix("px")) for size in sizes) >= 11
    assert page_width(page) <= width


def test_the_table_fits_a_window_of_any_width(publish):
    page = publish(arena.load(VERSION_2_RESULT))
    for width in range(320, 1300, 10):
        page.set_viewport_size({"width": width, "height": 720})
        assert page.locator(".scroll").evaluate("box => box.scrollWidth <= box.clientWidth"), width


def test_each_kind_of_wrong_word_has_its_own_message(publish):
    page = publish(arena.run("frequency", answers=FAMILY, guesses=["dog"]))
    messages = {
        "ca": "“ca” is too short.",
        "cats": "“cats” is too long.",
        "zzz": "“zzz” is not an allowed word.",
        "DOG": "“dog” is an allowed guess, but was not the secret",
    }
    for typed, message in messages.items():
        page.fill("#word", typed)
        assert page.text_content("#status").startswith(message)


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


@pytest.mark.parametrize(
    "words", [["שלום", "חלון", "כותף"], ["λογος", "νομος", "κηπος"]], ids=["hebrew", "greek"]
)
def test_words_in_sentences_keep_their_final_letters(publish, words):
    def forfeiting(turn):
        return "?" if turn.history else turn.candidates[0]

    page = publish(arena.run("frequency", forfeiting, answers=words), "#play=frequency")
    text = page.inner_text("body") + page.input_value("#word")
    folded_words = [word.translate(str.maketrans(FINAL_FORMS)) for word in words]

    assert [word for word in words if word not in text] == []
    assert [word for word in folded_words if word in text] == []


@pytest.fixture(scope="module")
def crowd():
    """Thirty entrants on a sample, so that their ranks are wide ranges such as 2-19."""
    result = arena.run(
        *(f"frequency:opener={word}" for word in WORDS[:30]), answers=WORDS, sample=9
    )
    assert any(row["rank_range"][1] - row["rank_range"][0] > 9 for row in result.rows)
    return result


def test_a_wide_rank_leaves_the_mean_on_the_first_line_of_a_phone(publish, crowd):
    page = publish(crowd, width=360)
    names = page.locator("tbody .name").all()
    means = page.locator("tbody .mean").all()
    for name, mean in zip(names, means, strict=True):
        assert mean.bounding_box()["y"] == name.bounding_box()["y"]


def test_each_printed_page_of_a_long_table_has_its_headings(publish, crowd):
    sheets = PdfReader(BytesIO(publish(crowd).pdf())).pages
    second_sheet = sheets[1].extract_text()
    assert "frequency" in second_sheet
    assert "Strategy" in second_sheet
