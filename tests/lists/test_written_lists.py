"""Any list of words that `json.dump` or `csv.writer` writes reads back as those words."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from arena.lists.reader import WordListReader

# Words that could pass for a constant, a heading, a total, a month or a missing value.
TRICKY_WORDS = (
    *("nan", "nil", "sum", "mot", "may", "true", "null", "none", "word", "keys", "data", "date"),
    *("false", "words", "guess", "total", "index", "count", "value", "march"),
    *("answer", "secret", "values", "wordle", "import", "export"),
)
TRICKY_NUMBERS = ("007", "2024", "02347", "20240112")
TRICKY_EQUATIONS = ("1e5", "=1+1", "1+2=3", "8*9=72", "1/2/24", "*8/4=2")
# Each alphabet, with the tricky words that a list in it may have. No letter changes in lower case
# or under NFC. Two of them take a surrogate pair in JSON.
ALPHABETS = {
    "abcdefghijklmnopqrstuvwxyz": TRICKY_WORDS,
    "aeinñßçéöı": TRICKY_WORDS,
    "жветрαβγשלכ語한\U00010428\U00020000": (),
    "0123456789": TRICKY_NUMBERS,
    "0123456789+-*/=": TRICKY_EQUATIONS,
    "12+-*/=()^.²": TRICKY_EQUATIONS,
}
# In plain text, these begin a comment or draw a rule under a heading. The user is told of each.
COMMENT = re.compile(r"//|[-=+]*(---|===)[-=+]*$")
EXAMPLES = 100


@st.composite
def word_lists(draw):
    """Distinct words of one length and one alphabet, in any order, perhaps with tricky ones."""
    length = draw(st.integers(3, 8))
    alphabet = draw(st.sampled_from(list(ALPHABETS)))
    word = st.text(alphabet, min_size=length, max_size=length)
    if tricky := [each for each in ALPHABETS[alphabet] if len(each) == length]:
        word |= st.sampled_from(tricky)
    return draw(st.lists(word, min_size=1, max_size=12, unique=True))


def read(text, name, **options):
    return WordListReader(**options).read_data(text.encode(), Path(name))


JSON_SETTINGS = st.fixed_dictionaries(
    {
        "ensure_ascii": st.booleans(),
        "indent": st.sampled_from([None, 0, 2, 4, "\t"]),
        "separators": st.sampled_from([None, (",", ":"), (", ", ": "), (" , ", " : ")]),
        "sort_keys": st.booleans(),
    }
)
JSON_LAYOUTS = {
    "list": lambda words: words,
    "list in an object": lambda words: {"words": words},
    "list beside settings": lambda words: {"list": words, "language": "español", "version": 2},
    "records": lambda words: [{"word": word} for word in words],
    "numbered records": lambda words: [{"word": word, "id": n} for n, word in enumerate(words)],
    "records in an object": lambda words: {"data": [{"word": word, "n": 3} for word in words]},
}


@pytest.mark.parametrize("layout", JSON_LAYOUTS)
@settings(max_examples=EXAMPLES)
@given(word_lists(), JSON_SETTINGS, st.sampled_from(["a.json", "a.txt"]))
def test_what_json_dump_writes_is_read_back(layout, words, dump_settings, name):
    text = json.dumps(JSON_LAYOUTS[layout](words), **dump_settings)
    assert read(text, name) == tuple(sorted(words))


@pytest.mark.parametrize(
    "layout",
    [lambda words: [[w, 3] for w in words], lambda words: dict.fromkeys(words, 3)],
    ids=["pairs", "keys"],
)
@given(
    st.lists(st.text("abzñßıж語", min_size=5, max_size=5), min_size=2, unique=True), JSON_SETTINGS
)
def test_words_that_json_dump_writes_with_counts_are_read_back(layout, words, dump_settings):
    assert read(json.dumps(layout(words), **dump_settings), "a.json") == tuple(sorted(words))


@pytest.mark.parametrize("layout", ["list", "list beside settings"])
@pytest.mark.parametrize("name", ["a.json", "a.txt"])
@given(
    st.lists(st.text("añ1\"'\\/#*[]{}:", min_size=5, max_size=5), min_size=1, unique=True),
    JSON_SETTINGS,
)
def test_signs_of_jsons_own_syntax_are_read_back_as_letters(layout, name, words, dump_settings):
    text = json.dumps(JSON_LAYOUTS[layout](words), **dump_settings)
    assert read(text, name) == tuple(sorted(words))


CSV_SETTINGS = st.fixed_dictionaries(
    {"dialect": st.sampled_from(["excel", "excel-tab", "unix"])},
    optional={
        "delimiter": st.sampled_from(",;\t| "),
        "quoting": st.sampled_from(
            [csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC, csv.QUOTE_NONE]
        ),
        "lineterminator": st.sampled_from(["\r\n", "\n", "\r"]),
    },
)
HEADINGS = st.sampled_from(["word", "words", "Word", "WORD", "answer", "Solution"])
CSV_LAYOUTS = {
    "column": lambda words, _: [[word] for word in words],
    "row": lambda words, _: [words],
    "headed column": lambda words, heading: [[heading], *([word] for word in words)],
    "headed row": lambda words, heading: [[heading], words],
    "numbered table": lambda words, heading: [["id", heading], *enumerate(words, 1)],
    "table of counts": lambda words, heading: [[heading, "n"], *([word, 17] for word in words)],
}


@pytest.mark.parametrize("layout", CSV_LAYOUTS)
@settings(max_examples=EXAMPLES)
@given(word_lists(), HEADINGS, CSV_SETTINGS)
def test_what_csv_writer_writes_is_read_back(layout, words, heading, writer_settings):
    assume(not any(map(COMMENT.match, words)))
    file = io.StringIO(newline="")
    csv.writer(file, **writer_settings).writerows(CSV_LAYOUTS[layout](words, heading))

    # "words" above other five-letter words is the very file that a list starting with it gives.
    is_one_column = layout == "headed column" or (layout == "headed row" and len(words) == 1)
    could_be_word = is_one_column and heading.islower() and len(heading) == len(words[0])
    column = heading if could_be_word else None
    assert read(file.getvalue(), "a.csv", column=column) == tuple(sorted(words))
