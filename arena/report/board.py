"""A leaderboard: what every form of it says, before any is laid out."""

from copy import deepcopy
from functools import cached_property
from typing import Any

from arena.challenges.challenge import SAMPLE
from arena.faults import Fault
from arena.game.rules import mode_of
from arena.lists import shipped
from arena.options import RANK
from arena.report import remarks
from arena.report.remarks import Remark, commands_for
from arena.results.data import LONGEST_DESCRIPTION, ResultData
from arena.results.intervals import combined
from arena.results.standings import Row, standings
from arena.wording import counted, printable, shortened, with_invisibles_shown

_COLUMNS = {"#": "right", "strategy": "left", "mean": "left", "behind": "right", "lost": "right"}
_COLUMNS |= {"forfeits": "right", "refused": "right", "worst": "right", "opener": "left"}
_COLUMNS |= {"time": "right"}
_ONLY_IF_ANY = ("forfeits", "refused")

_BARS = "▁▂▃▄▅▆▇█"
_MOST_BARS = 11
_MOST_SKIPPED = 30


class Board:
    """A result, ranked: its rows, title, notes and commands."""

    def __init__(self, data: ResultData, rank: str = RANK, has_games: bool = True) -> None:
        self.data, self.has_games = data, has_games
        self.challenge, self.rules = data.challenge, data.challenge.rules
        self.rank = rank
        self.entrants = {entrant.name: entrant for entrant in data.entrants}
        self.rows = standings(data, rank)
        self.faults = self._faults()
        """Why rows have no score, by their names."""
        if not has_games:
            self.rows = list(map(self._without_games, self.rows))
        self.marks = remarks.marks_of(self.rows, data.entrants)
        scored = [row for row in self.rows if not row["error"]]
        unused = {each for each in _ONLY_IF_ANY if not any(row[each] for row in scored)}
        unused |= set() if has_games else {"opener"}
        self.headings = [heading for heading in _COLUMNS if heading not in unused]
        self.alignment = [_COLUMNS[heading] for heading in self.headings]

    @property
    def title(self) -> str:
        challenge, rules = self.challenge, self.rules
        played = {shipped.PLAYED: ", real past puzzles", SAMPLE: ", a sample"}
        secrets = played.get(challenge.secrets_name, "")
        if days := challenge.days:
            secrets = f", real days {days.first} to {days.last}"
        return f"{challenge.words_name} words, {mode_of(rules)} mode{secrets}"

    @property
    def headline(self) -> str:
        games = counted(len(self.challenge.games), "game")
        return f"{self.title}: {games} of up to {counted(self.rules.max_guesses, 'guess', 'es')}"

    @property
    def notes(self) -> list[str]:
        """What a reader must know to compare this board with another."""
        challenge, rules = self.challenge, self.rules
        lists = {"Answers": rules.answers, "Allowed guesses": rules.guesses}
        if challenge.secrets != rules.answers or challenge.days:
            lists["Secrets"] = challenge.secrets
        notes = [" ".join(f"{k}: {len(v):,} ({shipped.digest(v)})." for k, v in lists.items())]
        notes += self.table_notes
        notes += remarks.on_limits(self.data.entrants) + remarks.on_confinement(self.data.entrants)
        if challenge.days:
            notes.append(
                "Each day, strategies were told the answers of the days before "
                f"({challenge.days.past_digest} before the first). Authors may have seen them all."
            )
        elif challenge.secrets != rules.answers:
            notes.append("Strategies are not told the secrets, but authors may have seen them.")
        return notes

    @cached_property
    def table_notes(self) -> list[str]:
        """The notes that explain the table's ranks and marks."""
        order = "games lost, then mean" if self.rank == "lost" else "mean"
        return [
            f"Ranked by {order}. A lost game counts as {self.rules.max_guesses + 1} guesses.",
            *remarks.on_ranks(self.rows),
            *remarks.on_intervals(self.rows),
            *remarks.on_marks("".join(self.marks.values())),
        ]

    @property
    def remarks(self) -> list[Remark]:
        """Why rows have no rank or forfeited, what they counted, and which entries have no row."""
        said = []
        for row in self.rows:
            entrant = self.entrants[row["strategy"]]
            if not (row["error"] or row["rank"]):
                said.append(remarks.on_barred(entrant, self.has_games))
            if self.has_games:
                said += remarks.on_row(row, entrant)
        said += map(Remark, remarks.on_unplayed(self.data.unplayed))
        said += map(Remark, remarks.on_skipped(self.data.skipped, _MOST_SKIPPED))
        return [Remark(printable(each.text), printable(each.hint)) for each in said]

    @property
    def remark_lines(self) -> list[str]:
        """The remarks, for a format in which a hint is a line like any other."""
        return [line for remark in self.remarks for line in remark if line]

    @property
    def commands(self) -> list[str]:
        return list(map(printable, commands_for(self.data, self.rank)))

    def description(self, row: Row) -> str:
        """The first line of the entrant's docstring. An older result stores it at any length."""
        return printable(shortened(self.entrants[row["strategy"]].description, LONGEST_DESCRIPTION))

    def cells(self, row: Row) -> dict[str, str]:
        """A row as people read it, by heading."""
        name = with_invisibles_shown(printable(row["strategy"]))
        if marks := self.marks[row["strategy"]]:
            name += f" {marks}"
        if row["error"]:
            return dict.fromkeys(self.headings, "") | {
                "#": "-",
                "strategy": name,
                "mean": row["status"],
            }
        luck = combined(row["ci95"], row["sample_ci95"], row["consistent"])
        is_rough = row["sample_ci95"] is not None or not row["consistent"]
        places = 2 if is_rough else 4 if luck is None else 3
        cells = {
            "#": "-".join(map(str, dict.fromkeys(row["rank_range"]))) if row["rank"] else "-",
            "strategy": name,
            "mean": f"{row['mean']:.{places}f}" + ("" if luck is None else f" ±{luck:.{places}f}"),
            "behind": f"{row['behind']:+.{2 if places == 2 else 4}f}" if row["behind"] else "-",
            "worst": str(row["worst"]),
            "opener": printable(row["opener"] or ("varies" if self._has_guessed(row) else "none")),
            "time": f"{row['seconds']:.1f}s",
        }
        for count in ("lost", *_ONLY_IF_ANY):
            cells[count] = f"{row[count]:.1f}" if row["rounds"] > 1 else str(row[count])
        return {heading: cells[heading] for heading in self.headings}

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
        challenge, rules = self.challenge, self.rules
        summary = {
            "words": challenge.words_name,
            **{role: len(words) for role, words in challenge.lists.items()},
            "length": rules.length,
            "hard": rules.hard,
            "strict": rules.strict,
            "max_guesses": rules.max_guesses,
        }
        digests = {role: shipped.digest(words) for role, words in challenge.lists.items()}
        if days := challenge.days:
            summary["days"] = {"count": len(days.answers), "first": days.first, "last": days.last}
            digests["past"] = days.past_digest
        return {
            "rules": summary,
            "digests": digests,
            "commands": self.commands,
            "leaderboard": deepcopy(self.rows),
            "skipped": dict(self.data.skipped),
            "unplayed": list(self.data.unplayed),
        }

    def _faults(self) -> dict[str, Fault]:
        faults = {}
        for row in self.rows:
            name = row["strategy"]
            fault = self.entrants[name].fault
            if fault and self.has_games:
                faults[name] = fault
            elif fault:  # its message could quote a secret
                faults[name] = Fault(fault.kind, f"{name} has no score. {fault.kind.summary}")
        return faults

    def _without_games(self, row: Row) -> Row:
        """The row, less all that could quote a secret or a guess."""
        fault = self.faults.get(row["strategy"])
        error = fault.message if fault else None
        return row | {"error": error, "opener": None, "notes": row["notes"] and {}}

    def _has_guessed(self, row: Row) -> bool:
        rounds = self.entrants[row["strategy"]].rounds
        return any(game.guesses for each in rounds for game in each.games)

    @property
    def _bar_count(self) -> int:
        return min(self.rules.max_guesses + 1, _MOST_BARS)
