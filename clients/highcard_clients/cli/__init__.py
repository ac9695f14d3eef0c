"""The `highcard` program."""
