"""Splitting a game's score into the deal and the play. No I/O."""
