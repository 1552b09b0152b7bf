"""However the positions reach a strategy, its games are those that the rules give."""

from hypothesis import given, settings
from hypothesis import strategies as st
from support import MODES, word_lists

import arena
from arena.game.feedback import split_by_feedback


def play_without_referee(strategy, start, secret):
    """The guesses of one game, played straight from the rules. An illegal guess ends it."""
    turn = start
    while turn.guesses_left and not turn.solved:
        guess = strategy(turn)
        if guess not in turn.legal:
            break
        turn = turn.after(guess, arena.compare(secret, guess))
    return tuple(guess for guess, _ in turn.history)


@given(
    word_lists(most=70),
    st.sampled_from(MODES),
    st.integers(1, 6),
    st.randoms(use_true_random=False),
)
@settings(max_examples=60)
def test_a_function_and_a_generator_play_the_games_that_the_rules_give(words, mode, limit, rng):
    answers = rng.sample(words, rng.randint(1, len(words)))
    rules = {"answers": answers, "guesses": words, "max_guesses": limit, **mode}
    moves = {}

    def function(turn):
        """Mostly a candidate, and at times any word, which may be illegal."""
        choices = turn.candidates if rng.random() < 0.9 else words
        return moves.setdefault(turn.history, rng.choice(choices))

    def generator(turn):
        while True:
            turn = yield function(turn)

    for secrets in (answers, rng.sample(words, rng.randint(1, len(words)))):
        result = arena.run(function, generator, secrets=secrets, forfeit=True, jobs=0, **rules)
        expected = {
            secret: play_without_referee(function, arena.start(**rules), secret)
            for secret in secrets
        }
        assert result.games("function") == expected
        assert result.games("generator") == expected
        assert [row["chance"] for row in result.rows] == ["none", "none"]


@given(word_lists((1, 2, 5, 32), most=40), st.data())
def test_split_groups_words_as_compare_does(words, data):
    guess = data.draw(st.sampled_from([*words, "." * len(words[0]), words[0][::-1]]))
    expected = {}
    for word in words:
        expected.setdefault(arena.compare(word, guess), []).append(word)
    assert {
        key: list(group) for key, group in split_by_feedback(tuple(words), guess).items()
    } == expected
