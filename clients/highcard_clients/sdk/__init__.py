"""A typed async client for a Highcard server. docs/bots.md describes these names."""

from highcard.errors import HighcardError, Refusal
from highcard.protocol.feed import FeedEvent
from highcard.rulesets.highcard.review import Review
from highcard_clients.sdk.client import Client
from highcard_clients.sdk.errors import HistoryLost, ServerTooOld, UnfairGame, Unreachable, Unseated
from highcard_clients.sdk.ledger.watching import LedgerCheck
from highcard_clients.sdk.seat import Seat
from highcard_clients.sdk.table import Table
from highcard_clients.sdk.tournament import Entry, Tournament

__all__ = [
    "Client",
    "Entry",
    "FeedEvent",
    "HighcardError",
    "HistoryLost",
    "LedgerCheck",
    "Refusal",
    "Review",
    "Seat",
    "ServerTooOld",
    "Table",
    "Tournament",
    "UnfairGame",
    "Unreachable",
    "Unseated",
]
