"""From one file's text to its tree, declarations, tokens and facts."""
