"""The work of `demo`."""
