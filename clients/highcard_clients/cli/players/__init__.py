"""The work of `players` and `name`, and what `admin` does to names."""
