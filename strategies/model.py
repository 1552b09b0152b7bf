"""A language model behind any OpenAI-compatible server, as a strategy."""

import re
from collections.abc import Generator
from pathlib import Path
from typing import Any

from _model_server import Server
from _spelling import alphabet, is_spelling_of

import arena

TAGGED = re.compile(r"<guess>((?:(?!<guess>).)*?)</guess>", re.DOTALL | re.IGNORECASE)
DECORATION = " \t\r\n\"'`*_.!"
# It has no example, because small models copy one.
FORMAT = "What is your guess? Reply with that word alone, or end with it in <guess></guess> tags."
MEANINGS = {"G": "green", "Y": "yellow", "B": "grey"}


@arena.traits(
    needs_options=True,
    costs_money=True,
    patience=("wait", "attempts"),
    warm_up="_model_warm_up.py",
)
def model(
    turn: arena.Turn,
    *,
    name: str = "",
    url: str | None = None,
    prompt: Path | None = None,
    temperature: float | None = None,
    max_tokens: int | None = None,
    attempts: int = 8,
    wait: float = 300,
) -> Generator[str, arena.Turn, None]:
    """Ask a language model, in one conversation for each game."""
    server = Server(url, name, attempts, wait)
    # OpenAI has renamed this limit, and the servers that follow its protocol mostly have not.
    settings = {"max_tokens" if server.url else "max_completion_tokens": max_tokens}
    given = {k: v for k, v in (settings | {"temperature": temperature}).items() if v is not None}
    conversation: list[dict[str, str]] = []
    message = opening(turn.rules, prompt)
    while True:
        conversation.append({"role": "user", "content": message})
        turn.note(sent=message)
        text = server.ask(turn, conversation, given)
        turn.note(output=text)
        # Some servers refuse a conversation that holds an empty message.
        conversation.append({"role": "assistant", "content": text or "(no reply)"})
        guess = guess_in(text)
        asked, turn = turn, (yield text if guess is None else guess)
        message = on_refusal(turn, guess) if turn.refused else on_row(turn, guess, asked)


def guess_in(text: str) -> str | None:
    """The last tagged word, or a reply that is one word."""
    if tagged := TAGGED.findall(text):
        return str(tagged[-1]).strip(DECORATION)
    words = text.rpartition("</think>")[2].strip(DECORATION).split()
    return words[0] if len(words) == 1 else None


def opening(rules: arena.Rules, prompt: Path | None) -> str:
    letters = alphabet(rules)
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
    ours = "\n\n".join([*told, FORMAT])
    if prompt is None:
        return ours
    try:
        return prompt.read_text("utf-8-sig").replace("{rules}", ours)
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise arena.SetupError(
            f"its prompt {prompt} cannot be read from the folder {Path.cwd().name}: "
            f"{cause}. Check it."
        ) from None


def on_row(turn: arena.Turn, guess: str | None, asked: arena.Turn) -> str:
    played, feedback = turn.history[-1]
    tiles = ", ".join(f"{letter} {MEANINGS[c]}" for letter, c in zip(played, feedback, strict=True))
    is_its_own = is_spelling_of(guess or "", played, asked)
    instead = "" if is_its_own else f'"{played}" was played in place of your guess. '
    return f"{instead}{played}: {feedback} ({tiles}). Guesses left: {turn.guesses_left}. {FORMAT}"


def on_refusal(turn: arena.Turn, guess: str | None) -> str:
    reason = "Your reply holds no guess." if guess is None else turn.refused[-1][1]
    return f"Refused: {reason} That did not use up a guess. {FORMAT}"


@arena.hookimpl
def arena_strategies() -> dict[str, Any]:
    return {"model": model}
