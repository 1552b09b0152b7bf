"""A language model behind any OpenAI-compatible server, as a strategy."""

import math
import re
from collections.abc import Generator
from pathlib import Path
from typing import Any

from _model_address import find_address
from _model_server import Server

import arena


@arena.traits(
    needs_options=True,
    costs_money=True,
    waits=True,
    patience=("wait", "attempts", "key_env", "price"),
    warm_up="_model_warm_up.py",
)
def model(
    turn: arena.Turn,
    *,
    name: str = "",
    url: str | None = None,
    key_env: str | None = None,
    system: Path | None = None,
    prompt: Path | None = None,
    guess: str | None = None,
    temperature: float | None = None,
    max_tokens: int | None = None,
    extra: dict[str, Any] | None = None,
    price: tuple[float, ...] = (),
    attempts: int = 8,
    wait: float = 300,
) -> Generator[str, arena.Turn, None]:
    """Ask a language model, in one conversation for each game."""
    require_sound(name, guess, extra or {}, price, attempts, wait)
    settings = {"model": name, "temperature": temperature, "max_tokens": max_tokens} | (extra or {})
    server = Server(find_address(url, key_env), settings, price, attempts, wait)
    # Whoever reads guesses in another form has asked for that form in a file.
    form = {"form": ""} if guess and (system or prompt) else {}
    message = arena.prompt(turn, **form)
    conversation = [("system", filled_in(system, message))] if system else []
    message = filled_in(prompt, message) if prompt else message
    while True:
        turn.note(sent=message)
        text = server.ask(turn, [*conversation, ("user", message)])
        turn.note(output=text)
        # Some servers refuse a conversation that holds an empty message.
        conversation += ("user", message), ("assistant", text or "(no reply)")
        word = arena.read_guess(text, pattern=guess, rules=turn.rules)
        turn = yield word or ""
        message = arena.prompt(turn, **form)
        if not turn.refused and (played := turn.history[-1][0]) != word:
            message = f'"{played}" was played in place of your guess. {message}'


def require_sound(
    name: str,
    guess: str | None,
    extra: dict[str, Any],
    price: tuple[float, ...],
    attempts: int,
    wait: float,
) -> None:
    if not name:
        raise arena.SetupError("it needs the model's name, as in model:name=llama3:8b.")
    if attempts < 1 or not wait > 0:
        raise arena.SetupError("attempts and wait must be above 0.")
    if price and not (len(price) == 2 and all(0 <= each < math.inf for each in price)):
        raise arena.SetupError(
            "price is the dollars for a million input and output tokens, as in price = [3, 15]."
        )
    if "messages" in extra or extra.get("stream"):
        raise arena.SetupError("extra cannot set messages or stream. Leave them out.")
    try:
        if guess is not None and not re.compile(guess).groups:
            raise arena.SetupError(r"guess needs a group around the word, as in 'ANSWER: (\w+)'.")
    except re.error as error:
        raise arena.SetupError(f"guess is no regular expression: {error}. Mend it.") from None


def filled_in(file: Path, opening: str) -> str:
    try:
        return file.read_text("utf-8-sig").replace("{rules}", opening)
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise arena.SetupError(
            f"its file {file} cannot be read from the folder {Path.cwd().name}: {cause}. Check it."
        ) from None


@arena.hookimpl
def arena_strategies() -> dict[str, Any]:
    return {"model": model}
