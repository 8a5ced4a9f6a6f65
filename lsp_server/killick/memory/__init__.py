"""What is stored: the record, its file format and the store. Knows no source code."""
