"""Fictional statements, invoices and tables, and the code that draws them."""
