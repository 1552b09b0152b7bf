"""Rounds with chosen scores, for testing the statistics without playing."""

from arena.game.game_list import GameList
from arena.game.games import PlayedGame
from arena.results.data import Round


def round_with_scores(secrets, scores):
    """A round of six-guess games in which each secret has the given score. A 7 is a lost game."""
    games = []
    for secret, score in zip(secrets, scores, strict=True):
        guesses = ["zzzzz"] * (score - 1) + [secret]
        games.append(PlayedGame(secret, tuple(guesses[:6])))
    return Round(GameList.of(games, 6), seconds=0)
