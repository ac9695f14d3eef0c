"""What the pure layers are handed: the clock, ids, the data folder and the key file."""
