"""One module for each kind of source. Its `read` yields candidates and faults."""
