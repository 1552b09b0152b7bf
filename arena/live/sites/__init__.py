"""The built-in site plugins."""
