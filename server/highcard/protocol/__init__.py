"""The messages and summaries: all that a remote client imports of the server."""
