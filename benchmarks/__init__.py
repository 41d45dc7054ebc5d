"""Quality and speed beside the peers. From the root, run `python -m benchmarks.quality --help`."""
