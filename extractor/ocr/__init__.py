"""First readings of a scan: its pictures are cleaned, and Tesseract turns them into words."""
