"""The work of `highcard db`."""
