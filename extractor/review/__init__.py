"""The review page: each document beside its picture, with its sums, its faults and the means to correct it."""
