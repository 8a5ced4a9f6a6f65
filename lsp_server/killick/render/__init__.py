"""Verdicts as text and as JSON. Every adapter shows these, and words none of its own."""
