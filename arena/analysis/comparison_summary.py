"""A comparison by `versus` in words, for the terminal and for notebooks."""

from arena.analysis.comparison import VersusDict
from arena.analysis.summary import Summary
from arena.results.intervals import combined_half_width
from arena.wording import counted


def summarise_comparison(comparison: VersusDict) -> Summary:
    """Who won and by how much, with a table of the words on which the two differ most."""
    return Summary(_outcome(comparison), "secret,strategy,>score,game", _word_rows(comparison))


def _outcome(comparison: VersusDict) -> list[str]:
    """The sentences above the table: who won, by how much, and what to bear in mind."""
    first, second = comparison["strategies"]
    max_guesses = comparison["max_guesses"]
    wins = counted(comparison["wins"], "win")
    ties = counted(comparison["ties"], "tie")
    losses = counted(comparison["losses"], "loss", "es")
    sentences = [
        f"{first} against {second}: {wins}, {ties}, {losses}",
        _means(comparison),
        comparison["verdict"],
        f"A win is a word found in fewer guesses; a lost game counts as {max_guesses + 1}.",
    ]
    for side, name in enumerate(comparison["strategies"]):
        if forfeits := comparison["forfeits"][side]:
            sentences.append(f"{name} forfeits {forfeits:,g} of the games, which count as lost.")
        # None means that the games cannot tell.
        if comparison["consistent"][side] is False:
            sentences.append(f"{name} is not consistent: one history got different guesses.")
    rounds = max(comparison["rounds"])
    if rounds > 1:
        sentences.append(f"Scores are means over {rounds} rounds; the games are from round 1.")
    return sentences


def _means(comparison: VersusDict) -> str:
    """A sentence with both means and their difference, and its interval if luck plays a part."""
    first, second = comparison["means"]
    places = 4 if comparison["sample_ci95"] is None else 2  # a sample does not bear out more
    sentence = f"Mean {first:.{places}f} against {second:.{places}f}"
    if comparison["expected"]:
        first, second = comparison["expected"]
        places = max(places, 3)
        sentence += f". With luck taken out, {first:.{places}f} against {second:.{places}f}"
    sentence += f": {comparison['difference']:+.{places}f}"

    are_consistent = False not in comparison["consistent"]
    # `ci95` is for the luck of the rounds, and `sample_ci95` for the luck of which games were
    # played. Each is None if there is no such luck to measure. Without consistent play the second
    # includes the first, so they are combined differently.
    luck = combined_half_width(comparison["ci95"], comparison["sample_ci95"], are_consistent)
    if luck is not None:
        sentence += f" ±{luck:.{places}f} (95% interval)"
    return sentence


def _word_rows(comparison: VersusDict) -> list[list[str]]:
    """A comparison's table: for each secret, a row with each entrant's score and guesses.

    The first row of a pair begins with the secret, and the second with its date, if any.
    """
    max_guesses = comparison["max_guesses"]
    rows = []
    for word in comparison["words"]:
        labels = [word["secret"], word.get("date", "")]
        for side, name in enumerate(comparison["strategies"]):
            # A lost game's list ends with the secret, one past the limit, which was never played.
            guesses = word["games"][side][:max_guesses]
            rows.append([labels[side], name, f"{word['scores'][side]:g}", _game_text(guesses)])
    return rows


def _game_text(guesses: list[str]) -> str:
    """A game's guesses on one line. Empty ones were never played, as the game was forfeited."""
    played = [guess for guess in guesses if guess]
    if len(played) < len(guesses):
        played.append("(forfeit)")
    return " ".join(played)
