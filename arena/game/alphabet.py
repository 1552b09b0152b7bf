"""How a list's letters are shown and typed: one rule for the terminal and for both pages."""

import string
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from arena.game.rules import Rules
from arena.lists.spelling import FINAL_FORMS

_TURKISH_FACES = {"i": "İ", "ı": "I"}
# What else a keyboard may give for a letter: a capital that is not its face, or its final form.
_OTHER_FORMS = {"İ": "i", "ẞ": "ß"} | FINAL_FORMS
_RIGHT_TO_LEFT = ("R", "AL")


@dataclass(frozen=True)
class Alphabet:
    """The letters of a word list."""

    faces: dict[str, str]
    """What each letter's tile shows. No two letters have the same face."""
    typed: dict[str, str]
    """The letter that each character stands for when a person types it."""
    direction: str
    """As HTML names it: "rtl" if a word's first letter is on the right, and else "ltr"."""

    def face(self, letter: str) -> str:
        return self.faces.get(letter, letter)


@lru_cache(maxsize=1)
def alphabet_of(rules: Rules) -> Alphabet:
    listed = set("".join(rules.guesses))
    # A person may type Latin letters that no word has.
    faces = {letter: _capital(letter) for letter in sorted(listed.union(string.ascii_lowercase))}
    if "ı" in listed:
        faces |= _TURKISH_FACES
    typed = {form: letter for form, letter in _OTHER_FORMS.items() if letter in faces}
    typed |= {face: letter for letter, face in faces.items()}
    typed |= {letter: letter for letter in faces}
    directions = [unicodedata.bidirectional(letter) for letter in listed]
    is_right_to_left = sum(map(directions.count, _RIGHT_TO_LEFT)) > directions.count("L")
    return Alphabet(faces, typed, "rtl" if is_right_to_left else "ltr")


def _capital(letter: str) -> str:
    # The capital of ß is two letters, and that of ς is another letter's.
    capital = letter.title()  # unlike upper(), this leaves Georgian as it is written
    return capital if len(capital) == 1 and capital.lower() == letter else letter
