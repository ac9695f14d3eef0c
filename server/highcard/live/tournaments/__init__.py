"""Tournaments that are live: taking entries, running the rounds, and showing them."""
