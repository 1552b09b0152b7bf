"""Every game of a leaderboard, packed into little text for its page.

templates/packed_games.js unpacks what this writes, so the two must change together.

Words     The list of words is each game's secret, then the other listed answers, and then the other
          allowed guesses. A word is read as a number whose digits are its letters, and written as
          its step from the last.
Moves     A move guesses a word of the list, or forfeits for one of the causes, which are numbered
          after the words. It is written as its step from the game's own secret, wrapping round.
          That is short, since a game's last guesses are often near its secret in the alphabet.
Rounds    A round is its games' moves, in order. If it is a tree, so that one history always got
          the same move, then only the first game to reach a position gives the move there.
Numbers   A list of numbers is written as text with no separators; see `_numbers_as_text`.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TypedDict

import numpy as np

from arena.challenges.challenge import Challenge
from arena.game.arrays import Ints
from arena.game.game_arrays import GameArrays
from arena.game.game_list import GameList
from arena.results.data import EntrantResult, Round
from arena.wording import printable_lines

# The visible ASCII characters that neither JSON nor HTML escapes.
_DIGITS = "".join(chr(code) for code in range(33, 127) if chr(code) not in "\"&'<>\\")
_BASE = len(_DIGITS) // 2
_FINAL_DIGITS = _DIGITS[:_BASE]
_CONTINUING_DIGITS = _DIGITS[_BASE:]


class PackedRound(TypedDict):
    """One round of one entrant. The keys are spelt for JavaScript."""

    isTree: bool
    moves: str
    lostGaps: str
    """The index of each lost game, as its step from the last.

    These are listed apart, so that finding who lost a word does not take unpacking every round.
    """


class PackedGames(TypedDict):
    """All the games of a page. The keys are spelt for JavaScript."""

    digits: str
    alphabet: str
    length: int
    """The number of letters in a word."""
    words: str
    causes: list[str]
    """The different messages of the forfeits."""
    secretCount: int
    """How many games a round has. Their secrets are the first of `words`."""
    listedEnd: int
    """The listed answers are this many of the first `words`, less the unlisted secrets."""
    unlistedGaps: str
    """The index of each secret that is no listed answer, as its step from the last."""
    dates: list[str]
    """On real days, each game's date. Otherwise the list is empty."""
    limit: int
    """The most guesses that a game may have."""
    entrants: list[list[PackedRound]]


def pack_games(challenge: Challenge, entrants: Sequence[EntrantResult]) -> PackedGames:
    """Pack every game of these entrants, all of which must have finished, for a page's script.

    The leaderboard's web page replays games from this. Guesses and the messages of forfeits
    (`causes`) are listed once and then given by number, to keep the page small.
    """
    secrets = list(challenge.secret_by_key.values())
    answers = set(challenge.rules.answers)
    other_answers = sorted(answers - set(secrets))
    other_guesses = sorted(set(challenge.rules.guesses) - answers - set(secrets))
    unlisted_indexes = [index for index, secret in enumerate(secrets) if secret not in answers]
    words = secrets + other_answers + other_guesses
    alphabet = "".join(sorted(set("".join(words))))

    rounds = [played for entrant in entrants for played in entrant.rounds]
    causes = sorted({str(game.forfeit) for played in rounds for game in played.forfeited})

    packer = _RoundPacker(challenge, words, causes)
    return PackedGames(
        digits=_DIGITS,
        alphabet=alphabet,
        length=challenge.rules.length,
        words=_pack_words(words, alphabet),
        causes=[printable_lines(cause) for cause in causes],
        secretCount=len(secrets),
        listedEnd=len(secrets) + len(other_answers),
        unlistedGaps=_numbers_as_text(_steps_between(unlisted_indexes)),
        dates=list(challenge.secret_by_key) if challenge.days else [],
        limit=challenge.rules.max_guesses,
        entrants=[[packer.pack(played) for played in entrant.rounds] for entrant in entrants],
    )


class _RoundPacker:
    """Packs the rounds of all a page's entrants, with one numbering of the moves."""

    def __init__(self, challenge: Challenge, words: Sequence[str], causes: Sequence[str]) -> None:
        """Number every possible move, so that rounds can be packed small for a board's web page.

        A move guesses one of `words`, or forfeits with one of the messages in `causes`.
        """
        self._game_keys = list(challenge.secret_by_key)
        self._rules = challenge.rules
        number_of_word = {word: number for number, word in enumerate(words)}
        self._word_numbers = np.array([number_of_word[word] for word in challenge.rules.guesses])
        """The number of each word, by its id."""
        self._cause_numbers = {cause: number for number, cause in enumerate(causes, len(words))}
        self._move_count = len(words) + len(causes)

    def pack(self, played: Round) -> PackedRound:
        """Pack a finished round as short text for a board's web page: its moves and lost games.

        If one history always got the same move, the round is a tree, and each position's move is
        given only once, and the page's script finds the positions by replaying the games in order.
        The lost games are given as the gaps between their indexes.
        """
        # A result from another program may list its games in another order.
        games = played.games
        if games.keys != self._game_keys:
            game_by_key = {game.key: game for game in games}
            games = GameList.of([game_by_key[key] for key in self._game_keys], games.max_guesses)

        arrays = GameArrays(games, self._rules)
        is_given = arrays.is_move
        shared_counts = arrays.shared_move_counts()
        if shared_counts is not None:
            is_given = is_given & (arrays.depths >= shared_counts[arrays.game_indexes])

        moves = self._move_steps(games, arrays)[is_given]
        return PackedRound(
            isTree=shared_counts is not None,
            moves=_numbers_as_text(moves.tolist()),
            lostGaps=_numbers_as_text(_steps_between(games.lost_indexes)),
        )

    def _move_steps(self, games: GameList, arrays: GameArrays) -> Ints:
        """For each word of these games that stands for a move, its step from the game's secret.

        A game's index is also the number of its secret, since the secrets begin the list of words.
        """
        numbers = self._word_numbers[arrays.word_ids]
        for index in arrays.forfeit_indexes:
            forfeit = games.forfeits[arrays.game_indexes[index]]
            numbers[index] = self._cause_numbers[str(forfeit)]

        steps: Ints = (numbers - arrays.game_indexes) % self._move_count
        return steps


def _pack_words(words: Sequence[str], alphabet: str) -> str:
    """A list of words of one length, as text that is short if the words are mostly sorted.

    Each word is read as a number, with its letters' places in `alphabet` for digits. The text
    holds the step from each number to the next.
    """
    digit_by_letter = {letter: digit for digit, letter in enumerate(alphabet)}
    numbers = []
    for word in words:
        number = 0
        for letter in word:
            number = number * len(alphabet) + digit_by_letter[letter]
        numbers.append(number)

    # The answers of real days are not sorted, so a step may be negative, which the text cannot
    # hold. Such a step wraps round past the highest possible number.
    possible_words = len(alphabet) ** len(words[0])
    return _numbers_as_text(step % possible_words for step in _steps_between(numbers))


def _steps_between(numbers: Iterable[int]) -> list[int]:
    """The step to each number from the one before, starting at 0: [3, 4, 9] gives [3, 1, 5].

    The steps of a sorted list are small numbers, which take fewer digits to write.
    """
    return [later - earlier for earlier, later in pairwise([0, *numbers])]


def _numbers_as_text(numbers: Iterable[int]) -> str:
    """Write numbers that are not negative as text, each in as few digits as it needs.

    This keeps the games in a board's web page small; its script reads them back. A number's lowest
    digit comes first. Its last digit is from a set of characters of its own, so that no separator
    is needed.
    """
    digits = []
    for number in numbers:
        while number >= _BASE:
            number, digit = divmod(number, _BASE)
            digits.append(_CONTINUING_DIGITS[digit])
        digits.append(_FINAL_DIGITS[number])
    return "".join(digits)
