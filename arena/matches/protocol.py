"""Every message between the referee and a player. None of them holds a secret.

    referee                         player
       |  -- Ping --------------->  |   the first one has the entrant loaded
       |  <-- Reply --------------  |   an empty one
       |  -- Ask ---------------->  |
       |  <-- Reply, Reply, ... --  |   one for each position
       |  -- AskWholeRound ------>  |   only if the secrets are just the answers
       |  <-- Reply, Reply, ... --  |   one for each position of the round
       |  -- AskTogether -------->  |   only for a strategy with the trait `batch`
       |  <-- Reply, Reply, ... --  |   one for each position, or a single one with a fault
       |  -- EndGame ------------>  |   after each game of a generator
       |  <-- Reply --------------  |   an empty one

These travel as the requests and items of workers/protocol.py. `Reply` is in replies.py.
"""

from msgspec import Struct

from arena.game.feedback import History


class Ping(Struct):
    """Asks for an empty reply, which shows that the entrant has finished loading."""


class Ask(Struct, gc=False):
    """Asks for a reply at each of some positions, in order.

    A message for each position would take longer than a quick strategy does, so a function is sent
    a batch. The player stops after the first reply that cannot be played.
    """

    histories: list[History]
    round: int
    past: str
    """The answers of earlier days, one to a line."""
    refusal: tuple[str, str] | None = None
    """If the one position is asked again after an illegal guess: that reply, and the reason."""


class AskWholeRound(Struct):
    """Asks a function for its reply at every position that the listed answers lead to.

    If those answers are the secrets, the player can tell the positions for itself, and learns
    nothing by that. It then never waits for a message, which saves a quick strategy a third of its
    time. The replies come in the referee's order, and the referee still judges each one. The player
    stops after the first reply that cannot be played.
    """

    round: int


class AskTogether(Struct):
    """Asks a strategy that has the trait `batch` for its replies at some positions, in one call.

    There is a reply for each position, legal or not. If the call fails, there is only one, which
    has the fault.
    """

    histories: list[History]
    round: int
    past: str
    """The answers of earlier days, one to a line. It is the same for all the positions."""


class EndGame(Struct):
    """Has a generator clean up after its game. The empty reply carries its last notes."""


Message = Ping | Ask | AskWholeRound | AskTogether | EndGame
