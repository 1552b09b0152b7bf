"""A game in words, for a language model: what it is told, and the guess in its reply."""

import re
from functools import lru_cache

from arena.game.feedback import GREEN, GREY, YELLOW
from arena.game.rules import Rules, allowed
from arena.game.turn import Turn
from arena.lists.spelling import as_listed

# It has no example, because small models copy one.
_FORM = "Reply with that word alone, or end with it in <guess></guess> tags."
_COLOURS = {GREEN: "green", YELLOW: "yellow", GREY: "grey"}

_THOUGHT = re.compile(r"<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)", re.DOTALL | re.IGNORECASE)
_END_OF_THOUGHT = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_TAGGED = re.compile(r"<guess>((?:(?!<guess>).)*?)</guess>", re.DOTALL | re.IGNORECASE)
_LAST_LINE = re.compile(r"\[[^\]]+\]|(?:(?:my|final|next) )*guess[*_ ]*:(.+)", re.IGNORECASE)
_DECORATION = " \t\r\n\"'`*_.!"


def prompt(turn: Turn, *, form: str = _FORM) -> str:
    """The message that `model` sends at this turn. `form` says how to reply."""
    question = f"What is your guess? {form}".strip()
    if turn.refused:
        return f"Refused: {turn.refused[-1][1]} That did not use up a guess. {question}"
    if not turn.history:
        return "\n\n".join([*_rules_in_words(turn.rules), question])
    played, feedback = turn.history[-1]
    tiles = ", ".join(f"{letter} {_COLOURS[c]}" for letter, c in zip(played, feedback, strict=True))
    if turn.solved or not turn.guesses_left:
        return f"{played}: {feedback} ({tiles}). You have {'won' if turn.solved else 'lost'}."
    return f"{played}: {feedback} ({tiles}). Guesses left: {turn.guesses_left}. {question}"


def read_guess(
    text: str | None, *, pattern: str | None = None, rules: Rules | None = None
) -> str | None:
    """The guess that `model` reads in this reply, in lower case, or None. Reasoning is left out.

    `pattern` is a regular expression whose group is the guess. With `rules`, a word in capitals is
    spelt as their list has it, which matters in Turkish.
    """
    # A chat template may have opened the thought, so that the reply only closes it.
    answer = _END_OF_THOUGHT.split(_THOUGHT.sub("\n", text or ""))[-1].strip()
    if matches := list(re.finditer(pattern, answer, re.M) if pattern else _TAGGED.finditer(answer)):
        word = _bare(matches[-1][matches[-1].lastindex or 0])
    else:
        word = "" if pattern else _untagged(answer)
    return as_listed(word, allowed(rules) if rules else (word.lower(),)) if word else None


def _untagged(answer: str) -> str:
    """The one word of a reply, or of its last line if that is `[word]` or `guess: word`."""
    last = answer.strip(_DECORATION).rpartition("\n")[2].strip(_DECORATION)
    line = _LAST_LINE.fullmatch(last)
    word = _bare(line[1] or line[0] if line else answer)
    return "" if re.search(r"\s|</?guess", word, re.IGNORECASE) else word


def _bare(word: str) -> str:
    return word.strip(f"{_DECORATION}[]")


@lru_cache(maxsize=8)
def _rules_in_words(rules: Rules) -> tuple[str, ...]:
    letters = "".join(sorted(set("".join(rules.guesses))))
    told = [
        f"Let's play Wordle. Find my secret word of {rules.length} letters in at most "
        f"{rules.max_guesses} guesses. Each guess must be an allowed word of that length.",
        "After each guess I give every letter a colour: G (green) if it is in the right place, "
        "Y (yellow) if the word has it elsewhere, B (grey) if not. A letter is coloured only as "
        "often as the word has it.",
    ]
    if not (letters.isascii() and letters.isalpha()):
        told.append(f"The words are made of these characters: {letters[:200]}")
    if rules.strict:
        told.append(
            "This is strict mode: every guess must fit all the clues so far, so that it could be "
            "the secret. Keep the green letters in their places, move the yellow ones elsewhere, "
            "and use a grey letter only as often as it was green or yellow in that guess."
        )
    elif rules.hard:
        told.append(
            "This is hard mode: every guess must keep the green letters in their places, and use "
            "all the yellow ones."
        )
    return tuple(told)
