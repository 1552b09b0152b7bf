"""What arrays find in a whole round agrees with playing through its games one by one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import word_lists

from arena.errors import VerificationError
from arena.faults import Fault, FaultKind
from arena.game.game_arrays import GameArrays
from arena.game.game_list import GameList
from arena.game.games import PlayedGame, replay_games
from arena.game.modes import Mode
from arena.game.rules import make_rules

LIMIT = 4


@st.composite
def rounds(draw, plays_on=False):
    """A word list, and games that mostly keep to one tree, with some forfeits and slips.

    With `plays_on`, a slip may also go on after the secret is found.
    """
    words = draw(word_lists(lengths=(1, 3, 32)))
    choices = st.sampled_from([*words, *words, "forfeit one", "forfeit two"])
    slips = draw(st.sampled_from([0, 0, 1, 10]))
    tree = {}
    games = []
    for secret in draw(st.permutations(words)):
        game = PlayedGame(secret, ())
        while len(game.guesses) < LIMIT and not game.unplayed:
            if game.history not in tree:
                tree[game.history] = draw(choices)
            is_slip = slips and draw(st.integers(1, 40)) <= slips
            move = draw(choices) if is_slip else tree[game.history]
            if move not in words:
                fault = Fault(FaultKind.EXCEPTION, move)
                game = game._replace(unplayed=LIMIT - len(game.guesses), forfeit=fault)
                break
            game = game._replace(guesses=(*game.guesses, move))
            if move == secret and not (is_slip and plays_on):
                break
        games.append(game)
    return words, games


def shared_counts_one_by_one(games):
    move_at = {}
    counts = []
    for game in games:
        moves = [*game.guesses, game.forfeit] if game.forfeit else game.guesses
        positions = [game.history[:depth] for depth in range(len(moves))]
        counts.append(sum(position in move_at for position in positions))
        for position, move in zip(positions, moves, strict=True):
            if move_at.setdefault(position, move) != move:
                return None
    return counts


def replay_accepts(games, rules):
    """Whether the games are legal, and each line is just what its game would be written as."""
    try:
        replay_games(games, rules)
    except VerificationError:
        return False
    return [",".join(game.words) for game in games] == list(games.lines)


def listed_games(games):
    return GameList.of(games, LIMIT)


@given(rounds())
def test_a_list_gives_back_its_games_and_their_figures(words_and_games):
    _, games = words_and_games
    listed = listed_games(games)
    assert [listed[index] for index in range(-len(games), 0)] == games == list(listed)
    assert listed.secrets == [game.secret for game in games]
    assert listed.scores == [game.score for game in games]
    assert listed.lost_indexes == [index for index, game in enumerate(games) if not game.solved]
    assert listed.openers == {game.guesses[0] for game in games if game.guesses}


@given(rounds(), st.integers(0, 5))
def test_merged_lists_have_the_games_of_both_in_order(words_and_games, count):
    _, games = words_and_games
    games = [game._replace(refused=index % 2) for index, game in enumerate(games)]
    merged = listed_games(games[:count]).merged_with(listed_games(games[count:]))
    assert list(merged) == sorted(games, key=lambda game: game.key)


@given(rounds())
def test_the_shared_moves_are_those_of_a_plain_replay(words_and_games):
    words, games = words_and_games
    rules = make_rules(tuple(words), tuple(words), Mode.NORMAL, LIMIT)
    counts = GameArrays(listed_games(games), rules).shared_move_counts()
    found = None if counts is None else counts.tolist()
    assert found == shared_counts_one_by_one(games)


@pytest.mark.parametrize("mode", Mode)
@given(rounds(plays_on=True), st.booleans())
def test_a_game_keeps_the_rules_just_when_a_replay_accepts_it(mode, words_and_games, lacks_a_word):
    words, games = words_and_games
    allowed = tuple(words[1:] if lacks_a_word and len(words) > 1 else words)
    rules = make_rules(allowed, allowed, mode, LIMIT)

    games = [game for game in games if game.secret in allowed]
    for some_games in [games, *([game] for game in games)]:
        listed = listed_games(some_games)
        assert GameArrays(listed, rules).keep_the_rules() == replay_accepts(listed, rules)


@given(st.lists(st.lists(st.sampled_from(["ab", "ba", "bb", "", "zz"]), max_size=7), max_size=2))
def test_no_line_keeps_the_rules_that_a_replay_would_refuse(lines_of_words):
    rules = make_rules(("aa", "ab"), ("aa", "ab", "ba", "bb"), Mode.NORMAL, LIMIT)
    lines = [",".join([*words, "ab"]) for words in lines_of_words]
    listed = GameList(lines, LIMIT, dates=[], forfeits={}, refusals={})
    assert GameArrays(listed, rules).keep_the_rules() == replay_accepts(listed, rules)


def test_no_games_are_a_tree():
    rules = make_rules(("aa",), ("aa",), Mode.NORMAL, LIMIT)
    assert GameArrays(listed_games([]), rules).shared_move_counts().tolist() == []
