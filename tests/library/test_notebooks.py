"""The dicts of `explain`, `review` and `versus`, which a notebook shows as tables."""

import copy
import json
import pickle
import re

import pytest
from support import WORDS

import arena

NAME = "<b>$x$</b>"


def last(turn):
    turn.note(remark="<script>")
    return turn.candidates[-1]


CALLS = {
    "explain": lambda: arena.explain({NAME: last}, WORDS[3], answers=WORDS),
    "review": lambda: arena.review({NAME: last}, answers=WORDS),
    "versus": lambda: arena.versus({NAME: last}, "entropy", answers=WORDS),
}


@pytest.mark.parametrize("function", CALLS)
def test_findings_stay_dicts(function):
    findings = CALLS[function]()
    plain = json.loads(json.dumps(findings))
    assert isinstance(findings, dict)
    assert findings == plain
    assert repr(findings) == repr(dict(findings))
    for copied in (pickle.loads(pickle.dumps(findings)), copy.deepcopy(findings)):
        assert copied == plain
        assert type(copied) is dict


@pytest.mark.parametrize("function", CALLS)
def test_a_users_text_stays_text_in_a_table(function):
    html = CALLS[function]()._repr_html_()
    assert "&lt;b&gt;$x$&lt;/b&gt;" in html
    assert "<script>" not in html
    assert "mathjax_ignore" in html


def test_findings_that_have_lost_a_key_are_shown_as_a_plain_dict():
    review = CALLS["review"]()
    del review["positions"]
    assert review._repr_html_() is None


@pytest.mark.parametrize(
    ("function", "key", "rows_each"),
    [("explain", "moves", 1), ("review", "positions", 1), ("versus", "words", 2)],
)
def test_the_table_has_rows_for_the_findings(function, key, rows_each):
    findings = CALLS[function]()
    _heading, *rows = re.findall("<tr>", findings._repr_html_())
    assert findings[key]
    assert len(rows) == rows_each * min(len(findings[key]), 10)
