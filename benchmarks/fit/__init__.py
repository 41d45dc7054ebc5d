"""Fit the relevance networks, on the even half of each data set."""
