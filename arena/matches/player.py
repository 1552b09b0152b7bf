"""The player: in a worker's process, it turns the referee's messages into calls of the strategy.

Nothing here is ever told a secret. connection.py is the other end.
"""

from collections.abc import Iterator
from contextlib import ExitStack

from arena.error_text import traceback_without_message
from arena.game.feedback import History
from arena.game.notes import Notes, sum_notes
from arena.game.position import PositionTree
from arena.game.rules import Rules, allowed_words, spell_and_judge
from arena.game.turn import Turn, make_turn
from arena.game.turn_inputs import Past, RandomSource
from arena.game.turn_internals import (
    listed_groups,
    take_notes,
    turn_after_guess,
    turn_after_refusal,
)
from arena.keys import keyless_excerpt, without_keys
from arena.matches.protocol import Ask, AskTogether, AskWholeRound, EndGame, Message, Ping
from arena.matches.referee import feedback_that_goes_on
from arena.matches.replies import LONGEST_TRACEBACK, Reply
from arena.plugins.asking import reply_as_text
from arena.plugins.entrant import Entrant
from arena.plugins.global_generators import seed_global_generators
from arena.plugins.hooks import Strategy
from arena.plugins.loaded_entrant import LoadedEntrant
from arena.plugins.sources import with_short_paths
from arena.plugins.trusted.audit_hook import file_recorder_for
from arena.wording import storable
from arena.workers.diagnosis import LONGEST_CAUSE, fault_of


class Player:
    """An entrant, loaded in its worker. It is the worker's handler."""

    def __init__(self, entrant: Entrant, rules: Rules, seed: int, sends_all_notes: bool) -> None:
        """In a worker: load the entrant, ready to answer the referee under these rules.

        `seed` is the run's, from which `turn.rng` is made. Without `sends_all_notes`, replies carry
        only the notes that are numbers.
        """
        self._rules = rules
        self._seed = seed
        self._sends_all_notes = sends_all_notes
        self._source = entrant.source
        self._is_in_contest = bool(entrant.person)
        self._file_recorder = file_recorder_for(entrant.source)
        """Records the files that the entrant opens, so that `--reuse` notices if they change."""
        with self._file_recorder:
            self._entrant = LoadedEntrant(entrant)

        self._positions = PositionTree(rules)
        # The rest is the game in hand. For a function, that is a whole round or a day.
        self._round_and_past: tuple[int, str] | None = None
        self._random = RandomSource()
        self._past = Past()
        self._notes: Notes = {}
        self._turn = self._turn_at(())
        """The last turn that the strategy was shown."""
        self._strategy: Strategy = self._entrant
        """What is called for each move. For a generator, it resumes the game in hand."""
        self._game = ExitStack()
        """Closing this ends a generator's game."""

    def __call__(self, message: Message) -> Iterator[Reply]:
        """Answer a message from the referee with a reply for each position, or an empty one.

        Every reply also carries the strategy's new notes, and the names of files that it has
        opened.
        """
        match message:
            case Ask():
                yield from self._answer(message)
            case AskWholeRound():
                yield from self._answer_whole_round(message.round)
            case AskTogether():
                yield from self._answer_together(message)
            case EndGame():
                self._end_game()
                yield self._completed(Reply(""), take_notes(self._turn))
            case Ping():  # the referee is waiting to hear that the entrant has loaded
                yield self._completed(Reply(""), take_notes(self._turn))

    def _answer(self, ask: Ask) -> Iterator[Reply]:
        """The strategy's reply at each position that is asked, until one cannot be played.

        After such a reply the referee expects no more of the batch.
        """
        self._move_to_game(ask.round, ask.past)
        if ask.refusal:  # a retry: the strategy is shown its illegal guess, and the reason
            [history] = ask.histories
            # Build on the last turn, which lists the earlier refusals at this move. In live play it
            # may be at another position: a word that the site rejects changes the rules, and new
            # rules take a new player, which has seen none of the game.
            turn = self._turn
            if turn.history != history:
                turn = self._turn_at(history)
            yield self._reply_at(turn_after_refusal(turn, *ask.refusal))
            return

        for history in ask.histories:
            reply = self._reply_at(self._turn_at(history))
            yield reply
            _, why_illegal = spell_and_judge(reply.text or "", self._rules, history)
            if why_illegal:
                return

    def _answer_whole_round(self, round_number: int) -> Iterator[Reply]:
        """The strategy's reply at each position that the listed answers lead to, depth first.

        That is the order in which `referee.play` wants them. It stops after a reply that cannot be
        played.
        """
        self._move_to_game(round_number, past="")  # only real days have earlier answers
        waiting = [self._turn_at(())]
        while waiting:
            turn = waiting.pop()
            reply = self._reply_at(turn)
            yield reply

            history = turn.history
            guess, why_illegal = spell_and_judge(reply.text or "", self._rules, history)
            if why_illegal:
                return
            if turn.candidates == (guess,):  # a shortcut for most positions: the last word is found
                continue
            for feedback in feedback_that_goes_on(listed_groups(turn, guess), history, self._rules):
                waiting.append(turn_after_guess(turn, guess, feedback))

    def _answer_together(self, ask: AskTogether) -> list[Reply]:
        """A batch strategy's reply at each position, from one call; or one reply with its fault."""
        self._move_to_game(ask.round, ask.past)
        # Each turn gets notes of its own, so that they reach the right move of a transcript.
        turns = [
            make_turn(self._positions.at(history), self._random, self._past, notes={})
            for history in ask.histories
        ]
        try:
            with self._file_recorder:
                texts = [reply_as_text(reply) for reply in self._entrant.guess_batch(turns)]
        except Exception as error:
            numbers = sum_notes(take_notes(turn) for turn in turns)  # they may record money spent
            return [self._completed(self._reply_for_exception(error), numbers)]

        return [
            self._completed(self._reply_for_text(text), take_notes(turn))
            for turn, text in zip(turns, texts, strict=True)
        ]

    def _move_to_game(self, round_number: int, past: str) -> None:
        """Begin a new game in this round and with this past, unless such a game is under way.

        A generator's game lasts until the referee sends `EndGame`, which clears `_round_and_past`.
        For a function, a whole round or a day counts as one game. `past` is earlier days' answers,
        one to a line.
        """
        if (round_number, past) == self._round_and_past:
            return
        self._end_game()
        self._round_and_past = (round_number, past)
        self._random = RandomSource(self._seed, round_number)
        # Seeding a generator anew for each game would make it consistent, though its code is not.
        if self._is_in_contest and not self._entrant.yields:
            seed_global_generators(f"{self._seed} {round_number}")
        self._past = Past(past)
        self._notes = {}
        self._turn = self._turn_at(())
        # A generator gets a fresh game, which stays open until the `_game` stack is closed.
        self._strategy = self._game.enter_context(self._entrant.playing())

    def _end_game(self) -> None:
        """Close the game in hand, if there is one. A generator's `finally` blocks run now."""
        self._game.close()
        self._round_and_past = None  # so that the next question begins a new game

    def _turn_at(self, history: History) -> Turn:
        """The turn that the strategy is shown after this history, in the game in hand."""
        return make_turn(self._positions.at(history), self._random, self._past, self._notes)

    def _reply_at(self, turn: Turn) -> Reply:
        """Call the strategy, and make a reply of what it returns or raises."""
        self._turn = turn
        try:
            with self._file_recorder:
                text = reply_as_text(self._strategy(turn))
            reply = self._reply_for_text(text)
        except Exception as error:
            reply = self._reply_for_exception(error)
        return self._completed(reply, take_notes(turn))

    def _reply_for_text(self, text: str) -> Reply:
        """The reply that hands on what the strategy returned, which need not be a legal guess."""
        if text in allowed_words(self._rules):
            return Reply(text)
        # Such a text may be of any length, and may hold an API key.
        return Reply(keyless_excerpt(text, LONGEST_CAUSE))

    def _reply_for_exception(self, error: Exception) -> Reply:
        """The reply that reports what the strategy raised. In a contest it has the traceback."""
        fault = fault_of(error)
        if not self._is_in_contest:
            return Reply(fault=fault)

        message = with_short_paths(fault.message, self._source)
        traceback = with_short_paths(traceback_without_message(error), self._source)
        return Reply(
            fault=fault._replace(message=message),
            traceback=storable(without_keys(traceback))[-LONGEST_TRACEBACK:],
        )

    def _completed(self, reply: Reply, notes: Notes) -> Reply:
        """Add to a reply the strategy's new `notes`, and the files it has opened since the last.

        Unless a transcript wants all the notes, only their numbers are sent. The reply also says
        whether the strategy has read `turn.rng` or `turn.past` so far.
        """
        reply.used_rng = self._random.used
        reply.used_past = self._past.used
        if notes:
            reply.notes = notes if self._sends_all_notes else sum_notes([notes])
            if self._is_in_contest:
                _print_programs_output(notes)
        reply.opened = self._file_recorder.take_new_accesses()
        return reply


def _print_programs_output(notes: Notes) -> None:
    """Print what a program wrote during a move, so that it reaches its author's feedback.

    The strategy `program` has read that output itself, and has put it among the move's notes.
    """
    for name in ("output", "stderr"):
        text = notes.get(name)
        if text and isinstance(text, str):
            print(text.rstrip())  # noqa: T201 (the worker's prints are kept)
