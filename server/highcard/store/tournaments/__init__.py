"""Tournaments in the store: their logs, and the rows that lists read."""
