"""One spelling for each word: lower case, no final forms, and one code point for each tile."""

import re
import unicodedata
from collections.abc import Container, Sequence

# Korean games play jamo, which composing would join into syllables.
_ALL_BUT_JAMO = re.compile("[^\u1100-\u11ff\ua960-\ua97f\ud7b0-\ud7ff]+")
_TURKISH_CAPITALS = str.maketrans("Iİ", "ıi")
_JOINERS = "\u200c\u200d"

FINAL_FORMS = dict(zip("ςךםןףץ", "σכמנפצ", strict=True))
"""Greek and Hebrew write these letters in another way at the end of a word."""
_FOLD = str.maketrans(FINAL_FORMS)


def respell(words: Sequence[str]) -> list[str]:
    """The words of one list as arena spells them."""
    return [word if word.isascii() else word.translate(_FOLD) for word in _lower_case(words)]


def final_forms_in(words: Sequence[str]) -> list[str]:
    """The final forms that `respell` replaces in these words."""
    text = " ".join(words).lower()
    return [form for form in FINAL_FORMS if form in text]


def as_listed(word: str, listed: Container[str]) -> str:
    """The listed word that `word` stands for in another case or form; else its lower case."""
    if word in listed:
        return word
    [plain] = _lower_case([word])
    folded = plain.translate(_FOLD)
    turkish = _compose(word).translate(_TURKISH_CAPITALS).lower()
    # Turkish comes first, as a list with sınır may have sinir too.
    # The lists of a result from release 0.1 still have their final forms.
    return next((each for each in (turkish, plain, folded) if each in listed), folded)


def has_joined_tiles(word: str) -> bool:
    """Whether some tile of this word takes several code points."""
    return not word.isascii() and any(
        unicodedata.category(char).startswith("M") or char in _JOINERS for char in word
    )


def _lower_case(words: Sequence[str]) -> list[str]:
    """Dotted and dotless i mark a list as Turkish."""
    composed = [_compose(word) for word in words]
    if any("ı" in word or "İ" in word for word in composed):
        composed = [word.translate(_TURKISH_CAPITALS) for word in composed]
    return [_compose(word.lower()) for word in composed]


def _compose(word: str) -> str:
    if word.isascii():
        return word
    return _ALL_BUT_JAMO.sub(lambda run: unicodedata.normalize("NFC", run[0]), word)
