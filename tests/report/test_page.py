"""The web page, in a real browser."""

from pathlib import Path

import pytest
from support import AWKWARD, ROOT, WORDS

import arena
from arena.live.browser import open_page


@pytest.fixture
def publish(cli):
    """Open a result's page. Afterwards, it must have made no request and raised no error."""
    troubles = []

    def show(result, script=True):
        result.save("result.json")
        assert cli("leaderboard", "result.json", "--out", "board.html").code == 0
        page.context.new_cdp_session(page).send(
            "Emulation.setScriptExecutionDisabled", {"value": not script}
        )
        page.set_content(Path("board.html").read_text("utf-8"))
        return page

    with open_page(headless=True, offline=True) as page:
        page.on("request", lambda request: troubles.append(request.url))
        page.on("pageerror", lambda error: troubles.append(error))
        yield show
    assert troubles == []


def names(page):
    return page.locator("tbody .name b").all_text_contents()


def test_the_table_sorts_and_a_typed_word_shows_every_game(publish):
    result = arena.run(
        "entropy", "frequency", "random", lambda turn: None, answers=WORDS, max_guesses=3
    )
    page = publish(result)
    ranked = [row["strategy"] for row in result.rows]
    assert names(page) == ranked
    for expected in (["entropy", "frequency", "random"], ["random", "frequency", "entropy"]):
        page.get_by_role("button", name="Strategy").click()
        assert names(page) == [*expected, "lambda"]

    for secret in (page.locator("[data-word]").first.get_attribute("data-word"), WORDS[7]):
        page.get_by_label("Secret word").fill(secret.upper())
        for name, board in zip(ranked, page.locator("#games .board").all(), strict=False):
            guesses = result.games(name)[secret]
            colours = board.locator(".tile").evaluate_all("tiles => tiles.map(t => t.classList[1])")
            assert board.text_content() == "".join(guesses)
            assert "".join(colours) == "".join(arena.compare(secret, guess) for guess in guesses)
        assert page.locator("#games .board").count() == 3
    page.get_by_label("Secret word").fill("zzzzz")
    assert "not one of" in page.get_by_role("status").text_content()

    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_table_shows_without_javascript(publish):
    page = publish(arena.run("entropy", answers=WORDS), script=False)
    assert names(page) == ["entropy"]
    assert not page.locator("#replay").is_visible()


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
    assert page.locator("#games .board").first.text_content() == "</script><b>xx</b>"


def test_a_forfeited_game_is_shown_as_lost_with_its_cause(publish):
    page = publish(arena.load(ROOT / "tests" / "fixtures" / "result-v2.json"))
    page.fill("#word", "mat")
    game = page.locator("#games figure", has_text="careless")
    assert game.locator(".tile").count() == 9
    assert "✕/4" in game.inner_text()
    assert "Forfeited: KeyError" in game.inner_text()


def test_a_board_of_days_charts_the_running_mean_and_replays_a_date(publish, history):
    result = arena.run("entropy", "frequency", answers=WORDS, puzzles=history, days=20)
    page = publish(result)
    lines = [each.get_attribute("points").split() for each in page.locator(".plot polyline").all()]
    assert [(len(line), line[-1].split(",")[0]) for line in lines] == [(20, "100.0")] * 2
    levels = [float(level) for level in page.locator(".plot .level").all_text_contents()]
    for line, row in zip(lines[::-1], result.rows, strict=True):
        height = 1 - float(line[-1].split(",")[1]) / 100
        assert levels[0] + height * (levels[-1] - levels[0]) == pytest.approx(
            row["mean"], abs=0.001
        )

    # That word came on the 15th too.
    for typed, day in (("2030-01-15", "2030-01-15"), (history["2030-01-30"], "2030-01-30")):
        page.get_by_label("Date or word").fill(typed)
        assert day in page.locator("#status").text_content()
        shown = page.locator("#games .board").first.get_attribute("aria-label")
        assert shown == ", ".join(result.games(result.winner)[day])
