"""Give the figures and the words of an invoice their roles."""
