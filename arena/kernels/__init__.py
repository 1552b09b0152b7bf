"""Compiling arena's fast loops with numba, and loading each when it is first needed.

A kernel is a loop that numba compiles. A unit is a named group of kernels that are compiled
together. A build is all the machine code for one version of the sources, libraries and processor.

    compiler.py       the decorators that make a function a kernel
    loading.py        getting units ready, from the cache or by compiling them
    cache.py          the folder that holds a build, and deleting old ones
    build_digest.py   naming a build for all that goes into it
    checked_files.py  storing machine code so that damage is noticed
"""
