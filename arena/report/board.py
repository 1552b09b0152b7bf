"""A leaderboard: what every form of it says, before any is laid out."""

from copy import deepcopy
from typing import Any

from arena.game.contest import SAMPLE
from arena.game.rules import mode_of
from arena.lists import shipped
from arena.messages import counted, printable
from arena.options import RANK
from arena.report import remarks
from arena.report.remarks import commands_for
from arena.results.data import ResultData
from arena.results.intervals import combined
from arena.results.standings import Row, standings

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
        self.contest, self.rules = data.contest, data.contest.rules
        self.rank = rank
        self.entrants = {entrant.name: entrant for entrant in data.entrants}
        self.rows = standings(data, rank)
        if not has_games:
            self.rows = list(map(remarks.without_games, self.rows))
        self.marks = remarks.marks_of(self.rows, data.entrants)
        scored = [row for row in self.rows if row["rank"]]
        unused = {each for each in _ONLY_IF_ANY if not any(row[each] for row in scored)}
        unused |= set() if has_games else {"opener"}
        self.headings = [heading for heading in _COLUMNS if heading not in unused]
        self.alignment = [_COLUMNS[heading] for heading in self.headings]

    @property
    def title(self) -> str:
        contest, rules = self.contest, self.rules
        played = {shipped.PLAYED: ", real past puzzles", SAMPLE: ", a sample"}
        secrets = played.get(contest.secrets_name, "")
        if days := contest.days:
            secrets = f", real days {days.first} to {days.last}"
        return f"{contest.words_name} words, {mode_of(rules)} mode{secrets}"

    @property
    def headline(self) -> str:
        games = counted(len(self.contest.games), "game")
        return f"{self.title}: {games} of up to {counted(self.rules.max_guesses, 'guess', 'es')}"

    @property
    def notes(self) -> list[str]:
        """What a reader must know to compare this board with another."""
        contest, rules = self.contest, self.rules
        lists = {"Answers": rules.answers, "Allowed guesses": rules.guesses}
        if contest.secrets != rules.answers or contest.days:
            lists["Secrets"] = contest.secrets
        order = "games lost, then mean" if self.rank == "lost" else "mean"
        notes = [
            " ".join(f"{k}: {len(v):,} ({shipped.digest(v)})." for k, v in lists.items()),
            f"Ranked by {order}. A lost game counts as {rules.max_guesses + 1} guesses.",
        ]
        notes += remarks.on_ranks(self.rows) + remarks.on_intervals(self.rows)
        notes += remarks.on_marks("".join(self.marks.values()))
        notes += remarks.on_limits(self.data.entrants) + remarks.on_confinement(self.data.entrants)
        if contest.days:
            notes.append(
                "Each day, strategies were told the answers of the days before "
                f"({contest.days.past_digest} before the first). Authors may have seen them all."
            )
        elif contest.secrets != rules.answers:
            notes.append("Strategies are not told the secrets, but authors may have seen them.")
        return notes

    @property
    def errors(self) -> list[str]:
        return [row["error"] for row in self.rows if row["error"]]

    @property
    def remarks(self) -> list[str]:
        """Why rows forfeited and what they counted, and which entries have no row."""
        said = [
            each
            for row in (self.rows if self.has_games else ())
            for each in remarks.on_row(row, self.entrants[row["strategy"]])
        ]
        said += remarks.on_unplayed(self.data.unplayed)
        said += remarks.on_skipped(self.data.skipped, _MOST_SKIPPED)
        return list(map(printable, said))

    @property
    def commands(self) -> list[str]:
        return list(map(printable, commands_for(self.data, self.rank)))

    def cells(self, row: Row) -> dict[str, str]:
        """A row as people read it, by heading."""
        name = " ".join(filter(None, [printable(row["strategy"]), self.marks[row["strategy"]]]))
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
            "#": "-".join(map(str, dict.fromkeys(row["rank_range"]))),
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
        contest, rules = self.contest, self.rules
        summary = {
            "words": contest.words_name,
            **{role: len(words) for role, words in contest.lists.items()},
            "length": rules.length,
            "hard": rules.hard,
            "strict": rules.strict,
            "max_guesses": rules.max_guesses,
        }
        digests = {role: shipped.digest(words) for role, words in contest.lists.items()}
        if days := contest.days:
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

    def _has_guessed(self, row: Row) -> bool:
        rounds = self.entrants[row["strategy"]].rounds
        return any(game.guesses for each in rounds for game in each.games)

    @property
    def _bar_count(self) -> int:
        return min(self.rules.max_guesses + 1, _MOST_BARS)
