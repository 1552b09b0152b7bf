"""The leaderboard as a figure."""

import itertools
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from support import ARENA, AWKWARD, ROOT, WORDS, careless, first_candidate

import arena
from arena.report.figure.shares import bands_for

NAMES = [*AWKWARD, "$x^2$", r"$\nosuch$", "a\\b", "שלום", "_hidden"]


def broken(turn):
    raise ValueError(turn.history)


def svg_texts(path):
    texts = ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")
    return [text.text for text in texts]


def texts_of(figure):
    return [text.get_text() for text in figure.texts]


@pytest.mark.parametrize(
    ("suffix", "signature"), [("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<?xml")]
)
def test_out_writes_the_format_of_its_name_and_always_the_same_file(cli, suffix, signature):
    arena.run(dict.fromkeys(NAMES, first_candidate), broken, answers=WORDS, save="r.json")
    for name in ("a", "b"):
        assert cli("leaderboard", "r.json", "--out", f"{name}.{suffix}").code == 0
    contents = Path(f"a.{suffix}").read_bytes()
    assert contents.startswith(signature)
    assert contents == Path(f"b.{suffix}").read_bytes()
    assert b"/Type3" not in contents


def test_every_name_stays_text_whatever_the_users_settings():
    result = arena.run(dict.fromkeys([*NAMES, "bell\a"], first_candidate), answers=WORDS)
    with matplotlib.rc_context({"text.usetex": True, "svg.fonttype": "path"}):
        result.figure().savefig("board.svg")
    assert {*NAMES, r"bell\x07"} <= set(svg_texts("board.svg"))


def test_dots_intervals_and_bars_show_the_rows_figures():
    result = arena.run("entropy", "frequency", broken, answers=WORDS, sample=20, max_guesses=3)
    scored = result.rows[:2]
    figure = result.figure()
    dots, bars = figure.axes

    means = [line.get_xdata()[0] for line in dots.lines if line.get_marker() == "o"]
    assert means == [row["mean"] for row in scored]
    intervals = [collection.get_segments()[0][:, 0] for collection in dots.collections]
    half_widths = [(high - low) / 2 for low, high in intervals]
    assert half_widths == pytest.approx([row["sample_ci95"] for row in scored])
    shares = [5 * games for row in scored for games in row["distribution"] if games]
    assert [box.get_width() for box in bars.patches] == pytest.approx(shares)
    assert {"broken", "failed"} <= set(texts_of(figure))


def test_a_board_that_is_ranked_by_the_expected_mean_draws_that():
    result = arena.run("entropy", "frequency", answers=WORDS, sample=20, rank="expected")
    dots, _ = result.figure().axes
    means = [line.get_xdata()[0] for line in dots.lines if line.get_marker() == "o"]
    assert means == [row["expected"] for row in result.rows]


def test_the_footnote_says_which_losses_were_forfeits():
    result = arena.run(careless, "entropy", answers=WORDS)
    forfeits = len(result.forfeits("careless"))
    assert f"by a fault: {forfeits} by careless." in " ".join(texts_of(result.figure()))


def test_without_games_there_are_no_bars_and_with_no_score_no_panel():
    assert len(arena.run("entropy", answers=WORDS).figure(no_games=True).axes) == 1
    assert arena.run(broken, answers=WORDS).figure().axes == []


@pytest.mark.parametrize("count", [2, 40])
def test_no_text_leaves_the_figure_or_covers_another(count):
    names = [f"{number}:{'W' * 5 * number}:last={number}" for number in range(count)]
    result = arena.run(dict.fromkeys(names, first_candidate), broken, answers=WORDS, sample=20)
    figure = result.figure()
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [text.get_window_extent(renderer).padded(-1) for text in figure.texts]

    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))
    assert f"last={count - 1}" in "".join(texts_of(figure))


@pytest.mark.parametrize("max_guesses", [2, 6, 100])
def test_bands_get_clearly_darker_and_hold_every_game(max_guesses):
    distribution = [1] * (max_guesses + 1)
    bands = bands_for([distribution])
    *wins, losses = bands
    greys = []
    for band in wins:
        red, green, blue = to_rgb(band.colour)
        greys.append(0.299 * red + 0.587 * green + 0.114 * blue)

    assert all(lighter - darker > 0.06 for lighter, darker in itertools.pairwise(greys))
    assert losses.hatch
    assert sum(band.share(distribution) for band in bands) == pytest.approx(100)


def test_a_notebook_shows_the_figure_without_pyplot():
    assert arena.run("entropy", answers=WORDS).figure()._repr_png_().startswith(b"\x89PNG")


def test_a_letter_that_the_usual_font_lacks_comes_from_another(caplog, recwarn):
    arena.run({"𝒜": first_candidate}, answers=WORDS).figure().savefig("a.png")
    assert not caplog.text
    assert not recwarn


def test_a_letter_that_no_font_has_gets_one_warning(caplog, recwarn):
    arena.run({"\U000f0abc\U000f0abd": first_candidate}, answers=WORDS).figure().savefig("a.png")
    assert caplog.text.count("No installed font has") == 1
    assert not recwarn


def test_without_matplotlib_the_message_names_the_extra(cli, monkeypatch):
    arena.run("entropy", answers=WORDS, save="r.json")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    outcome = cli("leaderboard", "r.json", "--out", "board.svg")
    assert outcome.code != 0
    assert 'pip install -e ".[plots]"' in outcome.err
    assert not Path("board.svg").exists()


def test_a_figure_replaces_no_result_and_takes_no_format(cli):
    arena.run("entropy", answers=WORDS, save="r.json")
    Path("r.json").rename("r.svg")
    assert "which is a result" in cli("leaderboard", "r.svg", "--out", "r.svg").err
    outcome = cli("leaderboard", "r.svg", "--out", "a.pdf", "--format", "latex")
    assert "Leave out --format" in outcome.err


def test_a_run_imports_nothing_for_figures(small):
    python, *arguments = ARENA
    command = [python, "-X", "importtime", *arguments, "run", "frequency", *small]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "arena.report.board" in imports
    assert "matplotlib" not in imports
    assert "arena.report.figure" not in imports


def test_the_readmes_figure_shows_the_published_result():
    arena.load(ROOT / "results/nyt.json.gz").figure().savefig("board.svg")
    assert svg_texts("board.svg") == svg_texts(ROOT / "docs/leaderboard.svg")
