"""Ratings, and what a game means for those who played it."""
