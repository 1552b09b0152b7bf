"""The answers of earlier days, as one day's turns hold them."""

from functools import cached_property

from arena.lists.shipped import Words


class Past:
    """The answers, oldest first. It notes whether a strategy has asked for them."""

    def __init__(self, answers: Words = ()) -> None:
        self._answers = answers
        self.used = False

    def read(self) -> Words:
        self.used = True
        return self._answers

    @cached_property
    def value(self) -> str:
        # Joined, because a string remembers its hash and a tuple does not.
        return "\n".join(self._answers)
