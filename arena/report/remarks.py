"""The remarks under a leaderboard, each about particular entrants.

They say why an entrant has no rank, forfeited games or skipped a fixed word, what it counted, and
who has no row at all.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.command_text import command_hint, command_line
from arena.game.feedback import describe_position
from arena.game.games import PlayedGame, first_inconsistency, guesses_after
from arena.game.rules import Rules, mode_of
from arena.lists.spelling import as_written
from arena.plugins.strategy_options.opener import OPENER, follow_opening
from arena.report import models
from arena.results.data import EntrantResult
from arena.results.standings import LeaderboardRow
from arena.wording import counted, shortened, some_of

HOW_TO_BE_CONSISTENT = (
    "Take random numbers from turn.rng, or seed them with a constant as each game begins, and keep "
    "no state from one game to the next."
)

MOST_FILES_NAMED = 30
"""A sentence on a folder's files names so many. One entry may bring a library of thousands."""

# An entrant writes its own causes and notes, so a board shows only so much of them.
_MOST_CAUSES = 3
_LONGEST_CAUSE = 300
_LONGEST_COUNTS = 1000


class Remark(NamedTuple):
    """A sentence under the table."""

    text: str
    hint: str = ""
    """A line to follow the sentence, which ends in a command."""

    @property
    def lines(self) -> list[str]:
        """The sentence and then any hint, for a format that shows a hint like any other line."""
        return [self.text, self.hint] if self.hint else [self.text]


def describe_skipped(skipped: Mapping[str, str]) -> list[str]:
    """A sentence for each reason for which files in a folder of entries were skipped.

    `skipped` gives each file's reason. A sentence names the first few files, and counts the rest.
    """
    names_by_reason: dict[str, list[str]] = defaultdict(list)
    for name, reason in skipped.items():
        names_by_reason[reason].append(name)

    return [
        f"Skipped, as {reason}: {some_of(names, MOST_FILES_NAMED)}"
        for reason, names in names_by_reason.items()
    ]


def remark_on_unplayed(names: Sequence[str]) -> Remark:
    """A remark that names the entrants which have no row, as the run never reached them."""
    return Remark(f"The run was stopped before these had a game: {', '.join(names)}")


def remark_on_barred(entrant: EntrantResult, may_quote_games: bool) -> Remark:
    """A remark on why a stranger's entry whose play is not consistent has no rank.

    It quotes a position that got two guesses, unless `may_quote_games` is false because the board
    must not give away its games.
    """
    example = example_of_inconsistency(entrant) if may_quote_games else None
    evidence = example or "one history got different guesses"
    reason = "it is not consistent" if entrant.person else "it is confined and not consistent"
    return Remark(f"{entrant.name} has no rank, as {reason}: {evidence}. {HOW_TO_BE_CONSISTENT}")


def example_of_inconsistency(entrant: EntrantResult) -> str | None:
    """In words, the first position at which an entrant played two guesses; None if it never did."""
    for played in entrant.rounds:
        history = first_inconsistency(played.games)
        if history is not None:
            one, other, *_ = map(as_written, guesses_after(history, played.games))
            return f'{describe_position(history)}, it played both "{one}" and "{other}"'
    return None


def remarks_on_forfeits(entrant: EntrantResult, result_file: str = "") -> list[Remark]:
    """A remark for each of the commonest causes for which an entrant forfeited games.

    The entrant must have forfeited some. Causes are told apart by their messages, so two messages
    that quote different words are two causes. Unless every forfeit has its own remark, the last
    remark gives a command that lists them all from `result_file`, if the result has a file.
    """
    games_by_cause: dict[str, list[PlayedGame]] = defaultdict(list)
    for played in entrant.rounds:
        for game in played.forfeited:
            games_by_cause[str(game.forfeit)].append(game)

    causes = sorted(games_by_cause, key=lambda cause: len(games_by_cause[cause]), reverse=True)
    remarks = [
        Remark(_describe_forfeits(entrant.name, games_by_cause[cause], cause))
        for cause in causes[:_MOST_CAUSES]
    ]

    if entrant.forfeits > len(remarks):
        remarks[-1] = Remark(remarks[-1].text, _hint_at_all_forfeits(entrant, result_file))
    return remarks


def _hint_at_all_forfeits(entrant: EntrantResult, result_file: str) -> str:
    """The line with the command that shows why an entrant forfeited each of its games, if any."""
    if entrant.person:
        check = command_line("contest", [], [("--entry", entrant.person)])
        return command_hint("each fault", check)
    if not result_file:
        return ""

    export = command_line("export", [result_file, entrant.name], [("--format", "csv")])
    return command_hint(f"the causes of all {counted(entrant.forfeits, 'forfeit')}", export)


def _describe_forfeits(name: str, games: Sequence[PlayedGame], cause: str) -> str:
    """A sentence on the forfeits of one cause: `mine forfeited "mat" and 2 more: KeyError`.

    `name` is the entrant's, and `games` are those that it forfeited with the message `cause`.
    """
    first = games[0]
    sentence = f'{name} forfeited "{as_written(first.secret)}"'
    if first.date:
        sentence += f" on {first.date}"
    if len(games) > 1:
        sentence += f" and {len(games) - 1:,} more"

    cause_on_one_line = " ".join(cause.split())
    return f"{sentence}: {shortened(cause_on_one_line, _LONGEST_CAUSE)}"


def remarks_on_opening(entrant: EntrantResult, rules: Rules) -> list[Remark]:
    """A remark on how often hard or strict mode made an entrant skip each of its fixed words."""
    opener_option = entrant.option_values.get(OPENER)
    if not (rules.hard and isinstance(opener_option, str) and "," in opener_option):
        return []

    games_by_word: Counter[str] = Counter()
    for played in entrant.rounds:
        for game in played.games:
            # No word is due after the last guess.
            last_position = game.history[:-1]
            games_by_word.update(set(follow_opening(opener_option, rules, last_position).skipped))

    all_games = counted(entrant.games_played, "game")
    return [
        Remark(
            f'{entrant.name} skipped its fixed word "{as_written(word)}" in {count:,} of '
            f"{all_games}, as {mode_of(rules)} mode forbade it."
        )
        for word, count in sorted(games_by_word.items())
    ]


def remarks_on_notes(row: LeaderboardRow) -> list[Remark]:
    """Remarks on the sums of the numbers that an entrant noted with `Turn.note`.

    Some names have a set meaning, and their own sentences: `unproven` counts the later moves that a
    search did not prove best, `unproven_losses` marks an unproven opener that loses games, and
    models.py knows those about paid calls. All other notes share one sentence.
    """
    name = row["strategy"]
    notes = dict(row["notes"] or {})
    unproven_moves = notes.pop("unproven", 0)
    is_opener_unproven = bool(notes.pop("unproven_losses", 0))

    remarks = []
    if on_proof := _remark_on_missing_proof(row, unproven_moves, is_opener_unproven):
        remarks.append(on_proof)
    remarks += [Remark(sentence) for sentence in models.sentences_on_calls(name, notes)]

    others = {label: value for label, value in notes.items() if not models.is_explained(label)}
    if others:
        counts = "; ".join(f"{label} {round(value, 3):,}" for label, value in others.items())
        remarks.append(Remark(f"{name} counted, in all: {shortened(counts, _LONGEST_COUNTS)}."))
    return remarks


def _remark_on_missing_proof(
    row: LeaderboardRow, unproven_moves: float, is_opener_unproven: bool
) -> Remark | None:
    """A remark on where a searching strategy did not prove its play best, if it noted any place.

    `unproven_moves` counts such moves after the opener. An unproven opener is mentioned only if the
    entrant lost games. The strategy's option `effort` scales the work that it may do, so the remark
    suggests ten times as much.
    """
    places = []
    if unproven_moves:
        places.append(f"in {counted(round(unproven_moves), 'position')} after its first move")
    if is_opener_unproven and row["lost"]:
        places.append("at its opener, so another opener may lose fewer games")
    if not places:
        return None

    text = f"{row['strategy']} stopped short of a proof {', and '.join(places)}."
    effort = row["options"].get("effort")
    if isinstance(effort, int | float) and effort < math.inf:
        more_effort = max(10 * effort, 1)  # 1 is the default, and ten times 0 would be no more.
        text += f" Let it search longer with the option effort={more_effort:g}."
    return Remark(text)
