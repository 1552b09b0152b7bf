"""The blank figure on which a board is drawn. Places on it are in inches from its top left."""

import io
import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.textpath import text_to_path

log = logging.getLogger(__name__)

WIDTH = 7.0  # the text of a paper in two columns is this wide, so the figure need not be scaled
TEXT_SIZE = 8.0  # points

_POINTS_PER_INCH = 72
_FONT = "DejaVu Sans"  # it comes with matplotlib
_ORDINARY_WEIGHT = 400
_SLACK = 1.04  # letters that are fitted to a screen's pixels can be a little wider
_PRINT_DPI = 300
_SCREEN_DPI = 130

_SAVING_SETTINGS: dict[Any, Any] = {
    "pdf.fonttype": 42,  # TrueType, as many publishers refuse matplotlib's usual Type 3
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "arena",  # so that one board always gives the same file
}
_WITHOUT_DATE = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}

# The empty place after a space, or after a path's or an option's punctuation.
_LINE_BREAK_POINT = re.compile(r"(?<=[ /:,_-])(?![ :])")


class Sheet(Figure):
    """A figure that is saved fit for print whatever matplotlib's settings are."""

    def savefig(self, fname: Any, **settings: Any) -> None:
        """Save the figure as any other, but by default with no date in it, and at 300 dpi."""
        suffix = Path(fname).suffix if isinstance(fname, str | Path) else ""
        file_format = settings.get("format") or suffix.lower().removeprefix(".")
        settings.setdefault("dpi", _PRINT_DPI)
        settings.setdefault("metadata", _WITHOUT_DATE.get(file_format))
        with matplotlib.rc_context(_SAVING_SETTINGS), _ignoring_missing_letters():
            super().savefig(fname, **settings)

    def _repr_png_(self) -> bytes:
        """The figure for a notebook, which would otherwise show one only after pyplot is used."""
        buffer = io.BytesIO()
        self.savefig(buffer, format="png", dpi=_SCREEN_DPI)
        return buffer.getvalue()


class Pen:
    """Measures, wraps and writes text, which may be a user's, and is never read as mathematics."""

    def __init__(self, all_text: str) -> None:
        """Make a pen whose fonts have the letters of `all_text`, if installed ones do."""
        self._fallback_fonts = _fallback_fonts_for(all_text)

    def width(self, text: str, size: float = TEXT_SIZE, weight: str = "normal") -> float:
        """How many inches one line of text takes."""
        font = FontProperties(family=self._fonts(weight), size=size, weight=weight)
        with _ignoring_missing_letters():
            points, _, _ = text_to_path.get_text_width_height_descent(text, font, ismath=False)
        return _SLACK * points / _POINTS_PER_INCH

    def wrap(
        self, text: str, inches: float, size: float = TEXT_SIZE, weight: str = "normal"
    ) -> list[str]:
        """Break a text into lines of at most so many inches, if need be inside a word."""
        lines = [""]
        for word in _LINE_BREAK_POINT.split(text):
            fits_on_a_line = self.width(word, size, weight) <= inches
            for piece in [word] if fits_on_a_line else word:
                if lines[-1] and self.width((lines[-1] + piece).rstrip(), size, weight) > inches:
                    lines.append("")
                lines[-1] += piece
        return [line.rstrip() for line in lines]

    def write(self, sheet: Sheet, x: float, y: float, text: str, **style: Any) -> None:
        """Write one line, centred on the height `y`. `style` has matplotlib's keywords for text."""
        sheet.text(
            x / sheet.get_figwidth(),
            1 - y / sheet.get_figheight(),
            text,
            fontfamily=self._fonts(style.get("weight", "normal")),
            parse_math=False,
            verticalalignment="center_baseline",
            **style,
        )

    def _fonts(self, weight: str) -> list[str]:
        """The fonts to take each letter from, in order. The last is for a viewer of SVG."""
        # Only arena's own words are bold, and another font may have no such weight.
        fallbacks = self._fallback_fonts if weight == "normal" else []
        return [_FONT, *fallbacks, "sans-serif"]


def add_panel(sheet: Sheet, left: float, right: float, top: float, bottom: float) -> Axes:
    """Add axes between these edges. Their heights are those of the sheet: inches from its top."""
    width = sheet.get_figwidth()
    height = sheet.get_figheight()
    box = (left / width, 1 - bottom / height, (right - left) / width, (bottom - top) / height)
    panel = sheet.add_axes(box, facecolor="none")
    panel.set_ylim(bottom, top)
    panel.set_yticks([])
    panel.spines[["left", "right", "top"]].set_visible(False)
    panel.spines["bottom"].set_linewidth(0.6)
    panel.tick_params(labelsize=TEXT_SIZE - 1, length=2.5, width=0.6, pad=2)
    return panel


def _fallback_fonts_for(text: str) -> list[str]:
    """The installed fonts that have the letters of `text` which the usual font lacks."""
    fonts = []
    missing = set(text) - _letters_in(findfont(FontProperties(family=[_FONT])))
    for name, file in sorted(_installed_fonts().items()):
        if not missing:
            break
        if found := missing & _letters_in(file):
            fonts.append(name)
            missing -= found

    if missing:
        log.warning(
            f"No installed font has {' '.join(sorted(missing)[:8])}, so a PNG or PDF shows boxes "
            "there. Save the figure as SVG, whose viewer picks the fonts. Or install such a font, "
            f"and delete matplotlib's list of fonts in {matplotlib.get_cachedir()}."
        )
    return fonts


def _installed_fonts() -> dict[str, str]:
    """The file of each installed font that is neither bold nor italic, by the font's name."""
    return {
        font.name: font.fname
        for font in fontManager.ttflist
        if font.weight == _ORDINARY_WEIGHT
        and font.style == "normal"
        and "Last Resort" not in font.name  # it claims every letter, but has only boxes
    }


def _letters_in(font_file: str) -> set[str]:
    """The characters that a font can show. One that cannot be opened has none."""
    with suppress(OSError, RuntimeError):
        return set(map(chr, get_font(font_file).get_charmap()))
    return set()


@contextmanager
def _ignoring_missing_letters() -> Iterator[None]:
    """Keep matplotlib from warning of each letter that no font has. `Pen` has said so once."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing", UserWarning)
        yield
