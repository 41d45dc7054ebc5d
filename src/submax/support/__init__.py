"""Plumbing that knows nothing of compression, and that every layer may use."""
