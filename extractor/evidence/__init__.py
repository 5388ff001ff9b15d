"""Evidence for what sums cannot prove: the direction of signs, the currency, the scale, the dates and the kind."""
