"""A running `killick lsp` or `killick serve` answers hooks, which then need no start-up."""
