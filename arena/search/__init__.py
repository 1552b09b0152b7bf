"""The search for best play. solver.py is the place to begin.

A cost is the total of guesses, plus `LOSS` for each lost game. With d guesses left, the lowest cost
of a set S of n candidates is

    V(S, 0) = n * (1 + LOSS)
    V(S, d) = the least, over legal guesses g, of n + the sum of V(G, d - 1)

where G is each group that g splits S into, except that of g itself. Floors (bounds.py) refute most
guesses unsearched. Where games may be lost, it first finds how few (losses.py), which is much
quicker, and then keeps to the plays that lose no more.
"""
