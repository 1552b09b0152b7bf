"""Playing with a language model: the prompt for each turn, and finding the guess in a reply."""

import re
from functools import lru_cache
from typing import Literal, TypedDict

from arena.game.feedback import GREEN, GREY, YELLOW, History, is_win
from arena.game.rules import Rules, allowed_words
from arena.game.turn import Turn, require_turn
from arena.lists.spelling import spell_as_listed

# This instruction gives no example, because small models copy one.
_FORM = "Reply with that word alone, or end with it in <guess></guess> tags."
_COLOUR_NAMES = {GREEN: "green", YELLOW: "yellow", GREY: "grey"}
_MOST_LETTERS_LISTED = 200

# The marks that open a model's reasoning, and those that close it.
_OPENING_MARK = r"""
    <think(?:ing)?>
  | \A\s* (?-i:\[THINK\]) (?=.*\w)  # Mistral. Elsewhere, or alone, it is the guess "think"
  | <\|channel>thought         # Gemma
  | <\|channel\|>analysis      # gpt-oss
"""
_CLOSING_MARK = r"""
    </think(?:ing)?>
  | \[/THINK\]
  | <channel\|>
  | <\|channel\|>final.*?<\|message\|>
  | assistantfinal             # gpt-oss, if the server drops its special tokens
"""
_MARK_FLAGS = re.VERBOSE | re.DOTALL | re.IGNORECASE
# Reasoning, as in "<think>crane or slate?</think>". The reply may end inside it.
_REASONING = re.compile(rf"(?:{_OPENING_MARK}) .*? (?:{_CLOSING_MARK} | \Z)", _MARK_FLAGS)
_END_OF_REASONING = re.compile(_CLOSING_MARK, _MARK_FLAGS)
# A token with which a model ends its turn, as "<|return|>" or "<turn|>". Some servers leave it in.
_LAST_TOKEN = re.compile(r"<\|?\w+\|>\Z")
# "<guess>crane</guess>". After several opening tags, the match starts at the last of them.
_TAGGED_GUESS = re.compile(r"<guess>((?:(?!<guess>).)*?)</guess>", re.DOTALL | re.IGNORECASE)
# A line such as "[crane]" or "My final guess: crane". The group is what follows the colon.
_GUESS_LINE = re.compile(r"\[[^\]]+\]|(?:(?:my|final|next) )*guess[*_ ]*:(.+)", re.IGNORECASE)
# "\boxed{crane}" or "\boxed{\text{crane}}", as models that are trained on mathematics answer.
_BOXED_GUESS = re.compile(r"\\boxed\{\s*(?:\\[a-z]+\{)?([^{}]*)\}")
# What shows that a text is no single word: white space, or part of a <guess> tag or a box.
_NOT_ONE_WORD = re.compile(r"\s|</?guess|\\boxed", re.IGNORECASE)
# The quotes, Markdown and punctuation that models put around a word.
_DECORATION = " \t\r\n\"'`*_.!"


class Message(TypedDict):
    """One message of a conversation with a language model."""

    role: Literal["user", "assistant"]
    content: str


def prompt(turn: Turn, *, form: str = _FORM) -> str:
    """The message that tells a language model about this turn, as the `model` strategy sends it.

    It has only what is new in the conversation: the rules at first, and then the latest feedback or
    why a guess was refused. `messages` gives the whole conversation. `form` is the sentence that
    tells the model how to lay out its reply.
    """
    require_turn(turn)
    if turn.refused:
        _, reason = turn.refused[-1]
        return _message_on_refusal(reason, form)
    return _message_after(turn.history, turn.rules, form)


def messages(turn: Turn, *, form: str = _FORM) -> list[Message]:
    """The whole conversation up to this turn, for a data set or for a call that keeps no state.

    The user's messages are those of `prompt`, and the model's are its guesses. Of the refused
    replies, a turn knows only those at its own move.
    """
    require_turn(turn)
    conversation = [Message(role="user", content=_message_after((), turn.rules, form))]
    for number, (guess, _) in enumerate(turn.history, 1):
        clue = _message_after(turn.history[:number], turn.rules, form)
        conversation.append(Message(role="assistant", content=guess))
        conversation.append(Message(role="user", content=clue))

    for reply, reason in turn.refused:
        # Some servers refuse a conversation that holds an empty message.
        conversation.append(Message(role="assistant", content=reply or "(no reply)"))
        conversation.append(Message(role="user", content=_message_on_refusal(reason, form)))
    return conversation


def _question(form: str) -> str:
    """The end of each message that asks for a guess. `form` says how to lay out the reply."""
    return f"What is your guess? {form}".strip()


def _message_on_refusal(reason: str, form: str) -> str:
    """The message that tells a model why its reply was not played, and asks again."""
    return f"Refused: {reason} That did not use up a guess. {_question(form)}"


def _message_after(history: History, rules: Rules, form: str) -> str:
    """The message that follows a history: the rules if it is empty, and else the last feedback."""
    if not history:
        return "\n\n".join([*_rules_in_words(rules), _question(form)])

    guess, feedback = history[-1]
    tiles = ", ".join(
        f"{letter} {_COLOUR_NAMES[colour]}" for letter, colour in zip(guess, feedback, strict=True)
    )
    clue = f"{guess}: {feedback} ({tiles})."
    guesses_left = rules.max_guesses - len(history)
    if is_win(feedback):
        return f"{clue} You have won."
    if not guesses_left:
        return f"{clue} You have lost."
    return f"{clue} Guesses left: {guesses_left}. {_question(form)}"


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
    """A model's reply, less its reasoning, where a word is not yet a guess."""
    reply = _REASONING.sub("\n", reply)
    # A chat template may have opened the reasoning, so that the reply only closes it.
    answer = _END_OF_REASONING.split(reply)[-1].strip()
    return _LAST_TOKEN.sub("", answer)


def _untagged_guess(reply: str) -> str:
    """The guess in a reply that has no <guess> tags, or "" if there is none.

    The reply must be one word, or end in a line such as "[crane]" or "guess: crane", or in a line
    with a boxed word.
    """
    # A box may be followed by a line such as "$$" that only closes its formula.
    worded_lines = [line for line in reply.splitlines() if any(map(str.isalnum, line))]
    boxed_words = _BOXED_GUESS.findall(worded_lines[-1]) if worded_lines else []
    last_line = reply.strip(_DECORATION).rpartition("\n")[2].strip(_DECORATION)

    if boxed_words:
        word = _undecorated(boxed_words[-1])
    elif guess_line := _GUESS_LINE.fullmatch(last_line):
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
