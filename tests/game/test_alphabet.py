"""How the letters of different scripts are shown on tiles, and typed."""

import re

import pytest

import arena
from arena.game.alphabet import alphabet_of
from arena.report.text_layout import tile_row


@pytest.mark.parametrize(
    ("word", "faces", "typed", "direction"),
    [
        ("idea", "IDEA", "İDEa", "ltr"),
        ("ılık", "ILIK", "ILıK", "ltr"),
        ("kıyi", "KIYİ", "KIYİ", "ltr"),
        ("süß", "SÜß", "SÜẞ", "ltr"),
        ("σοφία", "ΣΟΦΊΑ", "ςΟΦΊΑ", "ltr"),
        ("ენა", "ენა", "ენა", "ltr"),
        ("1+2", "1+2", "1+2", "ltr"),
        ("מלכה", "מלכה", "םלךה", "rtl"),
        ("كتاب", "كتاب", "كتاب", "rtl"),
    ],
)
def test_each_letter_has_its_own_face_and_can_be_typed(word, faces, typed, direction):
    rules = arena.start(answers=[word]).rules
    alphabet = alphabet_of(rules)
    assert "".join(map(alphabet.face, word)) == faces
    assert "".join(alphabet.typed[char] for char in typed) == word
    assert alphabet.direction == direction

    in_terminal = tile_row(word, "G" * len(word), rules, colour=True)
    # A tile is a letter between spaces, with a colour's escape code on each side.
    shown = re.findall(r"m (\S) \x1b", in_terminal)
    assert "".join(shown) == faces
