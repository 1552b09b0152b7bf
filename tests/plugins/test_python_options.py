"""Options that are given in Python: to `arena.strategy`, or in a `functools.partial`."""

import pickle
from functools import partial, update_wrapper, wraps

import numpy as np
import pytest
from support import WORDS

import arena


def nth(turn, *, place=0, price=len, table=None, api_key="", label=""):
    """Play the candidate at this place, or at the place that a table gives for the move."""
    if table is not None:
        place = table[len(turn.history)]
    return turn.candidates[place % len(turn.candidates)]


def rows_by_name(*entrants, **options):
    return {row["strategy"]: row for row in arena.run(*entrants, answers=WORDS, **options).rows}


def name_of(entrant):
    [name] = rows_by_name(entrant)
    return name


def test_two_partials_of_one_function_are_named_with_their_options():
    rows = rows_by_name(partial(nth, place=1), partial(nth, place=-1), nth)
    assert set(rows) == {"nth", "nth:place=1", "nth:place=-1"}


@pytest.mark.parametrize(
    ("entrant", "name"),
    [
        (partial(nth, place=0), "nth"),
        (partial(nth, place=np.int64(2), price=np.log2), "nth:place=2:price=log2"),
        (partial(nth, table=np.arange(6)), "nth"),
        (partial(nth, table=(0, 1, 0, 1, 0, 1)), "nth:table=0,1,0,1,0,1"),
        (partial(nth, api_key="sk-0123456789abcdef"), "nth"),
        (partial(lambda place, turn: nth(turn, place=place), 3), "lambda:place=3"),
        (partial(update_wrapper(partial(nth, place=1), nth), label="a"), "nth:label=a:place=1"),
    ],
)
def test_a_rows_name_has_the_options_that_have_a_short_and_harmless_text(entrant, name):
    assert name_of(entrant) == name


def test_a_partial_that_was_given_a_name_keeps_it():
    named = partial(nth, place=1)
    named.__name__ = "second"
    assert name_of(named) == "second"


@pytest.mark.parametrize("jobs", [0, 1])
def test_a_function_takes_options_and_an_opener(jobs):
    entrant = arena.strategy(nth, place=-1, opener=WORDS[5].upper())
    [(name, row)] = rows_by_name(entrant, jobs=jobs).items()
    assert name == f"nth:opener={WORDS[5]}:place=-1"
    assert row["opener"] == WORDS[5]
    assert row["options"]["place"] == -1
    assert entrant(arena.start(answers=WORDS)) == WORDS[5]


def test_a_function_gets_its_values_as_they_are_even_after_pickling():
    entrant = pickle.loads(pickle.dumps(arena.strategy(nth, table=np.arange(3, 9), opener=None)))
    assert entrant(arena.start(answers=WORDS)) == WORDS[3]


def test_options_for_a_spec_make_the_entrant_of_the_command_line(plugin):
    file = plugin("mine", options="depth=1, sizes=(1,), extra: dict = None")
    by_keywords = arena.strategy(f"{file}:depth=2", depth=3, sizes=[4, 5], extra={"a": 1})
    by_text = f'{file}:depth=3:sizes=4,5:extra={{"a": 1}}'
    assert list(rows_by_name(by_keywords, by_text)) == [name_of(by_text)]


def test_a_built_in_with_options_has_a_command_that_repeats_it():
    result = arena.run(arena.strategy("entropy", opener="crane"), sample=5)
    assert "arena run entropy:opener=crane --sample 5" in result.render("markdown")


def test_a_loaded_strategy_takes_more_options():
    first = arena.strategy(nth, place=1, opener=WORDS[0])
    assert name_of(arena.strategy(first, place=2)) == f"nth:opener={WORDS[0]}:place=2"


@pytest.mark.usual_jobs
def test_a_function_that_calls_a_loaded_function_plays_in_a_worker():
    inner = arena.strategy(nth, place=-1)
    outer = arena.strategy(lambda turn: inner(turn))
    [row] = rows_by_name(lambda turn: outer(turn)).values()
    assert row["opener"] == WORDS[-1]


def test_a_wrapper_of_a_loaded_strategy_is_played_and_not_what_it_wraps():
    @wraps(arena.strategy("entropy"))
    def wrapper(turn):
        return turn.candidates[-1]

    [row] = rows_by_name(wrapper).values()
    assert row["opener"] == WORDS[-1]


@pytest.mark.parametrize(
    ("entrant", "options", "message"),
    [
        (nth, {"plaice": 1}, 'no option "plaice". Did you mean "place"'),
        ("optimal", {"efort": 1}, 'no option "efort"'),
        ("optimal", {"effort": np.arange(2)}, "Import its function"),
        (partial(nth, opener="crane"), {}, "a partial cannot give it an opener"),
        (lambda turn, *, memory=3: "", {"memory": 5}, "memory= is both an option of lambda"),
        (nth, {"opener": "xyzzy"}, '"xyzzy" is not an allowed guess'),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(entrant, options, message):
    with pytest.raises(arena.ArenaError, match=message):
        arena.run(arena.strategy(entrant, **options), answers=WORDS)
