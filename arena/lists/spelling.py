"""One spelling for each word: lower case, no final forms, and one code point for each tile."""

import re
import unicodedata
from collections.abc import Container, Sequence

FINAL_FORMS = dict(zip("ςךםןףץ", "σכמנפצ", strict=True))
"""How Greek and Hebrew write some letters at the end of a word, each with its usual form."""
_FOLD_FINAL_FORMS = str.maketrans(FINAL_FORMS)
_FINAL_FORM_OF = {usual: final for final, usual in FINAL_FORMS.items()}

# In Turkish, I is the capital of the dotless ı, and İ that of i.
_LOWER_TURKISH_CAPITALS = str.maketrans("Iİ", "ıi")
# A run of any characters but jamo, the letters such as ᄒ that make up Korean syllables.
_ALL_BUT_JAMO = re.compile("[^\u1100-\u11ff\ua960-\ua97f\ud7b0-\ud7ff]+")
_ZERO_WIDTH_JOINERS = "\u200c\u200d"  # the non-joiner and the joiner


def normalise_words(words: Sequence[str]) -> list[str]:
    """The words of one list as arena spells them: in lower case, and with accents composed.

    A Greek or Hebrew final form, such as ς, becomes the usual letter. Pass a whole list at once,
    since any one word can show that it must be lower-cased as Turkish.
    """
    return [
        word if word.isascii() else word.translate(_FOLD_FINAL_FORMS) for word in _lower_case(words)
    ]


def final_forms_in(words: Sequence[str]) -> list[str]:
    """The Greek and Hebrew final forms, such as ς, that normalising these words would replace."""
    text = " ".join(words).lower()
    return [form for form in FINAL_FORMS if form in text]


def as_written(word: str) -> str:
    """A normalised word as its language writes it in a sentence: "λογοσ" gives "λογος"."""
    last_letter = word[-1:]
    return word[:-1] + _FINAL_FORM_OF.get(last_letter, last_letter)


def spell_as_listed(word: str, listed: Container[str]) -> str:
    """The word among `listed` that `word` stands for, though it may be in another case or form.

    So "CRANE" gives "crane". A word that stands for none of them is just normalised.
    """
    if word in listed:
        return word

    # Turkish lower case, in which I becomes ı, is tried first: "SINIR" means "sınır", even if the
    # list has "sinir" too.
    turkish = _compose_accents(word).translate(_LOWER_TURKISH_CAPITALS).lower()
    if turkish in listed:
        return turkish

    # Greek and Hebrew write some letters differently at a word's end, such as ς for σ. Lists now
    # have only the usual letters, but those in a result from release 0.1 kept these final forms.
    [lower_case] = _lower_case([word])
    if lower_case in listed:
        return lower_case
    return lower_case.translate(_FOLD_FINAL_FORMS)


def has_tile_of_several_code_points(word: str) -> bool:
    """Whether a word has a combining mark or a joiner, which is no letter by itself, as in Tamil.

    arena gives each code point a tile of its own, so it cannot play such a word.
    """
    if word.isascii():
        return False
    return any(
        unicodedata.category(char).startswith("M") or char in _ZERO_WIDTH_JOINERS for char in word
    )


def _lower_case(words: Sequence[str]) -> list[str]:
    """The words of one list in lower case, with each letter and its accents as one code point.

    If any word has ı or İ, the list is Turkish, in which I becomes the dotless ı.
    """
    composed = [_compose_accents(word) for word in words]
    is_turkish = any("ı" in word or "İ" in word for word in composed)
    if is_turkish:
        composed = [word.translate(_LOWER_TURKISH_CAPITALS) for word in composed]
    # A small letter may compose with an accent that its capital could not.
    return [_compose_accents(word.lower()) for word in composed]


def _compose_accents(word: str) -> str:
    """The word with each letter and its accents as one code point, where Unicode has one (NFC).

    Jamo are left alone: Korean games play them as tiles, and NFC would join them into syllables.
    """
    if word.isascii():
        return word
    return _ALL_BUT_JAMO.sub(lambda run: unicodedata.normalize("NFC", run[0]), word)
