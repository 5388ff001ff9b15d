"""Divide a file into stretches, each with its own template, and find the tables of amounts that nothing has read."""
