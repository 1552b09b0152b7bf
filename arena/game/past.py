"""The answers of earlier days, as one day's turns hold them."""

from functools import cached_property

from arena.lists.shipped import Words


class Past:
    """The answers, oldest first. It notes whether a strategy has asked for them."""

    def __init__(self, lines: str = "") -> None:
        self.value = lines
        """One to a line. Unlike a tuple, text is quick to send, and remembers its hash."""
        self.used = False

    def read(self) -> Words:
        self.used = True
        return self._answers

    @cached_property
    def _answers(self) -> Words:
        return tuple(self.value.splitlines())


def as_lines(answers: Words) -> str:
    return "".join(f"{word}\n" for word in answers)
