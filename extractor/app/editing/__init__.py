"""This package works out what a document's screen shows, and what saving it writes."""
