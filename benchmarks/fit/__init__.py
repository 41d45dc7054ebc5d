"""Fit the relevance networks, on the `_train` sets and on the even half of the others."""
