"""A server's ledger: reading it without trusting it, and holding it to what it showed before."""
