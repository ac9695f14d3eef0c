"""The work of `checkpoint`, `proof` and `mirror`, and the audit of a server's ledger."""
