"""This package reads a user's corrections file and applies it to what was read from a document."""
