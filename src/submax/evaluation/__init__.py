"""What compression costs on labelled rows: rows -> trials -> replies -> summaries -> table and plot."""
