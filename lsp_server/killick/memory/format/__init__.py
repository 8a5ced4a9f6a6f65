"""Memories and seals as text."""
