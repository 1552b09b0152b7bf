"""The one reader for answers, guesses and secrets."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from arena import limits
from arena.errors import InputError
from arena.files import decode, read_bytes
from arena.lists.columns import pick_cells
from arena.lists.rows import read_table
from arena.lists.shipped import Words
from arena.lists.spelling import FINAL_FORMS, final_forms_in, has_joined_tiles, respell
from arena.options import WordSource
from arena.wording import counted, option

log = logging.getLogger(__name__)

_WORDLE_LENGTH = 5
_LENGTHS_SHOWN = 12
_NOT_ONE_WORD = re.compile(r"[\s,\x00-\x1f\ud800-\udfff]")
_PUNCTUATED = re.compile(r"[^\W\d]['’.-]")


@dataclass(frozen=True)
class Reader:
    """Reads word lists, with the options that settle an ambiguous file."""

    length: int | None = None
    column: str | None = None
    encoding: str | None = None

    def read(self, source: WordSource, role: str) -> Words:
        """The distinct words of a file or a collection, sorted. It logs what it skipped."""
        if isinstance(source, str | os.PathLike):
            return self.read_data(read_bytes(Path(source)), Path(source))
        cells = [str(word).strip() for word in source]
        try:
            words = self._sift(cells, Counter())
        except InputError as error:
            raise InputError(f"The list of {role} {error}") from None
        for note in _folding_notes(cells):
            log.info(note)
        return words

    def read_data(self, data: bytes, path: Path) -> Words:
        try:
            text = decode(data, self.encoding, has_option=True)
            table = read_table(text, path.suffix.lower())
            cells, notes = pick_cells(table, self.column)
            words = self._sift(cells, table.skipped)
        except InputError as error:
            raise InputError(f"{path} {error}") from None
        notes += _folding_notes(cells)
        if reasons := [f"{why} ({count:,})" for why, count in table.skipped.items() if count]:
            notes.append(f"Skipped: {', '.join(reasons)}.")
        summary = f"Read {counted(len(words), 'word')} from {path}."
        log.info(" ".join([summary, *notes]))
        return words

    def _sift(self, cells: list[str], skipped: Counter[str]) -> Words:
        def without(words: list[str], unwanted: list[str], why: str) -> list[str]:
            skipped[why] += len(unwanted)
            gone = set(unwanted)
            return [word for word in words if word not in gone]

        phrases = [cell for cell in cells if not cell or _NOT_ONE_WORD.search(cell)]
        if 2 * len(phrases) > len(cells):
            raise InputError(f'holds "{phrases[0][:40]}", which is not a word. Put one on a line.')
        if phrases:
            cells = without(cells, phrases, f'not one word, as "{phrases[0][:40]}"')
        words = respell(cells)
        if not words:
            raise InputError("holds no words. Put one word on each line.")
        if joined := next(filter(has_joined_tiles, words), None):
            raise InputError(
                f'holds "{joined[:40]}", in which one tile takes several code points. '
                "Write each such tile as one character of your choice."
            )
        if self.length is not None:
            self._require_length(words)
            words = without(words, [w for w in words if len(w) != self.length], "another length")
            if any(map(str.isalpha, words)):  # a dictionary's "it's" and "x-ray"
                words = without(words, list(filter(_PUNCTUATED.search, words)), "punctuation")
        distinct = tuple(sorted(set(words)))
        skipped["repeat"] += len(words) - len(distinct)
        _require_playable(distinct)
        return distinct

    def _require_length(self, words: list[str]) -> None:
        if not any(len(word) == self.length for word in words):
            raise InputError(
                f"has no word of {self.length} letters, only of {_lengths(words)}. "
                f"Change {option('length')}."
            )


def _folding_notes(cells: list[str]) -> list[str]:
    pairs = ", ".join(f"{form} into {FINAL_FORMS[form]}" for form in final_forms_in(cells))
    return [f"Final forms are folded into their letters: {pairs}."] if pairs else []


def _require_playable(words: Words) -> None:
    lengths = Counter(map(len, words))
    usual, count = lengths.most_common(1)[0]
    if len(lengths) > 1:
        is_dictionary = 2 * count <= len(words)  # rather than one list with a few strays
        wanted = _WORDLE_LENGTH if is_dictionary and lengths[_WORDLE_LENGTH] else usual
        odd = next(word for word in words if len(word) != wanted)
        raise InputError(
            f"mixes word lengths: {_lengths(words)}. "
            f"Use {option('length', wanted)} to keep that length "
            f'and leave out the likes of "{odd[:40]}".'
        )
    if usual > limits.LETTERS:
        raise InputError(
            f"has words of {usual:,} letters, over the limit of {limits.LETTERS}. "
            "Put one word on each line."
        )
    if len(words) > limits.WORDS:
        raise InputError(
            f"has {len(words):,} words, over the limit of {limits.WORDS:,}. Use a shorter list."
        )


def _lengths(words: Iterable[str]) -> str:
    lengths = Counter(map(len, words))
    shown = sorted(lengths.most_common(_LENGTHS_SHOWN))
    listing = ", ".join(f"{length} ({counted(count, 'word')})" for length, count in shown)
    return listing + " and rarer ones" * (len(lengths) > len(shown))
