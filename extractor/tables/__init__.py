"""What the rows of a statement and the items of an invoice share: their sections, headers, text and columns."""
