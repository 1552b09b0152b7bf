"""What an author is told when an entrant fails, forfeits, stops or does not repeat itself."""

from collections.abc import Sequence

from arena.challenges.challenge import Challenge
from arena.command_text import command_hint, command_line
from arena.faults import Fault, FaultKind
from arena.game.feedback import History, describe_position
from arena.game.games import PlayedGame
from arena.game.rules import with_legal_words_hint
from arena.matches.match import Stop
from arena.matches.replies import RecordedGame, played_games
from arena.option_flags import as_flags
from arena.options import DEFAULT_MEMORY_MB
from arena.plugins.entrant import Entrant
from arena.plugins.sources import FileSource
from arena.plugins.sources.contest_layout import place_in_contest
from arena.plugins.spec import with_options
from arena.results.entrant_limits import Limits
from arena.wording import counted, option


def failed_to_load(entrant: Entrant, challenge: Challenge) -> Fault:
    """The failure of an entrant whose plugin does not load, with a command that shows why.

    That command is `arena explain`, which must name a game of the challenge. Any will do.
    """
    assert entrant.load_error
    any_game = min(challenge.secret_by_key)
    # A contest does not try an entry again that has run out of time, and knows it by this kind.
    kind = FaultKind.TIMEOUT if entrant.person and entrant.has_timed_out else FaultKind.LOADING
    return Fault(kind, entrant.load_error, explain_hint(entrant, challenge, any_game))


def failed(stop: Stop, entrant: Entrant, challenge: Challenge, advise_forfeit: bool) -> Fault:
    """The failure of an entrant at this stop: where and why, and the command that shows it.

    With `advise_forfeit`, a failure within a game also suggests `--forfeit`.
    """
    kind = stop.fault.kind
    cause = stop.fault.message
    if kind is FaultKind.SETUP or (kind is FaultKind.LOADING and entrant.yields):
        return Fault(kind, f"{entrant.name} cannot play: {cause}")
    if kind is FaultKind.LOADING:
        return Fault(kind, f"{entrant.name} failed before play: {cause}")
    if stop.key is None or kind is FaultKind.BUDGET:  # no one game is to blame
        return Fault(kind, f"{entrant.name} failed: {cause}")

    [game] = played_games([RecordedGame(stop.key, stop.replies)], challenge)
    day = f"on {game.date}, " if game.date else ""
    if kind is FaultKind.ILLEGAL_GUESS:
        cause = with_legal_words_hint(cause)
    message = f"{entrant.name} failed {day}{describe_position(game.history)}: {cause}"
    # The hint's command replays this game alone. But past the first move, the fault may be due to
    # state that the strategy kept from the positions of other games.
    if game.history and not (kind.is_lack_of_time or entrant.traits.batch):  # a batch cannot yield
        message += (
            "\nIf it keeps state between moves, one game alone may not show this. Let it yield "
            "its guesses: see docs/own-solver.md."
        )
    if advise_forfeit:
        message += f"\nTo score it with such games lost, add {option('forfeit', True)}."
    return Fault(kind, message, explain_hint(entrant, challenge, stop.key, stop.round))


def forfeited_first_games(
    games: Sequence[PlayedGame],
    entrant: Entrant,
    challenge: Challenge,
    round_number: int,
    limits: Limits,
) -> Fault:
    """The failure of an entrant whose first games were all forfeited. It quotes the first.

    Its hint is a command that replays that game, in this round and with the retries of `limits`.
    """
    first = games[0]
    assert first.forfeit
    message = (
        f"{entrant.name} failed, as it forfeited its first {counted(len(games), 'game')}. "
        f'Against "{first.secret}", {describe_position(first.history)}: {first.forfeit}'
    )
    hint = explain_hint(entrant, challenge, first.key, round_number, limits.retries)
    return Fault(first.forfeit.kind, message, hint)


def stopped(entrant: Entrant, games_done: int, games_expected: int, cause: Fault) -> Fault:
    """The error for an unfinished row: how far the entrant got, and the `cause` that stopped it.

    Such an entrant has no score yet, but keeps its games for a later run to resume.
    """
    progress = f"{games_done:,} of {counted(games_expected, 'game')}"
    return Fault(cause.kind, f"{entrant.name} stopped after {progress}: {cause}")


def forfeit_message(name: str, game: PlayedGame) -> str:
    """A sentence on one forfeited game: its secret, the position and the cause."""
    return f'{name} forfeits "{game.secret}" {describe_position(game.history)}: {game.forfeit}'


def unrepeatable_message(entrant: Entrant, history: History) -> str:
    """The warning for a function that gave two different replies at this position."""
    position = describe_position(history)
    fact = f"{entrant.name} is not reproducible: asked twice {position}, it answered differently."
    if entrant.traits.batch:
        return (
            f"{fact} Each guess must depend on its own turn alone, and come back in that turn's "
            "place in the list. Take random numbers from turn.rng."
        )
    return (
        f"{fact} It keeps state between moves or has unseeded randomness. Work from the turn "
        "alone, sort any set that it picks from, and take random numbers from turn.rng. A solver "
        "that needs its state can yield its guesses: see docs/own-solver.md."
    )


def explain_hint(
    entrant: Entrant, challenge: Challenge, key: str, round_number: int = 1, retries: int = 0
) -> str:
    """A line with the `arena explain` command that replays the game with this key.

    It has every flag that shapes the game, such as the round and the `retries` after an illegal
    guess. It is empty if no command can name the entrant, as for a function that was handed to
    `run`.
    """
    if not entrant.spec:
        return ""
    arguments = [with_options(entrant.spec, entrant.options_from_run)]
    flags: list[tuple[str, ...]] = []
    if day := challenge.date_of(key):
        flags.append(("--date", day))
    else:
        arguments.append(key)

    # The command names one game, so it leaves out the options that choose the games.
    flags += as_flags(challenge.options | {"secrets": None, "sample": None, "days": None})
    if round_number > 1:
        flags.append(("--round", str(round_number)))
    if entrant.yields and retries:
        flags.append(("--retries", str(retries)))
    if entrant.sandbox:
        if entrant.sandbox.memory != DEFAULT_MEMORY_MB:
            flags.append(("--memory", str(entrant.sandbox.memory)))
        flags += [("--allow-read", name) for name in entrant.sandbox.allow_read]
        if not entrant.person:  # a contest's entry is confined in any case
            flags.append(("--sandbox",))
    elif isinstance(entrant.source, FileSource) and place_in_contest(entrant.source.path):
        flags.append(("--no-sandbox",))

    subject = "it" if entrant.load_error else "that game"
    return command_hint(subject, command_line("explain", arguments, flags))
