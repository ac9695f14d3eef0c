"""The work of `watch`, `play` and `bot`."""
