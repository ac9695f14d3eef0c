"""The built-in games, one file each. A version never changes, since audits decide games by it."""
