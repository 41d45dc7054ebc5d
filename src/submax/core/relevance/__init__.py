"""Relevance: how much each unit matters, to the query or to the text. It is fixed before selection."""
