"""Which cells of a file hold the words."""

from collections import Counter
from itertools import pairwise

from arena.errors import InputError
from arena.lists.cells import Kind, is_figure, is_usual_heading, kind_of
from arena.lists.edge_rows import count_title_rows, is_sum_of_the_rest, possible_totals
from arena.lists.json_columns import KEYS
from arena.lists.layouts import Layout
from arena.messages import option

EVERY_COLUMN = "all"
_COLUMNS_SHOWN = 8


def pick_cells(layout: Layout, column: str | None) -> tuple[list[str], list[str]]:
    """The cells that hold the words, and what the user should know about that choice."""
    columns = layout.columns
    if layout.outer_keys and not (column == EVERY_COLUMN and columns):
        columns = {KEYS: layout.outer_keys} | {k: v for k, v in columns.items() if k != KEYS}
    start = 0 if layout.named else count_title_rows(list(columns.values()))
    layout.skipped["title or header row"] += start
    bodies = {key: cells[start:] for key, cells in columns.items() if any(cells[start:])}
    filled = {key: list(filter(None, body)) for key, body in bodies.items()}
    headings = {key: columns[key][start - 1] if start else key for key in bodies}

    notes: list[str]
    if len(bodies) <= 1 or column == EVERY_COLUMN:
        key, notes = None, []
    elif column is not None:
        key, notes = _named_column(column, headings), []
    else:
        key, notes = _likeliest_column(filled, headings, layout.named)

    if key is None:
        cells = [cell for body in filled.values() for cell in body]
    else:
        beside = [body for body in bodies.values() if len(body) == len(bodies[key])]
        cells, doubts = _without_total(bodies[key], beside, layout.skipped)
        notes += doubts
    if cells and not layout.named:
        notes += _doubts_about_the_top(cells, headings[key] if key and start else "", start)
    return cells, notes


def _named_column(name: str, headings: dict[str, str]) -> str:
    for key, heading in headings.items():
        if name.lower() in (key.lower(), heading.lower()):
            return key
    raise InputError(f'has no column "{name}". It has {_labels(list(headings), headings)}.')


def _likeliest_column(
    bodies: dict[str, list[str]], headings: dict[str, str], are_named: bool
) -> tuple[str | None, list[str]]:
    """The key of the column that holds the words, or None if they all do; and a note on that."""
    merits = {key: _merit(body) for key, body in bodies.items()}
    best = max(merits.values())
    rivals = [key for key in bodies if merits[key] == best]
    headed = [key for key in bodies if is_usual_heading(headings[key]) and merits[key][0]]
    if len(headed) == 1 and (not are_named or len(rivals) == 1):
        rivals = headed
    labels = _labels(rivals, headings)
    if len(rivals) == 1:
        return rivals[0], [f"The words are in column {labels}; {option('column')} picks another."]
    if not are_named and _is_wrapped(list(bodies.values())):
        return None, ["Every cell is a word."]
    raise InputError(
        f"has several columns that could be the words: {labels}. "
        f"Pick one with {option('column', rivals[0])}, "
        f"or take them all with {option('column', EVERY_COLUMN)}."
    )


def _labels(keys: list[str], headings: dict[str, str]) -> str:
    labels = [key if headings[key] in ("", key) else f'{key} ("{headings[key]}")' for key in keys]
    return ", ".join(labels[:_COLUMNS_SHOWN]) + " and more" * (len(keys) > _COLUMNS_SHOWN)


def _merit(cells: list[str]) -> tuple[bool, Kind, bool]:
    """How much a column looks like words: varied single tokens, of letters, of one length."""
    tokens = [cell for cell in cells if len(cell.split()) == 1]
    counts_up = all(map(str.isdecimal, tokens)) and all(
        len(a + b) < 20 and abs(int(a) - int(b)) == 1 for a, b in pairwise(tokens)
    )
    varied = 2 * len(set(tokens)) > len(cells) and not counts_up
    kind, _ = Counter(map(kind_of, cells)).most_common(1)[0]
    _, of_one_length = Counter(map(len, cells)).most_common(1)[0]
    return varied, kind, of_one_length >= 0.9 * len(cells)


def _is_wrapped(columns: list[list[str]]) -> bool:
    """Whether this is one list that runs on from line to line, and no table."""
    alike = len({(len(cell), kind_of(cell)) for column in columns for cell in column}) == 1
    return alike and (len(columns) > 3 or len(columns[0]) != len(columns[-1]))


def _without_total(
    words: list[str], columns: list[list[str]], skipped: Counter[str]
) -> tuple[list[str], list[str]]:
    """A column's words, less the label of a row that sums the others; and any doubt about one."""
    words, doubts = list(words), []
    for place in list(possible_totals(words)):
        if any(is_sum_of_the_rest(column, place) for column in columns):
            skipped[f'sum of the other rows, labelled "{words[place][:40]}"'] += 1
            words[place] = ""
        elif any(is_figure(column[place]) for column in columns) and " " not in words[place]:
            doubts.append(
                f'"{words[place][:40]}" counts as a word, as its row is not the sum of the others. '
                "Delete that row if it is a total."
            )
    return list(filter(None, words)), doubts


def _doubts_about_the_top(words: list[str], heading: str, start: int) -> list[str]:
    """A first word that could be a heading, or a heading that could be a word."""
    if not start and is_usual_heading(words[0]):
        return [f'"{words[0]}" counts as a word; # marks a heading.']
    if heading.isalpha() and len(heading) == len(words[0]) and not is_usual_heading(heading):
        return [f'"{heading}" counts as a heading. If it is a word, put a header row above it.']
    return []
