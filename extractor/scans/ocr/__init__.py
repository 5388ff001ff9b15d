"""First readings of a scan: its pictures are levelled, and an engine turns them into words."""
