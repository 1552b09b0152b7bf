"""The footnotes of a leaderboard: what a reader must know to read it, or compare it with another.

Footnotes are about the board as a whole. What concerns one entrant is in remarks.py.
"""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence

from arena.challenges.challenge import Challenge
from arena.lists import shipped
from arena.options import BY_EXPECTED, BY_LOSSES, BY_MEAN
from arena.report.marks import explain_marks
from arena.report.real_days import footnote_on_days
from arena.report.reproduce import limit_flags
from arena.results.data import EntrantResult, ResultData
from arena.results.standings import LeaderboardRow

_ORDERS = {
    BY_LOSSES: "games lost, then mean",
    BY_MEAN: "mean",
    BY_EXPECTED: (
        "expected, the mean with luck taken out: best play's mean on all answers, plus what each "
        "move gave away"
    ),
}
_ON_COST = "Cost is in dollars a game."
_ON_RANK_RANGES = "Ranks in doubt show as a range: luck could explain any place in it."
_ON_HIDDEN_SECRETS = "Strategies are not told the secrets, but authors may have seen them."
_ON_CONFINEMENT = (
    "Confined entries could read only {readable}. They had no network and almost no "
    "environment variables, and what they wrote was thrown away."
)
_ON_OWN_CODE = "For your own code, add --no-sandbox."
ON_WITHHELD_GAMES = (
    "The games are withheld, as they would give away the secrets. So is the count of wins in each "
    "number of guesses."
)


def footnote_on_word_lists(challenge: Challenge) -> str:
    """A board's footnote with the size and digest of each word list, by which to compare boards.

    The secrets are left out if they are simply the answers.
    """
    word_lists = {"Answers": challenge.rules.answers, "Allowed guesses": challenge.rules.guesses}
    if challenge.has_hidden_secrets:
        word_lists["Secrets"] = challenge.secrets
    return " ".join(
        f"{label}: {len(words):,} ({shipped.digest(words)})." for label, words in word_lists.items()
    )


def footnotes_on_table(
    rows: Sequence[LeaderboardRow],
    marks: Mapping[str, str],
    rank: str,
    max_guesses: int,
    headings: Container[str],
) -> list[str]:
    """The footnotes that explain a table's order, and any ranges, intervals and marks in it.

    `marks` has the signs that follow each entrant's name, such as `†`. `rank` is what the board is
    ranked by, and `headings` are those of the columns that are shown.
    """
    footnotes = [f"Ranked by {_ORDERS[rank]}. A lost game counts as {max_guesses + 1} guesses."]
    if "cost" in headings:
        footnotes.append(_ON_COST)

    rank_ranges = [row["rank_range"] for row in rows if row["rank_range"]]
    if any(best != worst for best, worst in rank_ranges):
        footnotes.append(_ON_RANK_RANGES)
    if on_intervals := _footnote_on_intervals(rows, has_time="time" in headings):
        footnotes.append(on_intervals)
    return footnotes + explain_marks("".join(marks.values()))


def _footnote_on_intervals(rows: Sequence[LeaderboardRow], has_time: bool) -> str | None:
    """What the ± in a table stands for, or None if no row has an interval.

    A row has `sample_ci95` if its games are a sample, and `ci95` if it played several rounds.
    """
    is_sampled = any(row["sample_ci95"] is not None for row in rows)
    round_counts = {row["rounds"] for row in rows if row["rounds"] and row["ci95"] is not None}
    if not is_sampled and not round_counts:
        return None

    if is_sampled:
        footnote = "± is a 95% interval for the luck of which games were played."
    else:
        footnote = "± is a 95% interval."

    if round_counts:
        rounds = " or ".join(str(count) for count in sorted(round_counts))
        per_round = "lost and time are" if has_time else "lost is"
        footnote += f" Random strategies play {rounds} rounds; {per_round} per round."
    return footnote


def footnotes_on_conditions(data: ResultData) -> list[str]:
    """The footnotes on how a result was played: unusual limits, confinement and hidden secrets.

    Secrets count as hidden unless they are simply all the answers, which strategies are told. Those
    of real days are hidden too, but have a footnote of their own.
    """
    footnotes = _footnotes_on_limits(data.entrants)
    if confined := [entrant for entrant in data.entrants if entrant.sandboxed]:
        footnotes.append(_footnote_on_confinement(confined))

    if data.challenge.days:
        footnotes.append(footnote_on_days(data.challenge.days))
    elif data.challenge.has_hidden_secrets:
        footnotes.append(_ON_HIDDEN_SECRETS)
    return footnotes


def _footnote_on_confinement(confined: Sequence[EntrantResult]) -> str:
    """A board's footnote on what its confined entries were kept from."""
    readable = "their own folders"
    if any(entrant.limits.allow_read for entrant in confined):
        readable += ", and what --allow-read names"
    footnote = _ON_CONFINEMENT.format(readable=readable)

    is_contest = all(entrant.person for entrant in confined)
    return footnote if is_contest else f"{footnote} {_ON_OWN_CODE}"


def _footnotes_on_limits(entrants: Sequence[EntrantResult]) -> list[str]:
    """A board's footnote for each set of limits, other than the default, that entrants played with.

    It names the entrants, unless all had the same limits: `All played with --retries 2.`
    """
    names_by_flags: dict[str, list[str]] = defaultdict(list)
    for entrant in entrants:
        words = [word for flag in limit_flags(entrant.limits) for word in flag]
        names_by_flags[" ".join(words)].append(entrant.name)

    footnotes = []
    for flags, names in names_by_flags.items():
        if flags:
            who = "All" if len(names_by_flags) == 1 else ", ".join(names)
            footnotes.append(f"{who} played with {flags}.")
    return footnotes
