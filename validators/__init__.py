"""The records that get proved, and the checks on them. Standard library only."""
