"""The folder that holds the memories, and changing it safely."""
