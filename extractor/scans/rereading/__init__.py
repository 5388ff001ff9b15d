"""Second readings of a scan: doubtful cells are read again, and the checks choose among the readings."""
