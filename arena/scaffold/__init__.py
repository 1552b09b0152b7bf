"""`arena new`: writing a plugin, a project or a contest for an author to start from."""
