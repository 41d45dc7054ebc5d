"""Files of rows: compress each row into a journal, then join the journal to the input."""
