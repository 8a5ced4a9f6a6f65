"""Edits to JSON, TOML and Markdown that leave every other character as it was."""
