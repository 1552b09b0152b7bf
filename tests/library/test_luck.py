"""What a sample can tell, and what it cannot."""

import random
from dataclasses import replace
from statistics import fmean, stdev

import pytest
from msgspec import structs
from support import WORDS

import arena
from arena.challenges.challenge import sample_words
from arena.game.game_list import GameList
from arena.library.result import data_of
from arena.lists import shipped
from arena.results.comparing import Difference, Performance
from arena.results.intervals import sample_ci95


@pytest.mark.parametrize("size", [50, 300])
def test_the_interval_covers_the_true_mean_19_times_in_20(size):
    answers = shipped.answers("nyt")[::5]
    data = data_of(arena.run("entropy", "frequency", answers=answers))
    challenge = replace(data.challenge, sampled_from=len(answers))

    def restricted_to(entrant, secrets):
        """The entrant's row, with its games on these secrets alone."""
        [played] = entrant.rounds
        games = GameList.of([game for game in played.games if game.secret in secrets], 6)
        return structs.replace(entrant, rounds=(structs.replace(played, games=games),))

    def error(whole, part):
        """How far the mean of a sample of a row's games is from the mean of them all."""
        return part.rounds[0].total / size - whole.rounds[0].total / len(answers)

    alone = []
    paired = []
    for seed in range(400):
        secrets = set(sample_words(answers, size, seed))
        parts = [restricted_to(entrant, secrets) for entrant in data.entrants]
        first, second = map(error, data.entrants, parts)
        alone.append(abs(first) <= sample_ci95(parts[0], challenge))
        difference = Difference(*map(Performance, parts), challenge)
        paired.append(abs(first - second) <= difference.sample_ci95)
    assert fmean(alone) == pytest.approx(0.95, abs=0.03)
    assert fmean(paired) == pytest.approx(0.95, abs=0.03)


def test_a_sample_shows_its_interval_with_fewer_decimals():
    result = arena.run("frequency", sample=50)
    [row] = result.rows
    scores = list(map(len, result.games("frequency").values()))
    assert row["lost"] == 0
    expected = 2.0096 * stdev(scores) / 50**0.5 * (1 - 50 / 2309) ** 0.5
    assert row["sample_ci95"] == pytest.approx(expected, abs=1e-4)
    assert f" {row['mean']:.2f} ±{expected:.2f} " in result.render()


@pytest.mark.parametrize("options", [{}, {"secrets": WORDS}, {"sample": 999}, {"sample": 1}])
def test_there_is_no_sample_interval_for_all_the_answers_or_for_one_game(options):
    assert arena.run("frequency", answers=WORDS, **options).rows[0]["sample_ci95"] is None


def test_equal_scores_do_not_pass_for_certainty():
    [row] = arena.run(lambda turn: "aahed", sample=20).rows
    assert row["mean"] == 7
    assert row["sample_ci95"] == pytest.approx(0.139, abs=1e-3)


@pytest.mark.parametrize(
    ("second", "options", "verdict"),
    [
        ("minimax", {}, "entropy takes fewer guesses. Every secret was played"),
        ("most-parts", {"sample": 50}, "could be luck"),
        ("random-filter", {"sample": 50}, "entropy takes fewer guesses, by more than luck"),
        (lambda turn: "aahed", {"sample": 3}, "could be luck"),
    ],
)
def test_versus_says_whether_a_difference_is_more_than_luck(second, options, verdict):
    comparison = arena.versus("entropy", second, **options)
    assert verdict in comparison["verdict"]
    assert (comparison["sample_ci95"] is None) == (not options)


def frequency_by_game(turn):
    frequency = arena.strategy("frequency")
    while True:
        turn = yield frequency(turn)


def test_a_generators_regrets_are_its_functions_and_add_up_to_its_distance_from_best_play():
    def regrets(review):
        return [(position["history"], position["regret"]) for position in review["positions"]]

    of_generator = arena.review(frequency_by_game, answers=WORDS)
    of_function = arena.review("frequency", answers=WORDS)
    for key in ("total", "optimum"):
        assert of_generator[key] == of_function[key]
    assert regrets(of_generator) == regrets(of_function)
    assert regrets(of_function) != []

    distance = of_generator["total"] - of_generator["optimum"]
    assert of_generator["regret_per_game"] == pytest.approx(distance / len(WORDS), abs=1e-4)
    per_move = distance / of_generator["moves"]
    assert of_generator["regret_per_move"] == pytest.approx(per_move, abs=1e-4)


def test_review_takes_games_that_are_inconsistent_or_forfeited(cli, plugin, small):
    source = random.Random(0)

    def careless(turn):
        while True:
            turn = yield source.choice([*turn.candidates, "xyzzy"])

    review = arena.review(careless, answers=WORDS, sample=20)
    assert review["regret_per_game"] > review["regret_per_move"]
    assert review["regret_per_move"] > 0
    assert "(forfeit)" in [each["played"] for each in review["positions"]]
    entrant = plugin("mine", "while True: turn = yield turn.candidates[0]")
    assert "guesses per move" in " ".join(cli("review", entrant, *small, "-j0").out.split())


def test_one_round_of_a_random_function_gives_no_verdict():
    def opening_by_chance(turn):
        return turn.rng.choice(turn.candidates)

    def the_same_reversed(turn):
        return turn.rng.choice(turn.candidates[::-1])

    for seed in range(5):
        comparison = arena.versus(
            opening_by_chance, the_same_reversed, rounds=1, sample=300, seed=seed
        )
        assert "could be luck. It would take more rounds" in comparison["verdict"]
        assert comparison["sample_ci95"] is None
