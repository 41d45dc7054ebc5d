"""Rendering: the pieces that are shown, with a marker at each cut."""
