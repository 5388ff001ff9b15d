"""Bytes to pages of words."""
