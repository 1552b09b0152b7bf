"""Playing with a language model: the prompt for each turn, and finding the guess in a reply."""

import re
from functools import lru_cache

from arena.game.feedback import GREEN, GREY, YELLOW
from arena.game.rules import Rules, allowed_words
from arena.game.turn import Turn
from arena.lists.spelling import spell_as_listed

# This instruction gives no example, because small models copy one.
_FORM = "Reply with that word alone, or end with it in <guess></guess> tags."
_COLOUR_NAMES = {GREEN: "green", YELLOW: "yellow", GREY: "grey"}
_MOST_LETTERS_LISTED = 200

# A model's reasoning, as in "<think>crane or slate?</think>". The reply may end inside it.
_REASONING = re.compile(r"<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)", re.DOTALL | re.IGNORECASE)
# The closing tag alone: "</think>" or "</thinking>".
_END_OF_REASONING = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
# "<guess>crane</guess>". After several opening tags, the match starts at the last of them.
_TAGGED_GUESS = re.compile(r"<guess>((?:(?!<guess>).)*?)</guess>", re.DOTALL | re.IGNORECASE)
# A line such as "[crane]" or "My final guess: crane". The group is what follows the colon.
_GUESS_LINE = re.compile(r"\[[^\]]+\]|(?:(?:my|final|next) )*guess[*_ ]*:(.+)", re.IGNORECASE)
# What shows that a text is no single word: white space, or part of a <guess> tag.
_NOT_ONE_WORD = re.compile(r"\s|</?guess", re.IGNORECASE)
# The quotes, Markdown and punctuation that models put around a word.
_DECORATION = " \t\r\n\"'`*_.!"


def prompt(turn: Turn, *, form: str = _FORM) -> str:
    """The message that tells a language model about this turn, as the `model` strategy sends it.

    It has only what is new in the conversation: the rules at first, and then the latest feedback or
    why a guess was refused. `form` is the sentence that tells the model how to lay out its reply.
    """
    question = f"What is your guess? {form}".strip()
    if turn.refused:
        _, reason = turn.refused[-1]
        return f"Refused: {reason} That did not use up a guess. {question}"
    if not turn.history:
        return "\n\n".join([*_rules_in_words(turn.rules), question])

    guess, feedback = turn.history[-1]
    tiles = ", ".join(
        f"{letter} {_COLOUR_NAMES[colour]}" for letter, colour in zip(guess, feedback, strict=True)
    )
    clue = f"{guess}: {feedback} ({tiles})."
    if turn.solved:
        return f"{clue} You have won."
    if not turn.guesses_left:
        return f"{clue} You have lost."
    return f"{clue} Guesses left: {turn.guesses_left}. {question}"


def read_guess(
    text: str | None, *, pattern: str | None = None, rules: Rules | None = None
) -> str | None:
    """The guess in a language model's reply, in lower case, or None. Reasoning is left out.

    `pattern` is a regular expression whose group is the guess. With `rules`, a word in capitals is
    spelt as their list has it, which matters in Turkish.
    """
    reply = _without_reasoning(text or "")

    matches = list(re.finditer(pattern, reply, re.M) if pattern else _TAGGED_GUESS.finditer(reply))
    if matches:
        last_match = matches[-1]
        group = last_match.lastindex or 0  # a pattern with no group matches the guess itself
        word = _undecorated(last_match[group])
    elif pattern:
        return None
    else:
        word = _untagged_guess(reply)

    if not word:
        return None
    # Without rules, the word in plain lower case stands in for the list.
    listed = allowed_words(rules) if rules else (word.lower(),)
    return spell_as_listed(word, listed)


def _without_reasoning(reply: str) -> str:
    """A model's reply, less the reasoning in its <think> tags, where a word is not yet a guess."""
    reply = _REASONING.sub("\n", reply)
    # A chat template may have opened the reasoning, so that the reply only closes it.
    return _END_OF_REASONING.split(reply)[-1].strip()


def _untagged_guess(reply: str) -> str:
    """The guess in a reply that has no <guess> tags, or "" if there is none.

    The reply must be one word, or end in a line such as "[crane]" or "guess: crane".
    """
    last_line = reply.strip(_DECORATION).rpartition("\n")[2].strip(_DECORATION)
    if guess_line := _GUESS_LINE.fullmatch(last_line):
        after_colon = guess_line[1]  # None for a line such as "[crane]"
        word = _undecorated(after_colon or last_line)
    else:
        word = _undecorated(reply)
    return "" if _NOT_ONE_WORD.search(word) else word


def _undecorated(word: str) -> str:
    """A word without the quotes, brackets, Markdown and punctuation around it."""
    return word.strip(f"{_DECORATION}[]")


@lru_cache(maxsize=8)
def _rules_in_words(rules: Rules) -> tuple[str, ...]:
    """The paragraphs that explain the game to a language model, before its first guess."""
    paragraphs = [
        f"Let's play Wordle. Find my secret word of {rules.length} letters in at most "
        f"{rules.max_guesses} guesses. Each guess must be an allowed word of that length.",
        "After each guess I give every letter a colour: G (green) if it is in the right place, "
        "Y (yellow) if the word has it elsewhere, B (grey) if not. A letter is coloured only as "
        "often as the word has it.",
    ]

    letters = "".join(sorted(set("".join(rules.guesses))))
    # Any alphabet but a to z has to be spelt out.
    if not (letters.isascii() and letters.isalpha()):
        paragraphs.append(
            f"The words are made of these characters: {letters[:_MOST_LETTERS_LISTED]}"
        )

    if rules.strict:
        paragraphs.append(
            "This is strict mode: every guess must fit all the clues so far, so that it could be "
            "the secret. Keep the green letters in their places, move the yellow ones elsewhere, "
            "and use a grey letter only as often as it was green or yellow in that guess."
        )
    elif rules.hard:
        paragraphs.append(
            "This is hard mode: every guess must keep the green letters in their places, and use "
            "all the yellow ones."
        )
    return tuple(paragraphs)
