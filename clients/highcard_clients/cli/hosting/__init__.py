"""The work of `demo`, `serve` and `db`."""
