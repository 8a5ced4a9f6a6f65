"""`killick hook`: one entry for every event of every host."""
