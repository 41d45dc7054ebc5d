"""The stages of a compression. `pipeline` runs them in order."""
