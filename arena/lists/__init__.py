"""Word lists: the shipped ones, and files as people keep them."""
