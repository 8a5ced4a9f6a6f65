"""`killick doctor`: what keeps killick from working here, and how to mend it."""
