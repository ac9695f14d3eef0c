"""The work of `review` and `check`."""
