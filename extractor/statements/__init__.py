"""Give the lines and figures of a statement the roles that its template leaves unsaid."""
