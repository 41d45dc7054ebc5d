"""Features: what is known of each piece before any query is."""
