"""A leaderboard: what every form of it says, before any is laid out."""

import re
from collections import defaultdict
from copy import deepcopy
from dataclasses import replace
from typing import Any

from arena import defaults
from arena.game.contest import SAMPLE
from arena.game.rules import mode_of
from arena.lists import shipped
from arena.messages import command_line, counted
from arena.results.data import ResultData
from arena.results.standings import Row, standings

HEADINGS = ("#", "strategy", "mean", "behind", "lost", "worst", "opener", "time")
ALIGNMENT = ("right", "left", "left", "right", "right", "right", "left", "right")

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BARS = "▁▂▃▄▅▆▇█"
_MOST_BARS = 11


class Board:
    """A result, ranked: its rows, title, notes and commands."""

    def __init__(self, data: ResultData, rank: str = defaults.RANK) -> None:
        self.data = data
        self.contest, self.rules = data.contest, data.contest.rules
        self.rank = rank
        self.rows = standings(data, rank)

    @property
    def title(self) -> str:
        contest, rules = self.contest, self.rules
        played = {shipped.PLAYED: ", real past puzzles", SAMPLE: ", a sample"}
        secrets = played.get(contest.secrets_name, "")
        return f"{contest.words_name} words, {mode_of(rules)} mode{secrets}"

    @property
    def headline(self) -> str:
        games = counted(len(self.contest.secrets), "game")
        return f"{self.title}: {games} of up to {counted(self.rules.max_guesses, 'guess', 'es')}"

    @property
    def notes(self) -> list[str]:
        """What a reader must know to compare this board with another."""
        contest, rules = self.contest, self.rules
        lists = {"Answers": rules.answers, "Allowed guesses": rules.guesses}
        if contest.secrets != rules.answers:
            lists["Secrets"] = contest.secrets
        order = "games lost, then mean" if self.rank == "lost" else "mean"
        notes = [
            " ".join(f"{k}: {len(v):,} ({shipped.digest(v)})." for k, v in lists.items()),
            f"Ranked by {order}. A lost game counts as {rules.max_guesses + 1} guesses.",
        ]
        if rounds := sorted({row["rounds"] for row in self.rows if row["ci95"] is not None}):
            notes.append(
                f"± is a 95% interval over {' or '.join(map(str, rounds))} rounds of chance. "
                "Lost and time are per round."
            )
        if any(row["chance"] == "unseeded" for row in self.rows):
            notes.append("* Not reproducible: it keeps hidden state or has unseeded randomness.")
        if contest.secrets != rules.answers:
            notes.append("Strategies are not told the secrets, but authors may have seen them.")
        return notes

    @property
    def errors(self) -> list[str]:
        return [row["error"] for row in self.rows if row["error"]]

    @property
    def commands(self) -> list[str]:
        """What reproduces this board: one command, unless it mixes seeds or numbers of rounds."""
        entrants = [entrant for entrant in self.data.entrants if entrant.spec]
        by_chance = [entrant for entrant in entrants if entrant.chance != "none"] or entrants
        runs: dict[tuple[int, int], list[str]] = defaultdict(list)
        for entrant in entrants:
            model = entrant if entrant.chance != "none" else by_chance[0]
            rounds = len(model.rounds) if model.chance != "none" else defaults.ROUNDS
            runs[model.seed, rounds].append(entrant.spec)
        commands = []
        for (seed, rounds), specs in runs.items():
            flags = list(replace(self.contest.options, seed=0).as_flags())
            flags += [("--seed", str(seed))] * (seed != 0)
            flags += [("--rounds", str(rounds))] * (rounds != defaults.ROUNDS)
            flags += [("--rank", self.rank)] * (self.rank != defaults.RANK)
            commands.append(printable(command_line("run", dict.fromkeys(specs), flags)))
        return commands

    def cells(self, row: Row) -> list[str]:
        """A row as people read it, under HEADINGS."""
        name = printable(row["strategy"]) + " *" * (row["chance"] == "unseeded")
        if row["error"]:
            return ["-", name, "failed", "", "", "", "", ""]
        spread = "" if row["ci95"] is None else f" ±{row['ci95']:.3f}"
        return [
            str(row["rank"]),
            name,
            f"{row['mean']:.{3 if spread else 4}f}{spread}",
            f"{row['behind']:+.4f}" if row["behind"] else "-",
            f"{row['lost']:.1f}" if row["rounds"] > 1 else str(row["lost"]),
            str(row["worst"]),
            printable(row["opener"] or "varies"),
            f"{row['seconds']:.1f}s",
        ]

    @property
    def bars_heading(self) -> str:
        return "".join(str(n % 10) for n in range(1, self._bar_count)) + "X"

    def bars(self, row: Row) -> str:
        """The distribution at a glance. A dot is no game at all."""
        if row["error"]:
            return ""
        *won, lost = row["distribution"]
        last = self._bar_count - 2
        counts = [*won[:last], sum(won[last:]), lost]
        return "".join(
            _BARS[round(count / max(counts) * (len(_BARS) - 1))] if count else "·"
            for count in counts
        )

    def as_data(self) -> dict[str, Any]:
        contest, rules = self.contest, self.rules
        summary = {
            "words": contest.words_name,
            **{role: len(words) for role, words in contest.lists.items()},
            "length": rules.length,
            "hard": rules.hard,
            "max_guesses": rules.max_guesses,
        }
        return {
            "rules": summary,
            "digests": {role: shipped.digest(words) for role, words in contest.lists.items()},
            "commands": self.commands,
            "leaderboard": deepcopy(self.rows),
        }

    @property
    def _bar_count(self) -> int:
        return min(self.rules.max_guesses + 1, _MOST_BARS)


def printable(text: str) -> str:
    """Users' text on one line, with nothing in it that a terminal would obey."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
