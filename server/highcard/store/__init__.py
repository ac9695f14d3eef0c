"""The event store and its derived tables."""
