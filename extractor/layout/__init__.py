"""Words to lines, and lines to the cells of fields and rows."""
