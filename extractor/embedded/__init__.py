"""Invoices whose data is XML: inside a PDF, as in Factur-X and ZUGFeRD, or as a file of its own."""
