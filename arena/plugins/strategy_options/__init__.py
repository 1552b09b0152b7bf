"""A strategy's options, such as the depth in mine.py:depth=3.

signature.py finds the options among a strategy's parameters, and checks what the user gave.
conversion.py converts one value from text, to text and to JSON. keywords.py has the options that
are given as Python values. opener.py has the one option that arena itself adds to every strategy.
"""
