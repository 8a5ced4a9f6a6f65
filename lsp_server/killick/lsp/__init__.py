"""The language server.

The event loop does the talking. All work on projects runs on one worker thread, in slices short
enough for a hover to get in between.
"""
