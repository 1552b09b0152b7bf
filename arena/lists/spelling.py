"""One spelling for each word: lower case, one code point a tile."""

import re
import unicodedata
from collections.abc import Container, Sequence

# Korean games play jamo, which composing would join into syllables.
_ALL_BUT_JAMO = re.compile("[^\u1100-\u11ff\ua960-\ua97f\ud7b0-\ud7ff]+")
_TURKISH_CAPITALS = str.maketrans("Iİ", "ıi")
_JOINERS = "\u200c\u200d"


def respell(words: Sequence[str]) -> list[str]:
    """The words of one list as arena spells them. Dotted and dotless i mark it as Turkish."""
    composed = [_compose(word) for word in words]
    if any("ı" in word or "İ" in word for word in composed):
        composed = [word.translate(_TURKISH_CAPITALS) for word in composed]
    return [_compose(word.lower()) for word in composed]


def as_listed(word: str, listed: Container[str]) -> str:
    """The listed word that `word` stands for in another case or form; else its lower case."""
    if word in listed:
        return word
    plain = respell([word])[0]
    turkish = _compose(word).translate(_TURKISH_CAPITALS).lower()
    return turkish if plain not in listed and turkish in listed else plain


def has_joined_tiles(word: str) -> bool:
    """Whether some tile of this word takes several code points."""
    return not word.isascii() and any(
        unicodedata.category(char).startswith("M") or char in _JOINERS for char in word
    )


def _compose(word: str) -> str:
    if word.isascii():
        return word
    return _ALL_BUT_JAMO.sub(lambda run: unicodedata.normalize("NFC", run[0]), word)
