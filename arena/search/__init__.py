"""The search for best play. docs/search.md explains its bounds."""
