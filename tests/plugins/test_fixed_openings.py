"""The option `opener`, and `openers --after`, which ranks the next word of an opening."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import MODES, WORDS, first_candidate, word_lists

import arena


def first_candidate_by_game(turn):
    while True:
        turn = yield turn.candidates[0]


def test_an_opening_is_played_while_it_is_followed_even_with_one_candidate_left():
    scripted = arena.strategy("frequency:opener=crane,moist")
    start = arena.start()
    assert scripted(start) == "crane"
    assert scripted(start.after("crane", "GBBBB")) == "moist"
    assert scripted(start.after("crane", "GGGGB")) == "moist"
    assert scripted(start.after("slate", "BBBBB")) != "moist"


def test_a_word_that_hard_mode_forbids_gives_its_place_to_the_next():
    scripted = arena.strategy("frequency:opener=crane,moist,cloud,chump")
    second = arena.start(hard=True).after("crane", "GBBBB")
    assert scripted(second) == "cloud"
    assert scripted(second.after("cloud", "GBBBB")) == "chump"


def test_a_narrowed_turn_gets_no_fixed_word_that_it_lacks():
    scripted = arena.strategy("entropy:opener=crane")
    assert scripted(arena.start().only(["slate"])) == "slate"


@pytest.mark.parametrize("strategy", [first_candidate, first_candidate_by_game])
def test_every_game_has_the_fixed_words_until_it_is_won(strategy):
    opening = WORDS[:3]
    result = arena.run({"fixed": arena.strategy(strategy, opener=opening)}, answers=WORDS)
    for secret, guesses in result.games("fixed").items():
        expected = opening[: opening.index(secret) + 1] if secret in opening else opening
        assert guesses[:3] == expected


def test_the_board_says_in_how_many_games_a_word_was_skipped():
    first, second = WORDS[:2]
    name = f"frequency:opener={first},{second}"
    result = arena.run(name, answers=WORDS, hard=True)
    skips = sum(game[1] != second for game in result.games(name).values() if len(game) > 1)

    assert 0 < skips < len(WORDS)
    remark = f'fixed word "{second}" in {skips} of {len(WORDS)} games, as hard mode forbade it'
    assert remark in result.render("markdown")
    assert "skipped" not in arena.run(name, answers=WORDS).render()
    assert remark in " ".join(text.get_text() for text in result.figure().texts)

    [ranked] = arena.openers(after=first, only=second, answers=WORDS, hard=True)["openers"]
    assert ranked["skipped"] == skips


@settings(max_examples=25)
@given(
    word_lists(lengths=(3, 4), most=14),
    st.sampled_from(MODES),
    st.integers(1, 2),
    st.integers(3, 5),
    st.randoms(use_true_random=False),
)
def test_openers_after_gives_the_scores_of_the_fixed_openings(words, mode, fixed, limit, rng):
    answers = rng.sample(words, rng.randint(1, len(words)))
    rules = {"answers": answers, "guesses": words, "max_guesses": limit, **mode}
    after = rng.choices(words, k=fixed)

    def scores_by_running(strategy):
        entrants = {word: arena.strategy(strategy, opener=[*after, word]) for word in words}
        rows = arena.run(entrants, **rules).rows
        return sorted((row["lost"], row["total"], row["strategy"]) for row in rows)

    def scores_by_ranking(strategy, **options):
        ranking = arena.openers(strategy, after=after, **options, **rules)
        assert ranking["after"] == after
        return [(each["lost"], each["total"], each["word"]) for each in ranking["openers"]]

    by_best_play = scores_by_running("optimal")
    assert scores_by_ranking(None, only=words) == by_best_play
    assert scores_by_ranking(None, prove=True, top=2) == by_best_play[:2]
    assert scores_by_ranking(first_candidate, top=len(words)) == scores_by_running(first_candidate)


def test_the_table_shows_each_opening_as_the_option_takes_it(cli, small):
    typed = f"{WORDS[0].upper()}, {WORDS[1]}"
    outcome = cli("openers", "--after", typed, "--only", WORDS[2], *small, "-j0")
    assert ",".join(WORDS[:3]) in outcome.out
    assert "skipped" not in outcome.out
    assert "skipped" in cli("openers", "--after", typed, "--hard", *small, "-j0").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--after", "xyzzy"], '"xyzzy" is not an allowed guess'),
        (["--after", WORDS[0], "--max-guesses", "1"], "leaves no guess to rank"),
        ([f"entropy:opener={WORDS[0]}", "--after", WORDS[1]], "already has an opener"),
    ],
)
def test_an_opening_that_cannot_be_ranked_is_refused(cli, small, arguments, message):
    outcome = cli("openers", *arguments, *small, "-j0")
    assert outcome.code == 2
    assert message in outcome.err
