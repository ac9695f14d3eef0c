"""The ledger in a database: queueing, integrating, reading, signing, copying and auditing."""
