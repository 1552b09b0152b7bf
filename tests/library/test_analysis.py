"""`check`, `explain`, `versus`, `review` and `openers`."""

import functools
from pathlib import Path

import pytest
from support import WORDS

import arena
from arena.analysis import opener_scorers
from arena.lists import shipped


@pytest.mark.parametrize(
    ("body", "trial", "advice"),
    [
        (
            "return 'crane' if not turn.history else turn.candidates[0]",
            "another word length",
            "option opener",
        ),
        (
            "return turn.rules.guesses[0] if turn.guesses_left == 5 else turn.candidates[0]",
            "hard mode",
            "breaks hard mode",
        ),
        (
            "return next(w for w in turn.candidates if w in turn.rules.answers)",
            "secrets off the list",
            "not in rules.answers",
        ),
        (
            "import random; return random.choice(turn.candidates)",
            "hidden state and unseeded randomness",
            "turn.rng",
        ),
        (
            "return next(iter(set(turn.candidates)))",
            "hidden state and unseeded randomness",
            "sort any set",
        ),
    ],
)
def test_check_finds_each_kind_of_fault(cli, plugin, body, trial, advice):
    outcome = cli("check", plugin("mine", body), "-j0", "--format", "json")
    faults = {each["trial"]: each["fault"] for each in outcome.json["findings"] if each["fault"]}
    assert outcome.code == 1
    assert list(faults) == [trial]
    assert advice in faults[trial]


def test_check_tries_strict_mode_only_if_asked(cli, small, plugin):
    body = "return turn.rules.answers[0] if turn.rules.strict else turn.candidates[0]"
    command = ["check", plugin("mine", body), *small, "-j0"]
    assert cli(*command).code == 0
    assert "FAIL  mine: strict mode" in cli(*command, "--strict").out


def test_check_raises_from_python():
    with pytest.raises(arena.ArenaError, match="failed on the first guess: it returned None"):
        arena.check(lambda turn: None)


def test_explain_shows_the_game_that_the_tournament_played(cli, small):
    games = arena.run("random", answers=WORDS, seed=5, rounds=2).games("random", 2)
    secret = max(games, key=lambda word: len(games[word]))
    command = ["explain", "random", secret.upper(), *small, "--seed", 5, "--round", 2]
    moves = cli(*command, "--format", "json").json["moves"]
    assert tuple(move["guess"] for move in moves) == games[secret]
    assert 2 ** sum(move["bits"] for move in moves) == pytest.approx(len(WORDS), rel=0.01)
    assert moves[0]["best"] == arena.solve(arena.start(answers=WORDS)).guess
    assert f"Won in {len(moves)} guesses" in cli(*command).out


def test_explain_follows_a_secret_off_the_list(cli):
    outcome = cli("explain", "entropy", "guano")
    assert outcome.code == 0
    assert "no listed answer fits" in outcome.out


def test_versus_counts_wins_ties_and_losses(cli, small):
    result = arena.run("entropy", "frequency", answers=WORDS)
    gaps = [len(result.games("entropy")[w]) - len(result.games("frequency")[w]) for w in WORDS]
    duel = cli("versus", "entropy", "frequency", *small, "-j0", "--format", "json").json
    assert duel["wins"] == sum(gap < 0 for gap in gaps)
    assert duel["ties"] == gaps.count(0)
    assert duel["losses"] == sum(gap > 0 for gap in gaps)
    assert duel["difference"] == round(sum(gaps) / len(gaps), 4)
    assert duel["ci95"] is None
    first, second = duel["words"][0]["scores"]
    assert abs(first - second) == max(map(abs, gaps))
    assert "95% interval" in cli("versus", "random", "entropy", *small, "-j0").out


def test_regrets_add_up_to_the_distance_from_the_optimum(cli):
    review = cli("review", "entropy", "-j0", "--format", "json").json
    regrets = [position["regret"] for position in review["positions"]]
    assert review["optimum"] == 7883
    assert review["total"] == 7915
    assert sum(regrets) == 32
    assert regrets == sorted(regrets, reverse=True)
    assert review["proven"] is False
    assert review["proven_after_opener"] is True


@pytest.mark.parametrize("secrets", [[], ["--sample", 30]])
def test_review_stays_true_with_losses_and_chance(cli, small, secrets):
    command = ["review", "random-filter", *small, *secrets, "--max-guesses", 2, "--round", 2, "-j0"]
    review = cli(*command, "--format", "json").json
    positions = review["positions"]
    assert sum(each["regret"] for each in positions) == review["total"] - review["optimum"]
    extra_losses = sum(position["extra_losses"] for position in positions)
    assert extra_losses == review["lost"] - review["optimum_lost"]
    assert extra_losses > 0
    assert "counts round 2" in cli(*command).out


@pytest.fixture
def ranking(cli):
    """A list of words, and a function that runs `arena openers` on it with more options."""
    words = shipped.answers("nyt")[::20]
    Path("words.txt").write_text("\n".join(words))

    def run(*options):
        return cli("openers", "--answers", "words.txt", "-j0", "--format", "json", *options)

    return words, run


@pytest.mark.parametrize("strict", [False, True])
def test_a_proof_ranks_openers_as_solving_each_does(ranking, strict):
    words, run = ranking
    turn = arena.start(answers=words, strict=strict)
    solved = sorted((arena.solve(turn.only([word])).total, word) for word in words)
    mode = ["--strict"] if strict else []
    proof = run("--prove", "--top", 3, *mode).json
    assert [(each["total"], each["word"]) for each in proof["openers"]] == solved[:3]
    assert proof["proven"]


def test_without_a_proof_openers_looks_past_those_with_the_most_groups():
    primes = [str(n) for n in range(1000, 10_000) if all(n % d for d in range(2, 100))]
    quick = arena.openers(answers=primes, top=1, prove=False, jobs=0)
    proof = arena.openers(answers=primes, top=1, prove=True, jobs=0)
    assert quick["openers"] == proof["openers"]
    assert not quick["proven"]
    assert quick["tried"] < len(primes) / 2
    turn = arena.start(answers=primes)
    assert proof["openers"][0]["word"] not in turn.ranked(turn.costs(lambda size: -1), 40)


def test_openers_can_be_ranked_by_an_entrant(ranking):
    words, run = ranking
    rows = arena.run(*(f"frequency:opener={word}" for word in words[:3]), answers=words).rows
    ranked = run("frequency", "--only", ",".join(words[:3])).json["openers"]
    expected = [(row["opener"], row["total"]) for row in rows]
    assert [(opener["word"], opener["total"]) for opener in ranked] == expected


def test_an_interrupted_proof_resumes(ranking, monkeypatch):
    words, run = ranking
    whole = run("--prove").json
    searched = []
    prove = opener_scorers.score_openers

    @functools.wraps(prove)
    def interrupted_once(rules, after, batch, *limits):
        if len(searched) == 25:
            searched.append(None)
            raise KeyboardInterrupt
        searched.extend(batch)
        return prove(rules, after, batch, *limits)

    monkeypatch.setattr(opener_scorers, "score_openers", interrupted_once)
    assert run("--prove").code == 130
    [journal] = Path("results/runs").iterdir()
    journal.write_bytes(journal.read_bytes() + b'\n["cut')
    resumed = run("--prove")
    assert "Resuming: 25 of" in resumed.err
    assert resumed.json == whole
    assert sorted(filter(None, searched)) == list(words)
    assert not journal.exists()


def test_check_warns_of_a_strategy_that_ignores_the_clues(cli, plugin, small):
    outcome = cli("check", plugin("mine", "return turn.legal[0]"), *small, "-j0")
    assert outcome.code == 0
    assert f'plays "{min(WORDS)}" more than once' in outcome.err
