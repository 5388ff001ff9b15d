"""The documents on which the reader's models are fitted, and the code that fits them."""
