"""The review page: one HTML file that shows each document beside its pages, and saves corrections."""
