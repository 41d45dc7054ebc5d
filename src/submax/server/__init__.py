"""`submax serve`: an HTTP API, a proxy for chat APIs, and a playground. It needs the `serve` extra."""
