"""A round's games as arrays, to see at once whether they keep the rules and form a tree.

Replaying a round guess by guess takes ten times as long, and a board has many rounds. Only the
replay, in games.py, can say what is wrong with a game. A test holds the two to the same verdict.
"""

from functools import cached_property
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from arena.game.arrays import Ints
from arena.game.game_list import GameList
from arena.game.rules import Rules
from arena.game.table import table_for

_NO_WORD = -1
"""The id of a blank, and of any word that is not allowed."""

Clues = NDArray[np.uint64]
Flags = NDArray[np.bool_]


class GameArrays:
    """The words of some games, laid end to end. Most arrays here have an item for each word."""

    def __init__(self, games: GameList, rules: Rules) -> None:
        """Number the words of these games by their ids in the table of `rules`."""
        self._games = games
        self._rules = rules
        self._table = table_for(rules)

        words = ",".join(games.lines).split(",") if games else []
        ids = map(self._table.id_of.get, words, repeat(_NO_WORD))
        self.word_ids: Ints = np.fromiter(ids, np.int64, len(words))
        self._blank_count = words.count("")

        word_counts = np.array(games.scores, np.int64)
        ends = word_counts.cumsum()
        self._starts = ends - word_counts
        """For each game, the index of its first word."""

        self.game_indexes: Ints = np.repeat(np.arange(len(games)), word_counts)
        self.depths: Ints = np.arange(len(words)) - self._starts[self.game_indexes]
        """How many words of its game come before each word."""
        self.secrets: Ints = self.word_ids[ends - 1][self.game_indexes]
        """The secret of each word's game."""
        self._is_guess: Flags = (self.word_ids != _NO_WORD) & (self.depths < rules.max_guesses)

    def keep_the_rules(self) -> bool:
        """Whether every game has only legal guesses, and ends where it must."""
        return self._have_only_allowed_words() and self._end_in_time() and self._keep_the_mode()

    @cached_property
    def forfeit_indexes(self) -> Ints:
        """Where each forfeit stands among the words, which is at its game's first blank."""
        is_blank = self.word_ids == _NO_WORD
        follows_a_blank = np.roll(is_blank, 1)
        return np.flatnonzero(is_blank & ~follows_a_blank)

    @cached_property
    def is_move(self) -> Flags:
        """Whether each word stands for a move: a guess, or a forfeit."""
        is_move = self._is_guess.copy()
        is_move[self.forfeit_indexes] = True
        return is_move

    def shared_move_counts(self) -> Ints | None:
        """For each game, how many of its first moves were made at positions of an earlier game.

        The result is None unless the games are a tree, in which each position has only one move.
        Forfeits with different messages are different moves. The games must keep the rules.
        """
        moves = self._numbered_moves()
        game_count = len(self._games)
        move_counts = np.bincount(self.game_indexes[self.is_move], minlength=game_count)
        # The clues of long words are too big to be combined with a position as they are.
        distinct_clues, clue_numbers = np.unique(self._clues, return_inverse=True)

        # We go one move deeper at a time, with the games that get so far. Equal histories have
        # equal numbers in `positions`.
        shared_counts = np.zeros(game_count, np.int64)
        playing = np.arange(game_count)
        positions = np.zeros(game_count, np.int64)
        for depth in range(move_counts.max(initial=0)):
            indexes = self._starts[playing] + depth
            _, firsts, numbers = np.unique(positions, return_index=True, return_inverse=True)
            index_of_first_there = indexes[firsts[numbers]]
            if np.any(moves[indexes] != moves[index_of_first_there]):
                return None
            shared_counts[playing] += indexes != index_of_first_there

            goes_on = move_counts[playing] > depth + 1
            playing = playing[goes_on]
            positions = (numbers * len(distinct_clues) + clue_numbers[indexes])[goes_on]
        return shared_counts

    def _have_only_allowed_words(self) -> bool:
        """Whether each word is allowed, or else is a blank that stands for an unplayed guess."""
        has_unknown_word = np.count_nonzero(self.word_ids == _NO_WORD) > self._blank_count
        return not (has_unknown_word or np.any(self.secrets == _NO_WORD))

    def _end_in_time(self) -> bool:
        """Whether each game ends when its secret is found, at a forfeit, or at the limit."""
        max_guesses = self._rules.max_guesses
        if self.depths.max(initial=0) > max_guesses:
            return False
        # A game's last word is its secret. If any other is too, the game went on after it was won.
        if np.count_nonzero(self.word_ids == self.secrets) > len(self._games):
            return False

        # After a forfeit, blanks stand for all the guesses that were left.
        blanks = np.flatnonzero(self.word_ids == _NO_WORD)
        is_followed_by_blank = self.word_ids[blanks + 1] == _NO_WORD
        is_last_guess = self.depths[blanks] == max_guesses - 1
        return bool(np.all(is_followed_by_blank | is_last_guess))

    def _keep_the_mode(self) -> bool:
        """Whether each guess meets the demands of hard or strict mode, if that is the mode.

        Had it been the secret, a later guess must have given each earlier one all that was
        revealed. In strict mode it must have given no more than that.
        """
        if not self._rules.hard:
            return True

        for gap in range(1, self.depths.max(initial=0) + 1):
            later = np.flatnonzero(self._is_guess & (self.depths >= gap))
            earlier = later - gap
            revealed = self._clues[earlier]
            given = self._clues_between(self.word_ids[later], self.word_ids[earlier])
            if not self._rules.strict:
                given &= revealed
            if np.any(given != revealed):
                return False
        return True

    def _numbered_moves(self) -> Ints:
        """The ids of the words, with a negative number for each forfeit, by its message."""
        moves = self.word_ids.copy()
        number_of_message: dict[str, int] = {}
        for index in self.forfeit_indexes.tolist():
            message = str(self._games.forfeits.get(self.game_indexes[index]))
            moves[index] = number_of_message.setdefault(message, -1 - len(number_of_message))
        return moves

    @cached_property
    def _clues(self) -> Clues:
        """What each word was told of its game's secret. That means nothing for a blank."""
        return self._clues_between(self.secrets, self.word_ids)

    def _clues_between(self, secrets: Ints, guesses: Ints) -> Clues:
        """What each of `guesses` is told of the secret beside it, as two bits for each tile.

        One bit says that the tile is green. The other says that the secret has as many copies of
        its letter as the guess has up to that tile. Together the bits tell just what the colours
        do, but unlike a colour, a bit that is set is always a demand of hard mode.
        """
        # These have a row for each place, and a column for each pair of words.
        secret_letters = self._table.letters_by_place.take(secrets, axis=1)
        guess_letters = self._table.letters_by_place.take(guesses, axis=1)

        clues = np.zeros(len(guesses), np.uint64)
        for place, letter in enumerate(guess_letters):
            is_green = secret_letters[place] == letter
            copies_in_secret = (secret_letters == letter).sum(axis=0, dtype=np.uint8)
            copies_so_far = (guess_letters[: place + 1] == letter).sum(axis=0, dtype=np.uint8)
            clues = 2 * clues + is_green
            clues = 2 * clues + (copies_in_secret >= copies_so_far)
        return clues
