"""What is known about a reference: the words around it, the files now, and git's log."""
