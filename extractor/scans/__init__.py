"""Read scans and photos: `ocr` makes the first reading, and `rereading` reads the doubtful cells again."""
