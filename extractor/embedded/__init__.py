"""Invoices that carry their own data as XML: Factur-X, ZUGFeRD and XRechnung inside a PDF."""
