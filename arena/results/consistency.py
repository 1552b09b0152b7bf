"""What a board makes of consistent play: one history always getting the same guess."""

from arena.challenges.challenge import Challenge
from arena.results.data import EntrantResult


def consistency_of(entrant: EntrantResult, challenge: Challenge) -> bool | None:
    """Whether the entrant's play is consistent, or None if its games cannot tell.

    Games on real days cannot tell. Each day has other past answers, so an honest strategy may
    play the same history differently.
    """
    if challenge.days:
        return None
    return entrant.is_consistent


def is_barred_from_ranking(entrant: EntrantResult, challenge: Challenge) -> bool:
    """Whether the entrant gets no rank, because it is a stranger's and not consistent.

    An entry that is confined, or in a contest, may have found a way to learn the secrets.
    Consistent games form a decision tree, and no tree beats best play, whatever its player knew. So
    this one rule does what no guard could: it makes knowing the secret useless.
    """
    is_from_stranger = entrant.sandboxed or bool(entrant.person)
    return is_from_stranger and consistency_of(entrant, challenge) is False
