"""The parts of a server that answer requests."""

from typing import NamedTuple

from highcard.live.limits import Limits
from highcard.live.lobby import Lobby
from highcard.live.metrics import Metrics
from highcard.live.tables import Tables
from highcard.store.store import Store


class Services(NamedTuple):
    store: Store
    tables: Tables
    lobby: Lobby
    limits: Limits
    metrics: Metrics
    public_key: str
