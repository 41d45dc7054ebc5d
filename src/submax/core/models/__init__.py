"""Models: the pretrained transformer, the static table distilled from it, and users' own."""
