"""Every read (`Snapshot`) and every write (`Transaction`), over one `Workspace`."""
