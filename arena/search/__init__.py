"""The search for best play (`solve`), and the quick estimates of good play (`advise`).

The method
----------

With d guesses left, the lowest cost of a set S of n candidates is

    V(S, 0) = n * (1 + LOSS_PENALTY)
    V(S, d) = the least, over legal guesses g, of n + the sum of V(G, d - 1)

where G is each group that g splits S into, except the group of g itself. The search works this out
by branch and bound: cheap lower bounds rule out most guesses before their groups are searched.
Where games may be lost, it first finds how few, which is much quicker, and then keeps to the plays
that lose no more.

Vocabulary
----------

The search's terms, such as cost, limit, width, step, subtable and fact, are in the glossary of
docs/architecture.md. The game's own words are in docs/rules.md.

Reading order
-------------

1. solver.py: `solve`, the way in. openers.py and fixed_opening.py score many first guesses with
   the same search.
2. root_search.py, budget.py, contenders.py: which guesses to try in the position that was asked
   about, the *root*, and for how long.
3. searcher.py: the calls from Python into the kernels.
4. cost.py, state.py, groups.py: the values that the kernels pass to each other.
5. branch_and_bound.py, bounds.py, position_cache.py: the heart of the search. screening.py has a
   quicker and weaker bound, for ranking openers.
6. losses.py, families.py, risks.py: the search for the fewest lost games.
7. facts.py, subtables.py: which guesses are legal, and which can be dropped.
8. weighted_*.py: the same search where some secrets are likelier than others.
9. advice.py, playouts.py: `advise`, which estimates and proves nothing.

bitsets.py, sorting.py and vector_loops.py hold low-level loops, and can be read when needed.

Habits of the kernels
---------------------

- A hot loop over columns adds or multiplies by a comparison where plain code would branch, so that
  it becomes vector code.
- Plain loops stand where numpy calls would be shorter, because numba is slow to compile those.
- A recursive kernel is long, because numba lets a kernel call itself, but cannot cache two that
  call each other.
"""
