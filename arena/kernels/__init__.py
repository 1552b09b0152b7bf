"""Compiling arena's fast loops with numba, and loading each when it is first needed."""
