"""Documents to output files."""
