"""Getting the kernels ready before any entrant's clock starts."""

import logging
from functools import lru_cache
from pathlib import Path

from arena.game.compiler import cache_folder
from arena.game.rules import Rules, make_rules

log = logging.getLogger(__name__)


def announce_compiling(rules: Rules) -> bool:
    """Tell the user if the kernels for these rules are yet to be compiled, and return that."""
    if _is_compiled(rules):
        return False
    log.warning("Compiling arena's fast paths. That takes about 20 seconds, this once.")
    return True


def get_ready(rules: Rules) -> None:
    """For work in this process."""
    announce_compiling(rules)
    warm_up(rules)


@lru_cache(maxsize=3)
def warm_up(rules: Rules) -> None:
    """Load the kernels that every strategy needs. If none are on disk, compile them all."""
    import numpy as np

    from arena.game.position import Position
    from arena.game.table import table_for

    table = table_for(rules)
    table.held  # noqa: B018 (or the first entrant would pay for everyone's table)
    pair, one = np.zeros(2, np.int32), np.zeros(1, np.int32)
    table.costs(pair, one, np.zeros(3), largest=False)
    table.split(rules.guesses[:1] * 64, rules.guesses[0])
    if not _is_compiled(rules):
        from arena.search.explorer import Explorer

        table.weighted_costs(pair, one, np.ones(2), np.abs, largest=False)
        words = tuple(letter * rules.length for letter in "abc")
        position = Position(make_rules(words, words))
        Explorer(position).best(position.legal_ids, budget=0)
        if stamp := _stamp(rules):
            stamp.touch()


def _is_compiled(rules: Rules) -> bool:
    stamp = _stamp(rules)
    return stamp is not None and stamp.exists()


def _stamp(rules: Rules) -> Path | None:
    """Kernels are compiled for their arrays' types, which change at these lengths of word, and
    where the alphabet outgrows a byte."""
    lengths = sum(rules.length > length for length in (5, 8, 10, 20))
    wide = len(set("".join(rules.guesses))) > 255
    folder = cache_folder()
    return folder and folder / f"compiled-{lengths}-{wide:d}"
