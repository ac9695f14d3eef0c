"""The work of the `tournament` commands."""
