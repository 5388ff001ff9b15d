"""Cells to typed values, with signs and years applied."""
