"""Claimed and blocked names, and the ratings that follow from the ledger."""
