"""Reading and writing the files of games that other programs use (see docs/publishing.md).

The games format has a line for each game, with the secret last:

    crane,shaft,toast
    crane,moist

A tree in lines follows each guess with a mark: its feedback and its number. A line leaves blank
what it shares with the line above:

    crane BBGBB1 shaft YBGBG2 toast GGGGG3
          BBBBB1 moist GGGGG2

A nested tree is JSON, in which 2 is green, 1 yellow and 0 grey:

    {"guess": "crane", "map": {"00000": "moist"}}
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from statistics import mode
from typing import NamedTuple

from arena import limits
from arena.errors import InputError, VerificationError
from arena.game.feedback import COLOURS, History, compare, describe_position, is_feedback, is_win
from arena.game.games import PlayedGame
from arena.lists.spelling import normalise_words

# A mark in a tree, such as "BBGBB1". The groups are the feedback and the guess's number.
_MARK = re.compile(r"([GYB]+)(\d{1,3})", re.IGNORECASE)
# What stands between the words and marks of a line: white space, commas or semicolons.
_SEPARATORS = re.compile(r"[\s,;]+")
# The two keys of a nested tree's node, each before a string or an object: `"map": {`.
_NODE_KEYS = [re.compile(rf'"{key}"\s*:\s*["{{]') for key in ("guess", "map")]
_DIGITS_TO_COLOURS = str.maketrans("210", COLOURS)
# How arena's own CSV files begin. A user may take one of them for a file of games.
_OUR_CSV_HEADERS = ("round,secret,", "rank,strategy,")
# A spreadsheet's header above the games, with its cells joined by spaces: "Guess 1 Guess 2".
_HEADER = re.compile(
    r"(?:(?:guess|word|move|turn|try)[ _]?\d+ ?)+(?:secret|answer)?", re.IGNORECASE
)
_MOST_TITLE_LINES = 10
_LINE_END = re.compile(r"\r\n?|\n")
# A tree's line for the longest game that the limits allow has about 7,000 characters.
_LONGEST_LINE = 20_000
_MOST_JSON_KEYS_PER_GAME = 10
_NO_KNOWN_FORMAT = (
    "is in none of the formats for games: a game on each line, as in crane,moist; a tree in lines, "
    'as in crane BBBBB1 moist GGGGG2; or a JSON tree whose nodes have "guess" and "map". From a '
    "result, make one with: arena export RESULT NAME"
)


class _TokenLine(NamedTuple):
    """A line of a file of games, split into its words and marks."""

    number: int
    tokens: list[str]


def write_games(games: Iterable[PlayedGame]) -> str:
    """The text of a file with a line for each game: its guesses between commas, the secret last."""
    return "".join(",".join(words) + "\n" for words in _distinct_games(games))


def write_tree(games: Iterable[PlayedGame]) -> str:
    """The games as the text of a decision tree, in the format that other solvers publish.

    Each game is a line, such as "crane BBBBB1 moist GGGGG2", with blanks for the start that it
    shares with the line above.
    """
    paths = sorted(_tree_path(words) for words in _distinct_games(games))

    lines = []
    path_above: list[str] = []
    for path in paths:
        shared = _first_difference(path_above, path)
        blanks = [" " * len(token) for token in path[:shared]]
        lines.append(" ".join(blanks + path[shared:]) + "\n")
        path_above = path
    return "".join(lines)


def _distinct_games(games: Iterable[PlayedGame]) -> Iterable[tuple[str, ...]]:
    """Each game as a file lists it, with the secret last, in order but without repeats.

    On real days a secret can recur, and with it the whole game.
    """
    return dict.fromkeys(game.words for game in games)


def _tree_path(words: tuple[str, ...]) -> list[str]:
    """A game as a line of a tree file has it: each word, and then its feedback with its number.

    The last of `words` is the secret. For example: ["crane", "BBBBB1", "moist", "GGGGG2"].
    """
    secret = words[-1]
    path = []
    for number, guess in enumerate(words, 1):
        path.append(guess)
        path.append(f"{compare(secret, guess)}{number}")
    return path


def _first_difference(path_above: list[str], path: list[str]) -> int:
    """The index of the first token at which two lines of a tree file differ; 0 if there is none.

    A path is one game's guesses and feedback. The tokens before this index are written as blanks.
    """
    for index, token in enumerate(path_above):
        if token != path[index]:
            return index
    return 0


def read_games(text: str) -> list[list[str]]:
    """The games in a file's text, each as its words with the secret last.

    The file may have a game on each line, a decision tree in lines, or a nested tree in JSON.

    An error's message is the rest of a sentence, which the caller begins with the file's name.
    """
    _require_within_limits(text)
    if is_nested_tree(text):
        games = _games_of_nested_tree(_json_part(text))
    elif _json_part(text) or text.lstrip().startswith(_OUR_CSV_HEADERS):
        # Other JSON, or one of arena's own CSV files, would be misread as lines of games.
        raise InputError(_NO_KNOWN_FORMAT)
    else:
        games = _games_of_lines(text)

    # All the words are normalised together, since any one of them can show that they are Turkish.
    words = list({word for game in games for word in game})
    spellings = dict(zip(words, normalise_words(words), strict=True))
    return [[spellings[word] for word in game] for game in games]


def _require_within_limits(text: str) -> None:
    """Refuse a text that has far more than any file of games, by counting, which is quick."""
    line_count = max(text.count("\n"), text.count("\r"))
    if line_count > 2 * limits.WORDS:  # this leaves room for blank lines and comments
        raise InputError(f"has too many lines; the limit is {limits.WORDS:,} games.")
    has_too_many_words = sum(map(text.count, ",;[{")) > limits.CELLS
    has_too_many_keys = text.count(":") > _MOST_JSON_KEYS_PER_GAME * limits.WORDS
    if has_too_many_words or has_too_many_keys:
        raise InputError(
            f"holds far more than the limit of {limits.WORDS:,} games. "
            "Check that it is a file of games."
        )


def is_nested_tree(text: str) -> bool:
    """Whether a file's text is meant as a JSON tree of games, whose nodes have "guess" and "map".

    The text is not parsed, so a damaged tree counts too.
    """
    has_node_keys = all(key.search(text) for key in _NODE_KEYS)
    return has_node_keys and _json_part(text).startswith("{")


def _json_part(text: str) -> str:
    """The text from where its JSON starts, after any comments or the likes of "const tree =".

    Returns "" if the text is neither JSON nor a script that declares some.
    """
    from arena.lists.json_data import BEFORE_DATA  # a run that reads no file is spared this import

    preamble = BEFORE_DATA.match(text)
    return text[preamble.end() :] if preamble else ""


def _games_of_lines(text: str) -> list[list[str]]:
    """The games in a file that has a line for each, as their words with the secret last.

    A line is either just the words, or a branch of a tree, as in "crane BBBBB1 moist GGGGG2".
    """
    lines = _token_lines(text)
    if not lines:
        raise VerificationError("it holds no games.")

    lines = _without_header(lines)
    if any(_begins_with_marked_guess(line.tokens) for line in lines[:_MOST_TITLE_LINES]):
        return list(_games_of_tree(lines))
    _require_a_game_on_each_line(lines)
    return [line.tokens for line in lines]


def _require_a_game_on_each_line(lines: list[_TokenLine]) -> None:
    """Refuse a file with a line that is no game. If most lines are none, it has another format."""
    secrets = normalise_words([line.tokens[-1] for line in lines])
    word_length = mode(map(len, secrets))
    odd_lines = [line for line in lines if not _are_of_length(line.tokens, word_length)]
    # Other solvers print lines such as "crane BBGBB toast GGGGG", whose tokens have one length too.
    ends_in_feedback = len(lines) > 1 and all(is_win(line.tokens[-1].upper()) for line in lines)
    if len(odd_lines) > len(lines) / 2 or ends_in_feedback or word_length > limits.LETTERS:
        raise InputError(_NO_KNOWN_FORMAT)
    if odd_lines:
        number, tokens = odd_lines[0]
        raise InputError(
            f'has "{" ".join(tokens)[:60]}" in line {number}, which is no game in words of '
            f"{word_length} letters. Mend that line, or begin it with # if it is a title."
        )


def _token_lines(text: str) -> list[_TokenLine]:
    """Each line of a file of games, as its number and its unquoted words and feedback.

    Blank lines, comments, Markdown's fences and a spreadsheet's "sep=" line are left out.
    """
    lines = []
    for number, line in enumerate(_LINE_END.split(text), 1):
        if line.lstrip().startswith(("#", "```", "sep=")):
            continue
        if len(line) > _LONGEST_LINE:
            raise InputError(
                f"has {len(line):,} characters in line {number}, far more than any game. "
                "Put each game on a line of its own."
            )
        unquoted = [part.strip('"') for part in _SEPARATORS.split(line)]
        # Interned, the many copies of a word in a big file take the memory of one.
        tokens = [sys.intern(token) for token in unquoted if token]
        if tokens:
            lines.append(_TokenLine(number, tokens))
    return lines


def _without_header(lines: list[_TokenLine]) -> list[_TokenLine]:
    """The lines of a file of games, less a header such as "guess1,guess2,guess3" at their top."""
    if len(lines) > 1 and _HEADER.fullmatch(" ".join(lines[0].tokens)):
        return lines[1:]
    return lines


def _are_of_length(words: list[str], length: int) -> bool:
    """Whether every word of a game has `length` letters, once its accents are composed."""
    return all(len(word) == length for word in normalise_words(words))


def _begins_with_marked_guess(tokens: list[str]) -> bool:
    """Whether a line begins with a guess and its mark, as in "crane BBGBB1", and so opens a tree.

    A mark is the guess's feedback and then its number, which on a first guess is one digit.
    """
    if len(tokens) < 2:
        return False
    guess, mark = tokens[:2]
    return bool(_MARK.fullmatch(mark)) and len(mark) == len(guess) + 1


def _games_of_tree(lines: list[_TokenLine]) -> Iterator[list[str]]:
    """The guesses of each game in a tree file, whose lines are like "crane BBBBB1 moist GGGGG2".

    A line may leave out the start that it shares with the one above. Each guess is followed by a
    mark, its feedback and number, and a mark that the secret does not give is a VerificationError.
    """
    word_length = len(lines[0].tokens[0])
    path: list[str] = []
    for line in lines:
        path = _fill_in_path(path, line.tokens, word_length)
        if not path:
            raise VerificationError(f"line {line.number} does not continue the tree to a win.")

        words = path[::2]
        marks = path[1::2]
        guesses = normalise_words(words)
        secret = guesses[-1]
        for number, (guess, mark) in enumerate(zip(guesses, marks, strict=True), 1):
            if len(guess) != len(secret) or mark.upper() != f"{compare(secret, guess)}{number}":
                raise VerificationError(
                    f'line {line.number} has "{guess} {mark}", which is not what "{secret}" gives.'
                )
        yield words


def _fill_in_path(path_above: list[str], tokens: list[str], word_length: int) -> list[str]:
    """The whole game on one line of a tree file, with its blanks filled in from the line above.

    A path has guesses at its even indexes. At the odd ones it has their marks, each a feedback and
    the guess's number: ["crane", "BBBBB1", "moist", "GGGGG2"]. The result is [] if the line's
    `tokens` do not end in a win, are out of order, or leave a gap.
    """
    last_mark = _MARK.fullmatch(tokens[-1])
    if not last_mark or not is_win(last_mark[1].upper()):
        return []
    guess_count = int(last_mark[2])
    size = 2 * guess_count
    path = (path_above + [""] * size)[:size]

    # The tokens are placed from the right, since only the marks say where they belong.
    next_index = size
    for token in reversed(tokens):
        mark = _MARK.fullmatch(token)
        if mark and len(mark[1]) == word_length:
            guess_number = int(mark[2])
            index = 2 * guess_number - 1
        else:  # a guess takes the last even index before the token to its right
            index = (next_index - 1) // 2 * 2
        if not 0 <= index < next_index:
            return []
        path[index] = token
        next_index = index
    return path if all(path) else []


def _games_of_nested_tree(text: str) -> list[list[str]]:
    """A game for each secret that a decision tree in JSON finds, as its list of guesses."""
    try:
        root, _ = json.JSONDecoder().raw_decode(text)  # in a script, code may follow the tree
    except (ValueError, RecursionError) as error:
        raise VerificationError(
            f"its tree is cut off, or is not valid JSON ({error}). Get a fresh copy."
        ) from None

    games = list(islice(_games_through(root, history=()), limits.WORDS + 1))
    if len(games) > limits.WORDS:
        raise InputError(f"has too many games; the limit is {limits.WORDS:,}.")
    return games


def _games_through(node: object, history: History) -> Iterator[list[str]]:
    """The guesses of each game that passes through a node of a JSON tree, reached by `history`.

    A node is either the word that ends a game, or {"guess": word, "map": {feedback: node}}.
    """
    fields = node if isinstance(node, dict) else {"guess": node}
    guess = fields.get("guess")
    branches = fields.get("map", {})
    if not (guess and isinstance(guess, str) and isinstance(branches, dict)):
        raise VerificationError(
            f"{describe_position(history)}, its tree has neither a word nor a node with "
            '"guess" and "map".'
        )
    if len(guess) > limits.LETTERS:
        raise VerificationError(f"its tree has a word of more than {limits.LETTERS} letters.")
    if len(history) > limits.GUESSES:
        raise VerificationError(f"its tree is deeper than the limit of {limits.GUESSES} guesses.")

    # A guess that fits the clues wins its own game, whether or not the tree has a branch for that.
    if _could_be_secret(guess, history):
        earlier_guesses = [earlier for earlier, _ in history]
        yield [*earlier_guesses, guess]
    elif isinstance(node, str):
        raise VerificationError(
            f'{describe_position(history)}, its tree ends in "{guess}", which does not give that '
            "feedback."
        )

    for key, branch in branches.items():
        feedback = key.upper().translate(_DIGITS_TO_COLOURS)  # a key is like "20100" or "GBYBB"
        if not is_feedback(feedback, len(guess)):
            raise VerificationError(
                f'{describe_position(history)}, its tree has "{key[:40]}" as feedback for '
                f'"{guess}". Write a digit for each letter: 2 for green, 1 for yellow and 0 for '
                "grey."
            )
        if not is_win(feedback):
            yield from _games_through(branch, (*history, (guess, feedback)))


def _could_be_secret(word: str, history: History) -> bool:
    """Whether `word` would give all the feedback in this history, however the words are cased.

    The words come straight from a file, so they may even differ in length.
    """
    earlier_guesses = [guess for guess, _ in history]
    secret, *guesses = normalise_words([word, *earlier_guesses])
    return all(
        len(guess) == len(secret) and compare(secret, guess) == feedback
        for guess, (_, feedback) in zip(guesses, history, strict=True)
    )
