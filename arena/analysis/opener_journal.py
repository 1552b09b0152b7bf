"""The file from which a stopped `openers --prove` resumes."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import sha256

import msgspec

from arena.challenges.challenge import Challenge
from arena.files import require_writable
from arena.installation import VERSION
from arena.plugins.entrant import Entrant
from arena.results.storage import RUNS_FOLDER
from arena.search.openers import OpenerScore


class OpenerJournal:
    """A file with a line for each opener that has been scored, which one proof keeps as it goes."""

    def __init__(
        self,
        challenge: Challenge,
        entrant: Entrant | None,
        round_number: int,
        after: Sequence[str],
        only: Sequence[str],
    ) -> None:
        """Choose the file in which `openers --prove` keeps its scores, so that it can resume.

        The name is a hash of all that a score depends on, so only the same proof finds the file.
        `entrant` plays round `round_number` after each opener, or is None for best play. `only` has
        the openers that the user named, and `after` the fixed words before them, if any.
        """
        rules = challenge.rules
        facts: list[object] = [
            VERSION,
            challenge.lists,  # the answers, guesses and secrets
            rules.hard,
            rules.strict,
            rules.max_guesses,
            tuple(after),
        ]
        facts += sorted(only)
        if entrant:
            facts += [entrant.name, entrant.digest, challenge.options["seed"], round_number]
        digest = sha256(repr(facts).encode()).hexdigest()[:16]
        self._path = RUNS_FOLDER / f"openers-{digest}.jsonl"
        require_writable(self._path)

    def read(self) -> list[OpenerScore]:
        """The scores that earlier tries at this proof have found."""
        if not self._path.exists():
            return []
        scores = []
        for line in self._path.read_bytes().splitlines():
            with suppress(ValueError):  # the opener of a line that was cut short is scored again
                scores.append(msgspec.json.decode(line, type=OpenerScore))
        return scores

    def add(self, scores: Iterable[OpenerScore]) -> None:
        """Append scores. Each begins with a line break, in case the last line was cut short."""
        with self._path.open("ab") as file:
            file.write(b"".join(b"\n" + msgspec.json.encode(score) for score in scores))

    def delete(self) -> None:
        """Delete the file of scores, once the proof is complete and there is nothing to resume."""
        self._path.unlink(missing_ok=True)
