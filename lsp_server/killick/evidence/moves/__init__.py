"""Following evidence that is no longer where it was sealed."""
