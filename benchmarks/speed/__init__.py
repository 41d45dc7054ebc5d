"""Speed, memory and install size, beside the peers in the same run."""
