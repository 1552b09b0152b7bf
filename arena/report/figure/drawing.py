"""Drawing a board: a line for each entrant, with its name, its mean and a bar of its games.

    title
    #  strategy   mean     [ dots with intervals ]   [ bars of shares ]   lost
    footnotes

All lengths are in inches. The sheet's width is fixed, and its height follows from the lines.
"""

from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter

from arena.report.board import Board
from arena.report.columns import leading_mean
from arena.report.figure.shares import Band, bands_for
from arena.report.figure.sheet import TEXT_SIZE, WIDTH, Pen, Sheet, add_panel
from arena.report.remarks import remarks_on_opening
from arena.results.intervals import combined_half_width
from arena.results.standings import LeaderboardRow
from arena.wording import printable

_MARGIN = 0.08
_GAP = 0.12  # between columns
_GAP_BESIDE_PANEL = 0.2  # the labels of a panel's axis reach past its ends
_LINE_HEIGHT = 0.135
_ROW_PADDING = 0.065
_HEADINGS_HEIGHT = 0.27
_AXIS_HEIGHT = 0.38
_BAR_HEIGHT = 0.145

_WIDEST_NAME = 2.1
_MOST_LINES_A_NAME = 8
_DOTS_SHARE = 0.45  # of the room that the columns of text leave; the bars get the rest
_NARROWEST_AXIS = 0.05  # guesses, so that a tiny difference does not look like a large one

_TITLE_STYLE: dict[str, Any] = {"size": TEXT_SIZE + 1, "weight": "bold"}
_SMALL_SIZE = TEXT_SIZE - 1.5
_INK = "#1a1a1a"
_FAINT_INK = "#595959"
_STRIPE = "#f3f3f3"
_GRID = "#d0d0d0"
# The ends are taller than the dot, so that a short interval still shows.
_INTERVAL_STYLE: dict[str, Any] = {"color": _INK, "linewidth": 0.6, "capsize": 3, "capthick": 0.5}

_ON_NO_RANK = "A hollow dot has a score but no rank."


class _Line(NamedTuple):
    """One entrant's place in the figure."""

    row: LeaderboardRow
    cells: dict[str, str]
    name_lines: list[str]
    top: float
    bottom: float

    @property
    def middle(self) -> float:
        """The height at which the entrant's dot and bar are drawn."""
        return (self.top + self.bottom) / 2


def draw(board: Board) -> Sheet:
    """A board as a figure. It looks the same whatever style the user has set for matplotlib."""
    with matplotlib.style.context("default"):
        return _Drawing(board).draw()


class _Drawing:
    """The layout of one board's figure."""

    def __init__(self, board: Board) -> None:
        """Wrap the board's texts, and work out how high the sheet must be."""
        self._board = board
        title = printable(board.headline)
        cells_of_rows = [board.cells(row) for row in board.rows]
        footnote = _footnote(board)
        self._pen = Pen(footnote + "".join(cells["strategy"] for cells in cells_of_rows))
        self._mean_heading = leading_mean(board.headings)

        text_width = WIDTH - 2 * _MARGIN
        self._title_lines = self._pen.wrap(title, text_width, **_TITLE_STYLE)
        self._footnote_lines = self._pen.wrap(footnote, text_width, _SMALL_SIZE)

        self._top = _MARGIN + len(self._title_lines) * _LINE_HEIGHT + _GAP + _HEADINGS_HEIGHT
        self._bottom = self._top
        self._lines = []
        for row, cells in zip(board.rows, cells_of_rows, strict=True):
            self._lines.append(self._next_line(row, cells))
        self._scored = [line for line in self._lines if not line.row["error"]]

        footnote_height = len(self._footnote_lines) * _LINE_HEIGHT
        height = self._bottom + _AXIS_HEIGHT + footnote_height + _MARGIN
        self._sheet = Sheet(figsize=(WIDTH, height))

    def draw(self) -> Sheet:
        """Draw the figure's parts from left to right, and return it."""
        self._write_paragraph(self._title_lines, _MARGIN, **_TITLE_STYLE)
        self._draw_stripes()

        left = _MARGIN + self._column_width("#")
        self._write_column("#", left, align="right")
        left = self._write_names(left + _GAP) + _GAP
        self._write_column(self._mean_heading, left, align="left")
        left += self._column_width(self._mean_heading) + _GAP_BESIDE_PANEL

        right = WIDTH - _MARGIN
        self._write_column("lost", right, align="right")
        right -= self._column_width("lost") + _GAP_BESIDE_PANEL

        if self._scored and self._board.has_games:
            dots_end = left + _DOTS_SHARE * (right - left)
            self._draw_dots(left, dots_end - _GAP_BESIDE_PANEL / 2)
            self._draw_bars(dots_end + _GAP_BESIDE_PANEL, right)
        elif self._scored:
            self._draw_dots(left, right)

        footnote_top = self._bottom + _AXIS_HEIGHT
        self._write_paragraph(
            self._footnote_lines, footnote_top, size=_SMALL_SIZE, color=_FAINT_INK
        )
        return self._sheet

    def _next_line(self, row: LeaderboardRow, cells: dict[str, str]) -> _Line:
        """Make room for an entrant below the others. A long name takes several lines of text."""
        name = cells["strategy"]
        name_lines = self._pen.wrap(name, _WIDEST_NAME)
        if len(name_lines) > _MOST_LINES_A_NAME:  # its end has the options that tell it from others
            half = _MOST_LINES_A_NAME // 2
            name_lines = [*name_lines[:half], "…", *name_lines[1 - half :]]

        top = self._bottom
        self._bottom += len(name_lines) * _LINE_HEIGHT + _ROW_PADDING
        return _Line(row, cells, name_lines, top, self._bottom)

    @property
    def _headings_height(self) -> float:
        """The height at which the columns' headings and the bars' key are written."""
        return self._top - _HEADINGS_HEIGHT / 2

    def _write(self, x: float, y: float, text: str, size: float = TEXT_SIZE, **style: Any) -> None:
        """Write one line of text on the sheet."""
        self._pen.write(self._sheet, x, y, text, fontsize=size, **({"color": _INK} | style))

    def _write_paragraph(self, lines: list[str], top: float, **style: Any) -> None:
        """Write lines below one another, from the left margin."""
        for index, text in enumerate(lines):
            self._write(_MARGIN, top + (index + 0.5) * _LINE_HEIGHT, text, **style)

    def _column_width(self, heading: str) -> float:
        """The width of the table's column with this heading."""
        widths = [self._pen.width(line.cells[heading]) for line in self._lines]
        return max([self._pen.width(heading, weight="bold"), *widths])

    def _write_column(self, heading: str, x: float, align: str) -> None:
        """Write one column of the board's table, with its edge at `x`."""
        self._write(x, self._headings_height, heading, ha=align, weight="bold")
        for line in self._lines:
            self._write(x, line.middle, line.cells[heading], ha=align, **_style_of(line.row))

    def _write_names(self, left: float) -> float:
        """Write the column of names, and return its right edge."""
        self._write(left, self._headings_height, "strategy", weight="bold")
        widths = [self._pen.width("strategy", weight="bold")]
        for line in self._lines:
            first = line.middle - (len(line.name_lines) - 1) * _LINE_HEIGHT / 2
            for index, text in enumerate(line.name_lines):
                self._write(left, first + index * _LINE_HEIGHT, text, **_style_of(line.row))
                widths.append(self._pen.width(text))
        return left + max(widths)

    def _draw_stripes(self) -> None:
        """Shade every other line, to lead the eye from a name to its dot and its bar."""
        for line in self._lines[::2]:
            height = line.bottom - line.top
            self._draw_box(0, line.top, WIDTH, height, facecolor=_STRIPE, linewidth=0, zorder=-1)

    def _draw_box(self, x: float, y: float, width: float, height: float, **style: Any) -> None:
        """Draw a rectangle on the sheet, with its top left corner at `x` and `y`."""
        sheet_height = self._sheet.get_figheight()
        corner = (x / WIDTH, 1 - (y + height) / sheet_height)
        self._sheet.add_artist(Rectangle(corner, width / WIDTH, height / sheet_height, **style))

    def _add_panel(self, left: float, right: float, label: str) -> Axes:
        """Add axes beside all the entrants' lines, with this label below them."""
        panel = add_panel(self._sheet, left, right, self._top, self._bottom)
        panel.set_xlabel(label, fontsize=TEXT_SIZE - 1, labelpad=2)
        return panel

    def _draw_dots(self, left: float, right: float) -> None:
        """Draw each entrant's mean as a dot, with its interval if luck plays a part."""
        panel = self._add_panel(left, right, "guesses a game")
        for line in self._scored:
            mean, half_width = _mean_and_half_width(line.row)
            if half_width:
                panel.errorbar(mean, line.middle, xerr=half_width, **_INTERVAL_STYLE)
            fill = _INK if line.row["rank"] else "white"
            panel.plot(mean, line.middle, "o", markersize=3, color=_INK, markerfacecolor=fill)

        low, high = panel.dataLim.intervalx
        padding = max(0.07 * (high - low), (_NARROWEST_AXIS - (high - low)) / 2)
        panel.set_xlim(low - padding, high + padding)
        ticks_that_fit = max(2, int((right - left) / 0.36))
        panel.xaxis.set_major_locator(MaxNLocator(ticks_that_fit, steps=[1, 2, 5, 10]))
        panel.grid(axis="x", color=_GRID, linewidth=0.5)
        panel.set_axisbelow(True)

    def _draw_bars(self, left: float, right: float) -> None:
        """Draw each entrant's games as a bar, divided by the guesses that they took."""
        panel = self._add_panel(left, right, "share of games")
        panel.set_xlim(0, 100)
        panel.set_xticks([0, 50, 100])
        panel.xaxis.set_major_formatter(PercentFormatter())

        distributions = [line.row["distribution"] or [] for line in self._scored]
        bands = bands_for(distributions)
        # A share is written on its band only if there is room.
        least_written = 100 * 1.1 * self._pen.width("00%", _SMALL_SIZE) / (right - left)
        for line, distribution in zip(self._scored, distributions, strict=True):
            start = 0.0
            for band in bands:
                share = band.share(distribution)
                _draw_band(panel, band, line.middle, start, share, share >= least_written)
                start += share
        self._draw_key(bands, right)

    def _draw_key(self, bands: list[Band], right: float) -> None:
        """Above the bars, draw a box of each band's colour with its label, ending at `right`."""
        y = self._headings_height
        top = y - _BAR_HEIGHT / 2
        *wins, losses = bands

        x = right - self._pen.width(losses.label, _SMALL_SIZE)
        self._write(x, y, losses.label, _SMALL_SIZE)  # it could not be read on the hatching
        x -= _BAR_HEIGHT + _GAP / 4
        self._draw_box(x, top, _BAR_HEIGHT, _BAR_HEIGHT, **_style_of_band(losses))
        x -= _GAP / 2

        for band in reversed(wins):
            width = max(_BAR_HEIGHT, self._pen.width(band.label, _SMALL_SIZE) + _GAP / 2)
            x -= width
            self._draw_box(x, top, width, _BAR_HEIGHT, **_style_of_band(band))
            self._write(
                x + width / 2, y, band.label, _SMALL_SIZE, ha="center", color=band.text_colour
            )
        if wins:
            self._write(x - _GAP / 3, y, "won in", _SMALL_SIZE, ha="right")


def _draw_band(
    panel: Axes, band: Band, y: float, start: float, share: float, is_written: bool
) -> None:
    """Draw one band of an entrant's bar, from the percentage `start`. An empty one is left out."""
    if not share:
        return
    corner = (start, y - _BAR_HEIGHT / 2)
    panel.add_artist(Rectangle(corner, share, _BAR_HEIGHT, clip_on=False, **_style_of_band(band)))
    if is_written:
        panel.text(
            start + share / 2,
            y,
            f"{share:.0f}%",
            fontsize=_SMALL_SIZE,
            color=band.text_colour,
            horizontalalignment="center",
            verticalalignment="center_baseline",
            bbox={"facecolor": "white", "linewidth": 0, "pad": 0.5} if band.hatch else None,
        )


def _style_of_band(band: Band) -> dict[str, Any]:
    """matplotlib's keywords for a band's box. Its outline keeps it apart from a similar shade."""
    return {"facecolor": band.colour, "hatch": band.hatch, "edgecolor": _INK, "linewidth": 0.3}


def _style_of(row: LeaderboardRow) -> dict[str, Any]:
    """matplotlib's keywords for a row's texts, which are faint if it has no score."""
    return {"color": _FAINT_INK} if row["error"] else {}


def _mean_and_half_width(row: LeaderboardRow) -> tuple[float, float | None]:
    """The mean that the board shows first for a row that has a score, and its 95% interval."""
    if row["expected"] is not None:
        return row["expected"], row["expected_ci95"]
    assert row["mean"] is not None
    return row["mean"], combined_half_width(row["ci95"], row["sample_ci95"], row["consistent"])


def _footnote(board: Board) -> str:
    """All that a reader must know to read the figure, as one paragraph."""
    footnotes = board.footnotes_on_columns(["lost"])
    if any(not row["error"] and not row["rank"] for row in board.rows):
        footnotes.append(_ON_NO_RANK)

    scored = [row for row in board.rows if not row["error"]]
    if forfeiting := [row for row in scored if row["forfeits"]]:
        counts = [f"{board.cells(row)['forfeits']} by {row['strategy']}" for row in forfeiting]
        footnotes.append(f"Lost includes games forfeited by a fault: {', '.join(counts)}.")
    if board.has_games:
        for row in scored:
            remarks = remarks_on_opening(board.entrants[row["strategy"]], board.rules)
            footnotes += [remark.text for remark in remarks]
    return printable(" ".join(footnotes))
