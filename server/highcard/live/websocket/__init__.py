"""The websocket at /v1: frames, requests and operations."""
