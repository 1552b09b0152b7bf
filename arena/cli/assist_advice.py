"""What `arena assist` shows at each move: a few good guesses, and the likeliest answers."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import TypedDict

from arena.cli import console
from arena.game.forecast import forecast
from arena.game.turn import Turn
from arena.report.text_layout import WIDTH, width
from arena.search.advice import Choice, advise
from arena.wording import counted, printable

_ROWS = 5
_OBSCURE = 0.05  # guesses; so much better must an unlisted word be, to take a listed one's place
_GUTTER = 4
_RISK_SHOWN = 0.005


class Answer(TypedDict):
    word: str
    chance: float
    played: str | None
    """The last date on which it was the answer."""


class Advice(TypedDict):
    suggestions: list[Choice]
    likeliest: list[Answer]


def advice_for(turn: Turn, guess: str, last_played: Mapping[str, str]) -> Advice:
    """The entrant's `guess` comes first, however good it is."""
    chances = forecast(turn)
    best = {each.guess: each for each in advise(turn, chances, 4 * _ROWS)}
    first = best.pop(guess, None) or advise(turn.only([guess]), chances)[0]
    # Where one word is all but certain, a guess that cannot win is no choice.
    others = [each for each in best.values() if each.chance or each.price < first.price + 0.5]
    others.sort(key=lambda each: each.price + _OBSCURE * (each.guess not in turn.rules.answers))
    shown = sorted(others[: _ROWS - 1], key=lambda each: each.mean)
    return Advice(suggestions=[first, *shown], likeliest=likeliest(turn, last_played)[:_ROWS])


def likeliest(turn: Turn, last_played: Mapping[str, str]) -> list[Answer]:
    ranked = sorted(forecast(turn).items(), key=lambda each: -each[1])
    return [Answer(word=w, chance=chance, played=last_played.get(w)) for w, chance in ranked]


def advice_text(advice: Advice, turn: Turn) -> str:
    choices, answers = advice["suggestions"], advice["likeliest"]
    is_risky = any(each.risk >= _RISK_SHOWN for each in choices)
    left = {
        "guess": [each.guess for each in choices],
        ">guesses to go": [f"{each.mean:.2f}" for each in choices],
        ">wins now": [_percent(each.chance) for each in choices],
        ">loses": [_percent(each.risk) * is_risky for each in choices],
    }
    right = {
        "likeliest": [each["word"] for each in answers],
        ">chance": [_percent(each["chance"]) for each in answers],
        "played": [each["played"] or "" for each in answers],
    }
    number, fit = len(turn.history) + 1, counted(len(turn.possible), "word")
    heading = f"Guess {number}: try {printable(choices[0].guess)}  ({fit} left)"
    return f"{heading}\n\n{_side_by_side(_table(left), _table(right))}\n"


def words_text(answers: list[Answer]) -> str:
    """Every word, in as many columns as fit."""
    cells = [
        f"{printable(each['word'])}{'*' if each['played'] else ' '}{_percent(each['chance']):>6}"
        for each in answers
    ]
    across = max(WIDTH // (max(map(width, cells)) + 3), 1)
    lines = ["   ".join(cells[start : start + across]) for start in range(0, len(cells), across)]
    return "\n".join(lines + ["* has been the answer before"] * any(a["played"] for a in answers))


def _table(columns: dict[str, list[str]]) -> str:
    """Without the columns that are blank."""
    filled = {heading: cells for heading, cells in columns.items() if any(cells)}
    return console.table_text(",".join(filled), list(zip(*filled.values(), strict=True)))


def _side_by_side(left: str, right: str) -> str:
    """One above the other, if the words are too long."""
    lefts, rights = left.split("\n"), right.split("\n")
    indent = max(map(width, lefts)) + _GUTTER
    if indent + max(map(width, rights)) > WIDTH:
        return f"{left}\n\n{right}"
    rows = zip_longest(lefts, rights, fillvalue="")
    return "\n".join((one + " " * (indent - width(one)) + other).rstrip() for one, other in rows)


def _percent(chance: float) -> str:
    """Only what is impossible or certain reads so."""
    if chance < 0.001:
        return "<0.1%" if chance else "-"
    if 0.995 <= chance < 1:
        return ">99%"
    return f"{chance:.0%}" if chance >= 0.0995 else f"{chance:.1%}"
