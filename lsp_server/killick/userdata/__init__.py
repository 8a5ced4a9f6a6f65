"""The user's own folders: logs, the inbox, sessions and caches. None is in a repository."""
