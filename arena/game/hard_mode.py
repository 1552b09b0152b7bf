"""Hard mode: greens stay in place, and revealed letters are reused as often as revealed."""

from typing import NamedTuple

from arena.game.feedback import GREEN, GREY, History


class Demands(NamedTuple):
    """What one row asks of every later guess."""

    places: dict[int, str]
    copies: dict[str, int]


def demands(guess: str, feedback: str) -> Demands:
    places, copies = {}, dict[str, int]()
    for place, (letter, colour) in enumerate(zip(guess, feedback, strict=True)):
        if colour == GREEN:
            places[place] = letter
        if colour != GREY:
            copies[letter] = copies.get(letter, 0) + 1
    return Demands(places, copies)


def breach(word: str, history: History) -> str | None:
    """The demand that `word` fails to meet, or None if hard mode allows it."""
    for row in history:
        places, copies = demands(*row)
        for place, letter in places.items():
            if word[place] != letter:
                return f'letter {place + 1} must be "{letter}"'
        for letter, count in copies.items():
            if word.count(letter) < count:
                return f'it must contain "{letter}"' + (f" {count} times" if count > 1 else "")
    return None
