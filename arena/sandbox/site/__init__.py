"""This folder is the import path of every confined Python."""
