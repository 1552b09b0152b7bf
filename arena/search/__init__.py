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

The game's own words (candidate, group, best play) are in docs/rules.md. The search adds these:

cost         The guesses made from a position on, summed over its candidates, plus `LOSS_PENALTY`
             for each lost game. So a lower cost means fewer losses, and then fewer guesses.
lower bound  A cost that no play can beat. It is *exact* if some play is known to reach it.
limit        The cost that a caller needs to beat. A search may stop as soon as a lower bound
             reaches the limit, so a result that is not below the limit is only a lower bound.
width        The most guesses that a search tries in one position. It *skips* the rest.
proven       Found without skipping any guess that might have been better.
step         The unit of work: about a nanosecond. Each kernel counts its steps by a fixed formula
             and never reads a clock, so every machine plays the same moves. Changing a formula
             changes the moves that are not proven.
budget       The steps that a search may spend.
subtable     The part of the feedback table that a search works on. A *row* is a candidate, and a
             *column* is a guess. So `rows` is a set of candidates, and `legal` a set of guesses.
label        A cell of a subtable: a small number that stands for a feedback.
chunk        `LANES` columns side by side, which vector instructions handle at once.
fact         Something that is true of a word, such as "E in place 2" or "at least two E".
family       Words that differ in one place only, such as batch, catch and hatch.
cache        A transposition table: what is already known about positions, under their hashes.

Reading order
-------------

1. solver.py: `solve`, the way in. openers.py scores many first guesses with the same search.
2. root_search.py, budget.py, contenders.py: which guesses to try in the position that was asked
   about, the *root*, and for how long.
3. searcher.py: the calls from Python into the kernels.
4. cost.py, state.py, groups.py: the values that the kernels pass to each other.
5. branch_and_bound.py, bounds.py, position_cache.py: the heart of the search.
6. losses.py, families.py, risks.py: the search for the fewest lost games.
7. facts.py, subtables.py: which guesses are legal, and which can be dropped.
8. weighted_*.py: the same search where some secrets are likelier than others.
9. advice.py, playouts.py: `advise`, which estimates and proves nothing.

bitsets.py, sorting.py and vector_loops.py hold low-level loops, and can be read when needed.

Habits of the kernels
---------------------

- An index is cast to `np.uint32` in hot loops. That spares numba's check for a negative index.
- A hot loop over columns adds or multiplies by a comparison where plain code would branch, so that
  it becomes vector code.
- Plain loops stand where numpy calls would be shorter, because numba is slow to compile those.
- A recursive kernel is long, because numba lets a kernel call itself, but cannot cache two that
  call each other.
"""
