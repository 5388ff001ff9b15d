"""This package draws a copy of a document that has none of its private words or amounts, and gets the same verdict."""
