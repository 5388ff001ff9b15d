"""Find the equations on a page with no template and no vocabulary: aligned amounts, balance chains and sums."""
