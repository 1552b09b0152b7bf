"""Reading word lists in all the shapes that people keep them in, and refusing the rest clearly."""

import json
import logging
import unicodedata
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import AWKWARD

from arena import limits
from arena.errors import InputError
from arena.lists import shipped
from arena.lists.reader import WordListReader

WORDS = ("amber", "blitz", "crown", "false", "guess", "index", "march", "words")
LINES = "\n".join(WORDS)


def line_per_word(pattern, header=""):
    """A file with a line for each of WORDS, below a header.

    In the pattern, {w} is the word, {W} the word in capitals, {n} its number, and {day} a day of
    the month.
    """
    lines = [
        pattern.format(w=word, W=word.upper(), n=number, day=number + 10) + "\n"
        for number, word in enumerate(WORDS, 1)
    ]
    return header + "".join(lines)


def read(content, name="list.txt", **options):
    """The words in a file of this name, whose content is given as text or as bytes."""
    data = content if isinstance(content, bytes) else content.encode()
    return WordListReader(**options).read_data(data, Path(name))


SHAPES = {
    "plain": LINES,
    "reversed": "\n".join(reversed(WORDS)),
    "comments and a repeat": f"# mine\n\n// all of them\n{LINES}\namber # again",
    "windows": "\ufeff" + line_per_word("{W}  \r"),
    "old mac": "\r".join(WORDS),
    "utf-16": LINES.encode("utf-16"),
    "utf-16 with no mark": LINES.encode("utf-16-be"),
    "utf-32": LINES.encode("utf-32"),
    "title": f"My favourite words\n\n{LINES}",
    "heading": f"word\n{LINES}",
    "five-letter heading": f"Words\n{LINES}",
    "counts": line_per_word("{w} {n}0432"),
    "counts with commas": line_per_word("{w} {n}0,432"),
    "numbered": line_per_word("{n}. {w}"),
    "bullets": line_per_word("- {w}"),
    "dates": line_per_word("2024-01-{day}\t{w}"),
    "long dates": line_per_word("Jan {day} 2024 Day {n} {W}"),
    "pipes": line_per_word("{w}|{n}"),
    "colons": line_per_word("{w}: {n}"),
    "markdown": line_per_word("| {n} | {w} |", "| No | Word |\n|---|---|\n"),
    "table": line_per_word("{n},{W}", "Club night,\n,\nIndex,Word\n"),
    "semicolons": line_per_word('"{W}";{n},5;yes', "sep=;\nWort;Anteil;Gespielt\n"),
    "notes": line_per_word('{w},"seen {n} times, in all"', "word,note\n"),
    "total row": line_per_word("{w},{n}", "word,count\n") + "Grand total,36\n",
    "trailing commas": line_per_word("'{w}',"),
    "one line": ", ".join(f'"{word}"' for word in WORDS),
    "spaces": " ".join(WORDS),
    "wrapped": " ".join(WORDS[:5]) + "\n" + " ".join(WORDS[5:]),
    "json": json.dumps(WORDS),
    "json in a fence": f"```json\n// mine\n{json.dumps(WORDS)}\n```",
    "a first row with no count": "amber\n" + line_per_word("{w} {n}").partition("\n")[2],
    "json object": json.dumps({"language": "en", "data": WORDS}),
    "json records": json.dumps([{"id": n, "word": word} for n, word in enumerate(WORDS)]),
    "json pairs": json.dumps([[word, n] for n, word in enumerate(WORDS)]),
    "json counts": json.dumps(dict.fromkeys(WORDS, 3)),
    "json word to lists": json.dumps({w: [[n, f"1/{n}/24"]] * n for n, w in enumerate(WORDS)}),
    "json word to records": json.dumps(
        {w: {"day": f"1/{n}/24", "n": n} for n, w in enumerate(WORDS)}
    ),
    "json word to meanings": json.dumps({word: [f"what {word} means"] for word in WORDS}),
    "json date to records": json.dumps({f"1/{n}/24": {"word": w} for n, w in enumerate(WORDS)}),
    "json columns": json.dumps({"words": WORDS, "dates": [f"1/{n}/24" for n in range(8)]}),
    "json counts beside facts": json.dumps({"about": {"a": "b"}, "words": dict.fromkeys(WORDS, 3)}),
    "a first count that is missing": line_per_word("{w},{n}").replace("amber,1", "amber,N/A"),
    "a first count in words": line_per_word("{w},{n}", "word,count\n").replace(
        "amber,1", "amber,lots"
    ),
    "a title above a heading like a word": line_per_word("{w},{n}", "Club night\ntoken,count\n"),
    "a total like a word": line_per_word("{w},{n}", "word,count\n") + "total,36\n",
    "a total on top": "TOTAL\t36,000\n" + line_per_word("{W}\t{n},000"),
    "a total of shares, in Polish": line_per_word("{w};0,{n}") + "Razem;3,61\n",
    "some words in quotes": LINES.replace("crown", "'crown'"),
    "json numbered": json.dumps({"name": "Our nights", "seen": dict(enumerate(WORDS))}),
    "json beside settings": json.dumps({"meta": {"lang": "en", "by": "me"}, "list": WORDS}),
    "a title above dates": line_per_word("2024-01-{day},{w}", "Wordle,\n"),
    "records in a script": "export default [\n"
    + line_per_word("  {{id: {n}, word: '{w}'}},")
    + "]",
    "a printed set": str(set(WORDS)),
    "json lines": line_per_word('{{"word": "{w}", "day": {n}}}'),
    "source": "// the list\nconst WORDS = [\n" + line_per_word("  '{w}', // number {n}") + "];\n",
    "graphbase": "* A database\n"
    + line_per_word("{w}*{n},12").replace("*2,12", "").replace("*3,", " 3,"),
    "hunspell": "8\n" + line_per_word("{w}/MS").replace("n/MS", "n"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_list_gives_the_same_words(shape):
    assert read(SHAPES[shape]) == WORDS


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.go", 'package a\nimport "fmt"\nvar Words = []string{%s}'),
        ("a.java", "class A { String[] words = {%s}; }"),
        ("a.py", '"""Mine."""\nWORDS = (%s,)\nprint("done")'),
        ("a.r", "words <- c(%s)"),
    ],
)
def test_a_list_is_found_in_source_code(name, code):
    assert read(code % json.dumps(WORDS)[1:-1], name) == WORDS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ılıca\nilica", ["ilica", "ılıca"]),
        ("ILICA\nİLİCA", ["ilica", "ılıca"]),
        (unicodedata.normalize("NFD", "größe\nKÄSTE"), ["größe", "käste"]),
        ("\u1112\u1161\u11ab\u1100\u1173", ["\u1112\u1161\u11ab\u1100\u1173"]),
        ("8*9=72\n*8/4=2\n-1+3=2", ["*8/4=2", "-1+3=2", "8*9=72"]),
        ("8*9=72,4\n9/3=03,11", ["8*9=72", "9/3=03"]),
        ("02347\n91011\n00001", ["00001", "02347", "91011"]),
        ("n,code\n1,02347\n2,91011\n3,00001", ["00001", "02347", "91011"]),
        ("amber,12", ["amber"]),
        (
            "Our list\nMay 1 2024;amber\nMay 2 2024;crown\nMay 3 2024;blitz",
            ["amber", "blitz", "crown"],
        ),
        ("amber,1\ncrown,2\nmarch,3", ["amber", "crown", "march"]),
        ('{"primes": [10007, 10009]}', ["10007", "10009"]),
        ("tlhab\n'Iwna\n'ej'a\n'aSa'", ["'asa'", "'ej'a", "'iwna", "tlhab"]),
        ("tlhab,1\nqa'la,7\n'aSa',3", ["'asa'", "qa'la", "tlhab"]),
        ("tlhab qa'la 'aSa'", ["'asa'", "qa'la", "tlhab"]),
        ("ΚΟΣΜΟΣ\nκοσμος\nΣΠΙΤΙΑ", ["κοσμοσ", "σπιτια"]),
        ("מלך\nלחם\nגפן\nכסף\nארץ", ["ארצ", "גפנ", "כספ", "לחמ", "מלכ"]),
        ("words\namber", ["amber", "words"]),
        *((word, [word]) for word in AWKWARD),
        ("a|b\nc|d\n1e5", ["1e5", "a|b", "c|d"]),
    ],
)
def test_a_tile_may_be_any_one_character(text, words):
    assert list(read(text)) == words


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no words"),
        ("# nothing\n", "holds no words"),
        (bytes(range(128)), "binary"),
        ("ветер\nгроза".encode("cp1251"), "name its encoding"),
        (b"PK\x03\x04...", "Save it as CSV"),
        ("<!DOCTYPE html>\n<p>amber</p>", "a document"),
        ('["amber", "blitz"', "no whole list"),
        ('{"a": ["amber", "blitz"],\n"b": ["crown" "march"]}', "not valid JSON .*line 2"),
        ('let a = ["amber", "blitz"], b = ["crown", "ma', "cut off"),
        ("[" * 100_000, "nested too deeply"),
        (f"cat\n{LINES}", r"3 \(1 word\), 5 \(8 words\).*length=5"),
        ("a\ncrane\nabacus\nzodiac\nexample", "length=5"),
        (f"{LINES}\nbridge", 'length=5 .*"bridge"'),
        ("முகம்\nமரம்", "several code points"),
        ("amber,crown\nblitz,march", "column='1'"),
        ('{"first": ["amber"], "second": ["blitz"]}', "column='first'"),
        ('{"answers": [10007, 10009], "allowed": [10037, 10039]}', "column='answers'"),
        ('{"amber": ["brown"], "crown": ["tiara"]}', "column='keys'"),
        ("word,count\n,1200\n,1350", "no column of words"),
        ("word\n**amber**\nblitz\ncrown", "mixes word lengths"),
        ('{"answers": [], "guesses": []}', "holds no words"),
        ('words = "amber blitz crown".split()', "looks like code"),
        ("-" * 100_000 + "x", "limit of 32"),
        ("a," * (limits.CELLS + 1), "4,000,000 cells"),
        ("x" * 33, "limit of 32"),
        ("a\n" * (limits.LINES + 1), "1,000,000 lines"),
        ("\n".join(f"{n:06}" for n in range(limits.WORDS + 1)), "limit of 100,000"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_an_unreadable_list_is_refused_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("name", ["a.json", "a.py"])
def test_an_empty_file_is_called_empty_whatever_its_name(name):
    with pytest.raises(InputError, match="holds no words"):
        read("\n", name)


SPANISH = ("casas", "perro", "señal")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", r'["perro", "se\u00f1al", "casas"]'),
        ("a.txt", r'["perro", "se\u00F1al", "casas"]'),
        ("a.json", r'["perro", "sen\u0303al", "casas"]'),
        ("a.json", r'["perro", "se\u00f1al", "casas",] // mine'),
        ("a.js", r"const words = ['perro', 'se\u00f1al', 'casas'];"),
        ("a.js", r"const days = [{word: 'perro'}, {word: 'se\u00f1al'}, {word: 'casas'}];"),
        ("a.java", r'class A { String[] words = {"perro", "se\u00f1al", "casas"}; }'),
        ("a.py", r'A = ["perro", "se\u00f1al", "casas"]; B = ["\d", "\w"]'),
        ("a.py", r"words = ['perro', 'se\xf1al', 'casas']"),
        ("a.py", r'words = ["perro", "se\U000000f1al", "casas"]'),
        ("a.py", r'words = ["perro", "se\N{LATIN SMALL LETTER N WITH TILDE}al", "casas"]'),
        ("a.txt", ascii(list(SPANISH))),
        ("a.rs", r'const WORDS: [&str; 3] = ["perro", "se\u{f1}al", "casas"];'),
        ("a.go", r'var words = []string{"perro", "se\xc3\xb1al", "casas"}'),
        ("a.c", r'char *words[] = {"perro", "se\303\261al", "casas"};'),
        ("a.txt", "\n".join(map(json.dumps, SPANISH))),
        ("a.txt", ",\n".join(map(ascii, SPANISH))),
        ("a.txt", json.dumps(SPANISH)[1:-1]),
        ("a.py", r'A = ["perro", "se\u00f1al", "casas"]; B = ["\t", "\n"]'),
    ],
)
def test_an_escape_in_json_or_code_is_read_as_its_letter(name, content):
    assert read(content, name) == SPANISH


def test_a_quote_may_be_escaped_in_either_kind_of_string():
    code = r"""words = ['a\'"', "b\'\"", 'c\\/']"""
    assert read(code, "a.py") == ("a'\"", "b'\"", "c\\/")


@pytest.mark.parametrize("escape", [r"\u00f1", r"\xf1"])
def test_a_list_with_an_escape_is_not_passed_over_for_another(escape):
    code = f'let a = ["perro", "se{escape}al"], b = ["nieve", "gatos"];'
    with pytest.raises(InputError, match="several columns"):
        read(code, "a.js")


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.ts", "const spare = [%s]\nconst hidden = [%s]"),
        ("a.ts", "export const spare: string[] = [%s];\nexport const hidden: Word[] = [%s];"),
        ("a.js", "let n = 2, spare = new Set([%s]), hidden = Object.freeze([%s])"),
        ("a.js", "use();\nmodule.exports = {spare: [%s], 'hidden': [%s]}"),
        ("a.js", "exports.spare=[%s];exports.hidden=[%s]"),
        ("a.py", '__all__ = ["SPARE"]\nSPARE: list[str] = [%s]\nHIDDEN = frozenset({%s})'),
        ("a.py", "if True:\n    spare = (%s)\nelse:\n    hidden = (%s)"),
        ("a.java", "class A { String[] spare = {%s}; List<String> hidden = List.of(%s); }"),
        ("a.go", "var spare = []string{%s}\nvar hidden []string = []string{%s}"),
        ("a.rs", "const SPARE: [&str; 2] = [%s];\nconst HIDDEN: &[&str] = &[%s];"),
        ("a.c", "char *spare[] = {%s};\nchar *hidden[2] = {%s};"),
        ("a.r", "spare <- c(%s)\nhidden <- c(%s)"),
        ("a.toml", "spare = [%s]\nhidden = [%s]"),
    ],
)
def test_a_list_in_source_code_is_picked_by_its_name_or_number(name, code):
    text = code % ('"amber", "blitz"', '"crown", "march"')
    assert read(text, name, column="spare") == ("amber", "blitz")
    assert read(text, name, column="hidden") == ("crown", "march")
    assert read(text, name, column="2") == ("crown", "march")
    with pytest.raises(InputError, match=r"(?i)the words: spare, hidden\. "):
        read(text, name)


def test_a_named_list_may_have_one_word():
    assert read("a = ['amber']\nb = ['blitz', 'crown']", "a.py", column="a") == ("amber",)


@pytest.mark.parametrize(
    "text",
    [
        'hidden = "amber blitz".split()\nspare = ["crown", "march"]',
        '{"hidden": [], "spare": ["crown", "march"]}',
    ],
)
def test_another_list_is_not_read_in_place_of_the_one_named(text):
    with pytest.raises(InputError, match='no column "hidden"'):
        read(text, column="hidden")


def test_a_file_with_one_list_ignores_the_column_that_another_file_needs():
    assert read('const all = ["amber", "blitz"]', "a.js", column="word") == ("amber", "blitz")


def test_a_heading_as_long_as_the_words_is_known_by_their_order():
    words = shipped.answers("nyt")[:20]
    assert read("\n".join(["words", *words])) == words


def test_the_advice_on_a_heading_that_counted_as_a_word_works(caplog):
    caplog.set_level(logging.INFO)
    assert read("words\ncrown\namber") == ("amber", "crown", "words")
    assert "column='words'" in caplog.text
    assert read("words\ncrown\namber", column="words") == ("amber", "crown")


def test_a_rows_own_number_is_no_total():
    assert read("1,amber\n2,crown\n3,total") == ("amber", "crown", "total")


def test_the_column_option_takes_a_heading_a_number_or_all():
    pairs = "Ours,Theirs\namber,crown\nblitz,march"
    assert read(pairs, column="theirs") == ("crown", "march")
    assert read(pairs, column="2") == ("crown", "march")
    assert read(pairs, column="all") == ("amber", "blitz", "crown", "march")
    assert read('{"north": ["amber"], "south": ["blitz"]}', column="all") == ("amber", "blitz")


def test_the_length_option_picks_the_plain_words_of_that_length():
    assert read("cat\namber\nAbe's\nParis", length=5) == ("amber", "paris")


def test_the_encoding_option_reads_a_file_that_is_not_unicode():
    assert read("ılıca".encode("cp1254"), encoding="cp1254") == ("ılıca",)


def test_nothing_is_skipped_or_guessed_in_silence(caplog):
    caplog.set_level(logging.INFO)
    read("# mine\nMy list\ngröße\nkäste\ngröße\nbaßes".encode("cp1252"), encoding="cp1252")
    for part in ("Read 3 words", "comment (1)", "header row (1)", "repeat (1)"):
        assert part in caplog.text


@pytest.mark.parametrize(
    ("content", "count", "notice"),
    [
        ("amber,5\ncrown,2\nTotal,7", 2, 'sum of the other rows, labelled "Total" (1)'),
        ("amber,5\ncrown,2\ntotal,9", 3, '"total" counts as a word'),
        ("word,count\nice cream,3\namber,5\ncrown,2", 2, 'not one word, as "ice cream" (1)'),
        ("token,count\namber,5\ncrown,2", 2, '"token" counts as a heading'),
        ("לחם\nמלח", 2, "Final forms are folded into their letters: ם into מ."),
    ],
)
def test_the_user_is_told_how_a_doubtful_row_was_read(caplog, content, count, notice):
    caplog.set_level(logging.INFO)
    assert len(read(content)) == count
    assert notice in caplog.text


def test_a_file_over_the_limit_is_not_read():
    with Path("big.txt").open("wb") as file:
        file.truncate(limits.TEXT_BYTES + 1)
    with pytest.raises(InputError, match="limit of 32 MB"):
        WordListReader().read("big.txt", "answers")


LIST_LIKE = st.text("ab1ı \t\r\n,;:|\"'[]{}#*/=\u0308", max_size=60).map(str.encode)


@given(st.binary(max_size=60) | LIST_LIKE, st.sampled_from(["a.txt", "a.json", "a.py", "a.dic"]))
@settings(max_examples=1500)
def test_any_bytes_give_words_or_our_own_error(data, name):
    with suppress(InputError):
        words = read(data, name)
        assert len(set(map(len, words))) == 1
        assert tuple(",".join(words).split(",")) == words
        assert tuple("\n".join(words).split()) == words


def test_the_shipped_lists_are_the_published_ones():
    lists = [
        shipped.answers("nyt"),
        shipped.guesses("nyt"),
        shipped.answers("classic"),
        shipped.guesses("classic"),
        shipped.played(),
    ]
    assert [(len(words), shipped.digest(words)) for words in lists] == [
        (2309, "c495f6cbc3647535"),
        (14855, "ba86911aea83d038"),
        (2315, "f40e47975cf360ff"),
        (12972, "feacc549249b5dcb"),
        (1564, "a2bd26f7e3e58bf2"),
    ]
