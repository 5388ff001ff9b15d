"""This package writes the review page, which shows each document beside its picture and takes corrections."""
