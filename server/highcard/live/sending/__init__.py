"""Replies and pushes on their way out. Nothing here waits for a slow reader."""
