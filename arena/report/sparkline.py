"""The small chart that ends each line of a text table: games won in 1, 2, ... guesses, and lost.

123456X
·▁▇█▂▁·
"""

from arena.results.standings import LeaderboardRow

_BARS = "▁▂▃▄▅▆▇█"
_NO_GAMES = "·"

# With a higher limit of guesses, the last bar of wins counts all the longer wins too.
_MOST_BARS_OF_WINS = 10


def sparkline_heading(max_guesses: int) -> str:
    """The heading of a table's small bar chart of scores, with one character a bar: `123456X`.

    Each bar of wins has the last digit of its number of guesses, and X is for the lost games. The
    bars of wins are capped, to keep the table narrow.
    """
    bars_of_wins = min(max_guesses, _MOST_BARS_OF_WINS)
    digits = [str(guesses % 10) for guesses in range(1, bars_of_wins + 1)]
    return "".join(digits) + "X"


def sparkline(row: LeaderboardRow) -> str:
    """A row's distribution of scores as bars, scaled to the tallest. It is empty with no score.

    There is one character for the wins in each number of guesses, and a last for the losses, as in
    `·▁▇█▂▁·`. With a high limit of guesses, the last bar of wins counts all the longer wins too.
    """
    if row["distribution"] is None:
        return ""

    *wins, losses = row["distribution"]
    last = min(len(wins), _MOST_BARS_OF_WINS) - 1
    counts = [*wins[:last], sum(wins[last:]), losses]

    tallest = max(counts)
    bars = []
    for count in counts:
        if count:
            height = round(count / tallest * (len(_BARS) - 1))
            bars.append(_BARS[height])
        else:
            bars.append(_NO_GAMES)
    return "".join(bars)
