"""The databases that a store runs on."""
