"""The work of `audit`: in files, in a database or on a server."""
