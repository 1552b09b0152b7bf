"""Compare Wordle strategies. __init__.pyi lists the public names; docs/api.md describes them."""

import lazy_loader

# Each name is imported on first use, so that `arena --help` does not wait for numpy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
