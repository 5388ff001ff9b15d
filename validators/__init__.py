"""This package holds the records that get proved and the checks on them. It uses only the standard library."""
