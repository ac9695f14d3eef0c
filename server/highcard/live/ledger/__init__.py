"""The ledger in a server: integrating it in the background, and publishing it."""
