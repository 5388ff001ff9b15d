"""A user's corrections: their file, what they may replace, and the record that results."""
