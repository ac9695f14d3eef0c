"""Games that are live in this server: their clocks, their followers and the commit loop."""
