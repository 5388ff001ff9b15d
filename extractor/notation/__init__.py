"""How a publisher writes numbers and dates."""
