"""The kinds of text, one to a file. Each adds its blocks to an outline."""
