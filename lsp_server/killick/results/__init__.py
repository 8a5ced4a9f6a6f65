"""What the project answers with, beyond single verdicts."""
