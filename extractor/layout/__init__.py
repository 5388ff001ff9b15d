"""The layout stage groups words into lines, and cuts lines into the cells of fields and rows."""
