"""Reading a user's list of answers, guesses or secrets, and checking that it can be played."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from arena import limits
from arena.errors import InputError
from arena.files import decode_text, read_bytes
from arena.lists.columns import pick_word_cells
from arena.lists.sheet import read_sheet
from arena.lists.shipped import Words
from arena.lists.spelling import (
    FINAL_FORMS,
    final_forms_in,
    has_tile_of_several_code_points,
    normalise_words,
)
from arena.options import WordSource
from arena.wording import counted, option

log = logging.getLogger(__name__)

_WORDLE_LENGTH = 5
_MOST_LENGTHS_SHOWN = 12
# What no word may hold: white space, as in "ice cream"; a comma, which separates the words in a
# file of games; a control character; or half of a surrogate pair, which UTF-8 cannot store.
_NOT_IN_A_WORD = re.compile(r"[\s,\x00-\x1f\ud800-\udfff]")
# A letter and then punctuation, as in a dictionary's "it's", "etc." and "x-ray".
_PUNCTUATED = re.compile(r"[^\W\d]['’.-]")


@dataclass(frozen=True)
class WordListReader:
    """Reads word lists, with the user's options that settle an ambiguous file."""

    length: int | None = None
    """Keep only the words with this many letters."""
    column: str | None = None
    """Which column of a table holds the words."""
    encoding: str | None = None
    """The file's encoding, if it is not Unicode."""

    def read(self, source: WordSource, role: str) -> Words:
        """The distinct words of a file or a collection, normalised and sorted.

        `role` names a collection in messages: "answers", "guesses" or "secrets".
        """
        if isinstance(source, str | os.PathLike):
            path = Path(source)
            return self.read_data(read_bytes(path), path)

        cells = [str(word).strip() for word in source]
        try:
            words = self._playable_words(cells, skipped=Counter())
        except InputError as error:
            raise InputError(f"The list of {role} {error}") from None
        if note := _final_forms_note(cells):  # says which letters were respelt, such as ς to σ
            log.info(note)
        return words

    def read_data(self, data: bytes, path: Path) -> Words:
        """The distinct words in `data`, the contents of the file at `path`, normalised and sorted.

        The user is told how many words were read, what had to be guessed, and what was skipped.
        """
        notes: list[str] = []
        try:
            # If decoding fails, the message may suggest the option `encoding`.
            text = decode_text(data, self.encoding, has_option=True)
            sheet = read_sheet(text, path.suffix.lower())
            cells = pick_word_cells(sheet, self.column, notes)
            words = self._playable_words(cells, sheet.skipped)
        except InputError as error:
            raise InputError(f"{path} {error}") from None

        if note := _final_forms_note(cells):  # says which letters were respelt, such as ς to σ
            notes.append(note)
        skipped = [f"{reason} ({count:,})" for reason, count in sheet.skipped.items() if count]
        if skipped:
            notes.append(f"Skipped: {', '.join(skipped)}.")
        summary = f"Read {counted(len(words), 'word')} from {path}."
        log.info(" ".join([summary, *notes]))
        return words

    def _playable_words(self, cells: list[str], skipped: Counter[str]) -> Words:
        """Turn cells into a sorted list of distinct words of one length, or raise InputError.

        The cells that are left out are counted in `skipped`, by reason.
        """
        words = normalise_words(_single_words(cells, skipped))
        if not words:
            raise InputError("holds no words. Put one word on each line.")
        for word in words:
            if has_tile_of_several_code_points(word):
                raise InputError(
                    f'holds "{word[:40]}", in which one tile takes several code points. '
                    "Write each such tile as one character of your choice."
                )
        if self.length is not None:
            words = _words_of_length(words, self.length, skipped)

        distinct = tuple(sorted(set(words)))
        skipped["repeat"] += len(words) - len(distinct)
        _require_one_length(distinct)
        _require_within_limits(distinct)
        return distinct


def _single_words(cells: list[str], skipped: Counter[str]) -> list[str]:
    """The cells of a file that are one word each. `skipped` counts the others, for the user.

    If most cells are not, the file is no word list. This then raises an InputError, to whose
    message the caller prefixes the file's name.
    """
    words = []
    others = []
    for cell in cells:
        if cell and not _NOT_IN_A_WORD.search(cell):
            words.append(cell)
        else:
            others.append(cell)

    if others:
        example = others[0][:40]
        if len(others) > len(words):
            raise InputError(f'holds "{example}", which is not a word. Put one on a line.')
        skipped[f'not one word, as "{example}"'] += len(others)
    return words


def _words_of_length(words: list[str], length: int, skipped: Counter[str]) -> list[str]:
    """Pick the words of one length out of a word list. `skipped` counts the others, by reason.

    The likes of "it's" and "x-ray" are left out too, unless no word is of letters alone, as in a
    game of equations.
    """
    right_length = [word for word in words if len(word) == length]
    if not right_length:
        raise InputError(
            f"has no word of {length} letters, only of {_describe_lengths(words)}. "
            f"Change {option('length')}."
        )
    skipped["another length"] += len(words) - len(right_length)

    if not any(word.isalpha() for word in right_length):
        return right_length
    unpunctuated = [word for word in right_length if not _PUNCTUATED.search(word)]
    skipped["punctuation"] += len(right_length) - len(unpunctuated)
    return unpunctuated


def _final_forms_note(cells: list[str]) -> str | None:
    """A sentence that tells the user which letters of a list were respelt; None if none were.

    Those are the forms that Greek and Hebrew use at the end of a word, such as ς for σ.
    """
    changes = [f"{form} into {FINAL_FORMS[form]}" for form in final_forms_in(cells)]
    if not changes:
        return None
    return f"Final forms are folded into their letters: {', '.join(changes)}."


def _require_one_length(words: Words) -> None:
    """Refuse a list whose words differ in length, and suggest which length to keep."""
    lengths = Counter(map(len, words))
    if len(lengths) == 1:
        return

    [(commonest_length, count)] = lengths.most_common(1)
    is_dictionary = count <= len(words) / 2  # rather than one list with a few strays
    suggested = _WORDLE_LENGTH if is_dictionary and _WORDLE_LENGTH in lengths else commonest_length
    stray = next(word for word in words if len(word) != suggested)
    raise InputError(
        f"mixes word lengths: {_describe_lengths(words)}. "
        f"Use {option('length', suggested)} to keep that length "
        f'and leave out the likes of "{stray[:40]}".'
    )


def _require_within_limits(words: Words) -> None:
    """Refuse a list of words of one length if they are longer, or more, than arena can play."""
    length = len(words[0])
    if length > limits.LETTERS:
        raise InputError(
            f"has words of {length:,} letters, over the limit of {limits.LETTERS}. "
            "Put one word on each line."
        )
    if len(words) > limits.WORDS:
        raise InputError(
            f"has {len(words):,} words, over the limit of {limits.WORDS:,}. Use a shorter list."
        )


def _describe_lengths(words: Iterable[str]) -> str:
    """The commonest lengths of these words, for a message: "3 (1 word), 5 (8 words)"."""
    lengths = Counter(map(len, words))
    shown = sorted(lengths.most_common(_MOST_LENGTHS_SHOWN))
    listing = ", ".join(f"{length} ({counted(count, 'word')})" for length, count in shown)
    return f"{listing} and rarer ones" if len(lengths) > len(shown) else listing
