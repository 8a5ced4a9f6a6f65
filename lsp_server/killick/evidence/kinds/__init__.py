"""One module per kind of anchor, each with a `check` and a `seal`."""
