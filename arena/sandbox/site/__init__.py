"""The PYTHONPATH of every confined Python, so that each runs sitecustomize.py as it starts."""
