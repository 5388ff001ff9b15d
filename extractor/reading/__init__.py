"""This package turns a file's bytes into pages of words."""
