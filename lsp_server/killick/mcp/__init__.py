"""MCP, over HTTP inside the language server and over stdio on its own."""
