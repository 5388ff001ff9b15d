"""Many files in one run: finding them, sharing out the work, and gathering the results."""
