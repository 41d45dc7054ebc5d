"""Seeded tasks that need no data folder. Each function returns rows as `submax eval` reads them."""
