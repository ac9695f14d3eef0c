"""Killing a server under load, again and again, and checking that nothing was lost."""
