"""Users' files, as documents. No word or number changes, and what cannot be read is marked in its place."""
