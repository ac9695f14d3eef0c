"""The work of `export`: from a database or from a server."""
