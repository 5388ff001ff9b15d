"""Templates: finding, validating and compiling them."""
