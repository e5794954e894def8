"""Excel and OpenDocument workbooks: their values, and what the fast reader leaves out of each format."""
