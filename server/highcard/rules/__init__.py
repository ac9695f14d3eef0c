"""The rules. No I/O: time and entropy arrive with the command."""
