"""The ledger's entries, its Merkle tree, its checkpoints and its proofs. No I/O."""
