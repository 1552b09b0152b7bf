"""How a word list's letters are shown and typed, in the terminal and on web pages alike."""

import string
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from arena.game.rules import Rules
from arena.lists.spelling import FINAL_FORMS

# Turkish has a dotted and a dotless i, and each keeps that difference as a capital.
_TURKISH_FACES = {"i": "İ", "ı": "I"}
# What else a keyboard may give for a letter: a capital that is not its face, or its final form.
_OTHER_FORMS = {"İ": "i", "ẞ": "ß"} | FINAL_FORMS
# Unicode's bidirectional classes: R is for scripts such as Hebrew, and AL for Arabic letters.
_RIGHT_TO_LEFT = ("R", "AL")
_LEFT_TO_RIGHT = "L"


@dataclass(frozen=True)
class Alphabet:
    """The letters of a word list: how each is shown on a tile, and how a person types it."""

    faces: dict[str, str]
    """What each letter's tile shows, usually its capital. No two letters have the same face."""
    typed: dict[str, str]
    """The letter that each character stands for when a person types it."""
    finals: dict[str, str]
    """How each letter that has a final form, such as the Greek σ, is written at a word's end."""
    direction: str
    """As HTML names it: "rtl" if a word's first letter is on the right, and else "ltr"."""

    def face(self, letter: str) -> str:
        """What a tile shows for this letter. A letter outside the alphabet shows itself."""
        return self.faces.get(letter, letter)


@lru_cache(maxsize=1)
def alphabet_of(rules: Rules) -> Alphabet:
    """How the letters of the allowed words are shown on tiles, typed, and ordered on a line.

    A letter's face is what its tile shows, usually its capital.
    """
    letters = set("".join(rules.guesses))

    # A person may type Latin letters that no word has.
    typeable = sorted(letters.union(string.ascii_lowercase))
    faces = {letter: _capital(letter) for letter in typeable}
    if "ı" in letters:  # a dotless i shows that the words are Turkish
        faces |= _TURKISH_FACES  # i is shown as İ, and ı as I

    # A letter can be typed as itself, as its face, or in another form, such as the Greek final ς.
    typed = {form: letter for form, letter in _OTHER_FORMS.items() if letter in faces}
    typed |= {face: letter for letter, face in faces.items()}
    typed |= {letter: letter for letter in faces}

    finals = {letter: final for final, letter in FINAL_FORMS.items() if letter in letters}
    return Alphabet(faces, typed, finals, _writing_direction(letters))


def _capital(letter: str) -> str:
    """The capital for a letter's tile, or the letter itself if it has no capital of its own."""
    capital = letter.title()  # unlike upper(), this leaves Georgian as it is written
    # The capital of ß is two letters, and that of ς is another letter's.
    if len(capital) == 1 and capital.lower() == letter:
        return capital
    return letter


def _writing_direction(letters: set[str]) -> str:
    """The direction in which most of these letters are written, for HTML: "rtl" or "ltr"."""
    directions = [unicodedata.bidirectional(letter) for letter in letters]
    right_to_left = sum(directions.count(direction) for direction in _RIGHT_TO_LEFT)
    return "rtl" if right_to_left > directions.count(_LEFT_TO_RIGHT) else "ltr"
