"""Scans: pictures to words, and second readings of the cells that the checks doubt."""
