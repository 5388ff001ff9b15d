"""Write a template from the relations that were found in one file, and let the real pipeline judge it."""
