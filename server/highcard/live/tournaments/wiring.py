"""The parts that tournaments add to a server."""

from highcard.live.http.web_client import WebClient
from highcard.live.limits import Limits
from highcard.live.monitoring.disk import Disk
from highcard.live.monitoring.metrics import Metrics
from highcard.live.tables.names import NameCheck
from highcard.live.tables.pacer import Pacer
from highcard.live.tables.tables import Tables
from highcard.live.tournaments.changing import Changing
from highcard.live.tournaments.director import Director
from highcard.live.tournaments.registry import TournamentRegistry
from highcard.live.tournaments.rounds import Rounds
from highcard.live.tournaments.showing import Showing
from highcard.live.tournaments.watchers import Watchers
from highcard.live.websocket.operations import Operations
from highcard.protocol import tournaments as p
from highcard.store.store import Store
from highcard.streams.signing import Signer


class Tournaments:
    """It adds its operations at once. `routes` are to be served, and `run` is a background job."""

    def __init__(
        self,
        store: Store,
        tables: Tables,
        pacer: Pacer,
        names: NameCheck,
        signer: Signer,
        disk: Disk,
        limits: Limits,
        metrics: Metrics,
        operations: Operations,
        web_client: WebClient,
    ) -> None:
        registry = TournamentRegistry(store, signer, pacer, metrics)
        watchers = Watchers(store, pacer, limits)
        changing = Changing(registry, names, signer, disk, limits)
        showing = Showing(registry, watchers, store, pacer)
        director = Director(
            registry, Rounds(registry, tables, store, pacer, limits), watchers, store
        )
        tables.on_end(director.game_ended)
        operations.add(p.CreateTournament, changing.create)
        operations.add(p.Enter, changing.enter)
        operations.add(p.Withdraw, changing.withdraw)
        operations.add(p.AddBot, changing.add_bot)
        operations.add(p.RemoveEntrant, changing.remove)
        operations.add(p.StartTournament, changing.start)
        operations.add(p.CancelTournament, changing.cancel)
        operations.add(p.GetTournament, showing.get)
        operations.add(p.WatchTournament, showing.watch)
        operations.add(p.UnwatchTournament, showing.unwatch)
        operations.add(p.ListTournaments, showing.list_)
        self.routes = showing.routes(web_client)
        self.run = director.run
