"""Text that people write: its lines are surveyed, and a walk puts each block under its parent."""
