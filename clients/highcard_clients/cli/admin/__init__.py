"""The work of `highcard admin`."""
