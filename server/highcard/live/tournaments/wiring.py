"""The parts that tournaments add to a server."""

from highcard.live.http.web_client import WebClient
from highcard.live.limits import Limits
from highcard.live.monitoring.disk import Disk
from highcard.live.tables.command_queue import CommandQueue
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
from highcard.rulesets.catalog import Catalog
from highcard.store.store import Store
from highcard.streams.signing import Signer


class Tournaments:
    """It adds its operations at once. `routes` are to be served, and `run` is a background job."""

    def __init__(
        self,
        registry: TournamentRegistry,
        store: Store,
        tables: Tables,
        queue: CommandQueue,
        rulesets: Catalog,
        pacer: Pacer,
        names: NameCheck,
        signer: Signer,
        disk: Disk,
        limits: Limits,
        operations: Operations,
        web_client: WebClient,
    ) -> None:
        watchers = Watchers(store, pacer, limits)
        changing = Changing(registry, names, signer, disk, limits, rulesets)
        showing = Showing(registry, watchers, store, pacer)
        director = Director(
            registry, Rounds(registry, tables, queue, store, pacer, limits), watchers, store
        )
        tables.on_end(director.game_ended)
        operations.add(p.CreateTournament, changing.create)
        operations.add(p.Enter, changing.enter)
        operations.add(p.Withdraw, changing.withdraw)
        operations.add(p.SitOut, changing.sit_out)
        operations.add(p.Readmit, changing.readmit)
        operations.add(p.AddOrganiser, changing.add_organiser)
        operations.add(p.PauseTournament, changing.pause)
        operations.add(p.ResumeTournament, changing.resume)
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
