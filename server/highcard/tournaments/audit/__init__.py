"""Verifying a tournament: its chain and seal, every pairing, and every result against its game."""

from highcard.tournaments.audit.auditor import TournamentAudit, TournamentReport

__all__ = ["TournamentAudit", "TournamentReport"]
