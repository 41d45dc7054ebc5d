"""Text as arrays: characters, their classes, and words as hashes."""
