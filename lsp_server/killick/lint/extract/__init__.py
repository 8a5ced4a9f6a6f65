"""Finding the paths, names and tasks that a Markdown file mentions."""
