"""When a path or a name went, and what it is called now."""
