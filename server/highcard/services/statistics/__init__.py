"""Figures over many games, gathered one game at a time in memory that does not grow with them."""
