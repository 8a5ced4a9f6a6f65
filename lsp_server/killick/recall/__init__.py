"""Finding the memories that bear on a question, and fitting them into a budget."""
