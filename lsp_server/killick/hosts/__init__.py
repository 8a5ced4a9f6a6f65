"""Coding agents' hosts: their hooks, their configuration, and checking both."""
