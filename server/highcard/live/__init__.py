"""The server. `app.py` wires its parts together."""
