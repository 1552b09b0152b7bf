"""Reading a daily game's history in all the shapes and spellings that people keep it in."""

import json
import re
from datetime import date, timedelta
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena.days.dated_answers import parse_puzzles
from arena.errors import InputError

DAYS = {date(2024, 1, 12): "crane", date(2024, 1, 13): "march", date(2024, 2, 1): "words"}
BY_ISO_DATE = {str(day): word for day, word in DAYS.items()}


def read(text, encoding="utf-8"):
    return parse_puzzles(text.encode(encoding), "file")


def lines(pattern, days=DAYS):
    """A file with a line for each day.

    In the pattern, {d} is the date, {w} the answer, {W} the answer in capitals, and {n} the
    puzzle's number.
    """
    return "\n".join(
        pattern.format(d=day, w=word, W=word.upper(), n=number)
        for number, (day, word) in enumerate(days.items(), 9)
    )


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(
            {"results": [{"date": d, "number": 1, "word": w} for d, w in BY_ISO_DATE.items()]}
        ),
        json.dumps(BY_ISO_DATE),
        json.dumps({word: day for day, word in BY_ISO_DATE.items()}),
        json.dumps(list(BY_ISO_DATE.items())),
        json.dumps(
            {d[:7]: {e: w for e, w in BY_ISO_DATE.items() if e[:7] == d[:7]} for d in BY_ISO_DATE}
        ),
        json.dumps([{"days": [{"date": d, "word": w}]} for d, w in BY_ISO_DATE.items()]),
        lines("Wordle #{n} ({d:%B %d, %Y}): {W}"),
        lines("| {d} | **{W}** |"),
        lines("{W} 1 {d:%B %d, %Y}"),
        lines("{W} 1035 {d:%B %d, %Y}"),
        lines("{d:%a %b %d %Y} 00:00:00 GMT+0100,{w}"),
        json.dumps({"updated": "2024-03-01", "answers": BY_ISO_DATE}),
        json.dumps({d: {"solution": w, "editor": w[::-1]} for d, w in BY_ISO_DATE.items()}),
        "\n".join(json.dumps({"print_date": d, "solution": w}) for d, w in BY_ISO_DATE.items()),
        lines("{W} {n} {d:%m/%d/%y}"),
        lines("{W} {n} {d:%m/%d/%y}", dict(reversed(DAYS.items()))),
        lines("{n} {W} {d:%d.%m.%y}"),
        lines("#{n} {W} ({d})"),
        lines("{d}: {w}"),
        lines("{d:%A, %B} {d.day}, {d.year} - {W}"),
        "date,word\n" + lines("{d},{w}") + "\n2024-02-02,\n2024-02-03,?",
        "Exported 2024-03-01\n\nDay;Date;Answer\n;;\n" + lines("{d:%a};{d:%d/%m/%Y};{W}"),
        "sep=;\nWord;Date\n" + lines("{w};{d}") + "\nTotal;3",
        "#,Answer,Date\n" + lines('{n},"{w}","{d:%b %d, %Y}"'),
        "first guess,answer,date\n" + lines("sl{n:03},{w},{d}"),
        "| date | word |\n|---|---|\n" + lines("| {d} | {w} |"),
        lines("{d},{w}") + "\n2024-01-12,CRANE",
        *(lines("{W} {n} {d:%m/%d/%y}").replace("13/24", f"13/24{m}") for m in ("@", " *", "[2]")),
        lines("{d}†,{w}*"),
        "var past = [\n" + lines('{{"date": "{d}", "word": "{w}"}},').rstrip(",") + "];",
        "// Ours\nexport default [\n" + lines("{{date: '{d}', word: '{w}'}}, // it's {n}") + "\n]",
        "PAST = [\n" + lines("('{d}', '{w}'),") + "\n]",
        json.dumps({day: [word, 1] for day, word in BY_ISO_DATE.items()}),
        json.dumps(
            {"Jan": dict(list(BY_ISO_DATE.items())[:2]), "Feb": dict(list(BY_ISO_DATE.items())[2:])}
        ),
        "Wordle answers\n" + lines("{d} 10{n:02} {W}"),
        "Wordle answers,,\nDay,Date,Word\n" + lines("{d:%a}x,{d},{w}"),
    ],
    ids=lambda text: "",
)
def test_every_shape_gives_the_same_days_oldest_first(text):
    assert list(read(text).items()) == list(DAYS.items())
    assert read(text.replace("\n", "\r\n"), "utf-16") == DAYS


SPELLINGS = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y%m%d",
    "%y-%m-%d",
    "%m/%d/%Y",
    "%m/%d/%y",
    "%d/%m/%y",
    "%d.%m.%Y",
    "%d-%b-%y",
    "%d %B %Y",
    "%B %dth, %Y",
    "%a, %d %b %Y",
    "%Y年%m月%d日",
    "%Y-%m-%dT%H:%M:%SZ",
    "%m/%d/%Y %I:%M %p",
    "%Y-%m-%d %H:%M:%S",
]


@given(
    st.dates(date(2021, 1, 1), date(2060, 1, 1)),
    st.sampled_from(SPELLINGS),
    st.sampled_from(",; \t"),
)
def test_a_month_of_days_reads_back_in_any_spelling(first, spelling, separator):
    days = {first + timedelta(n): f"word{ascii_lowercase[n % 26]}" for n in range(31)}
    del days[first + timedelta(7)]  # a gap
    # Each % field is formatted by itself, since Windows' strftime takes no Chinese.
    date_pattern = re.sub(r"%\w", r"{d:\g<0>}", spelling)
    assert read(lines(date_pattern + separator + "{w}", days)) == days


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2024,crane\n01/03/2024,moist", "could be 2024-01-02 or 2024-02-01"),
        ("CRANE 1 10/01/26\nMOIST 2 10/02/26", "does not tell the day from the month"),
        ("13/01/2024,crane\n01/14/2024,moist", "day first in 13/01/2024 in line 1, but the month"),
        (
            "2024-01-02,crane\n2024-01-02,moist",
            '2024-01-02: "crane" in line 1 and "moist" in line 2',
        ),
        ('{"2024-01-02": "crane", "2024-01-02": "moist"}', "two answers for 2024-01-02"),
        ("2024-02-28,crane\n2024-02-30,moist", "2024/02/30 in line 2, which is no date"),
        ("2024-01-02,crane\n2024-01-03,moist\n2024-01-04,toa", '"toa" in line 3'),
        ("########,crane\n2024-01-03,moist", 'line 1, where the date of "crane" should be'),
        ("2024-01-02,crane\n,moist\n2024-01-04,toast", 'where the date of "moist" should be'),
        ("date,word\n45293,crane\n45294,moist", "format that column as dates"),
        (
            "2024-01-02,crane,slate\n2024-01-03,moist,trace",
            "two columns that could hold the answers",
        ),
        ("2024-01-02,1\n2024-01-03,2", "no column of words"),
        ('{"results": [{"date": "2024-01-02", "wo', "is cut off"),
        ("<!doctype html><p>2024-01-02 crane", "is a web page"),
        ("15/01/22,crane\n15/06/23,moist\n16/02/24,toast", "does not tell the day from the year"),
        (
            lines("{d}/12/2023,crane", dict.fromkeys(range(28, 32), ""))
            + "\n1/1/24,moist\n1/2/24,toast",
            "stands where 2024-01-02 belongs",
        ),
        (
            lines("2024-01-{d},crane", dict.fromkeys(range(10, 20), "")) + "\n2042-01-20,moist",
            "years from",
        ),
        ("Date,Word,Wordle\n2024-01-02,crane,slate", "two columns"),
        ('[{"date": "2024-01-02", "word": "crane"}, {"date": "x1", "word": "moist"}]', "entry 2"),
        ("2024-01-02,crane;2024-01-03,moist", "several dates on its only line"),
        ("crane,7a,2024-01-02\nmoist,7a,2024-01-02", "two answers for 2024-01-02"),
        ("crane,7a,2024-01-02\nmoist,8b,2024-01-02", "two answers for 2024-01-02"),
        ("", "has no dates"),
        ("[]", "has no dates"),
    ],
)
def test_a_history_that_cannot_be_read_for_certain_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize("first", ["Today stole", "STOLE 02/02/24", "Now STOLE 12 02/02/24"])
def test_a_skipped_row_that_could_be_a_day_is_named(first, caplog):
    assert read(f"{first}\n" + lines("{W} {n} {d:%m/%d/%y}")) == DAYS
    assert "Skipped line 1" in caplog.text


def test_numbers_are_answers_under_a_heading_that_says_so():
    for text in ("by,date,answer\nann,2024-01-12,10007", '{"answers": {"2024-01-12": "10007"}}'):
        assert read(text) == {date(2024, 1, 12): "10007"}


@pytest.mark.parametrize(
    "data",
    [
        {"2024-01-12": "señal"},
        [["2024-01-12", "señal"]],
        [{"date": "2024-01-12", "word": "señal"}],
    ],
)
def test_an_escape_in_json_is_read_as_its_letter(data):
    assert read(json.dumps(data)) == {date(2024, 1, 12): "señal"}


def test_one_answer_may_recur_on_every_day():
    text = "\n".join(f"2024-01-{day},crane" for day in range(10, 30))
    assert set(read(text).values()) == {"crane"}


@pytest.mark.parametrize(
    "text",
    [
        '{"date": "2024-01-12", "word": "crane"}',
        '[{"date": "2024-01-12", "word": "crane"}]',
        '{"at": "2024-03-01", "days": {"2024-01-12": "crane"}}',
        "2024-01-12,crane",
        "My puzzles\n2024-01-12,crane",
        "Fri,2024-01-12,crane",
        "Wordle #937 (January 12, 2024): CRANE",
    ],
)
def test_a_single_day_is_a_history(text):
    assert read(text) == {date(2024, 1, 12): "crane"}


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("first_number", ["0938a", "0938"])
def test_of_two_answers_for_a_day_the_one_marked_b_is_used(caplog, order, first_number):
    rows = [
        "crane,0937,2024-01-12",
        f"plumb,{first_number},2024-01-13",
        "march,0938b,2024-01-13",
        "words,0957,2024-02-01",
    ]
    assert read("\n".join(order(rows))) == DAYS
    assert "two answers for 2024-01-13" in caplog.text
