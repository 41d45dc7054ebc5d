"""What survives compression, beside the baselines, and the paper's experiments."""
