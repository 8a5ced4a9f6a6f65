"""What an editor needs of a project while its files are being typed in. Knows no protocol."""
