"""Every read (`CommitFiles`) and every write (`Transaction`), over one `Workspace`."""
