"""A table line by line: its transcript as a result, and what goes on around it as notes."""

from highcard.game import events as e
from highcard.game.state import Game
from highcard.rulesets.formats import format_of
from highcard.streams.stream import Event
from highcard.text.wording import counted, inert
from highcard_clients.cli.output import note, result
from highcard_clients.phrases import countdown, name_of, waiting_for
from highcard_clients.sdk import Seat, Table


class Narrator:
    def __init__(self, table: Table[Game]) -> None:
        self.text = ""
        self._table = table
        self._transcriber = format_of(table.game.created).transcriber()
        self._told = 0
        self._was_online = True
        self._told_deadline = False
        self._absent: set[int] = set()
        self._watching = 0

    async def follow(self) -> None:
        """Tell the game to its end."""
        async for game in self._table.changes():
            self.catch_up()
            if game.ending:
                return

    def catch_up(self) -> None:
        table = self._table
        if table.online != self._was_online and not table.game.ending:
            self._was_online = table.online
            note("Connected again." if table.online else "The connection is lost; reconnecting...")
        events = table.events[self._told :]
        if text := inert(self._transcriber.feed(events)):
            self.text += text
            result(text)
        # What happened around the game before we came is no news.
        for event in events if self._told else ():
            self._remark_on(event)
        self._told += len(events)
        if events and table.game.status == "waiting":
            note(f"{waiting_for(table.game)}...")
        if table.expires_in is not None and not self._told_deadline:
            self._told_deadline = True
            note(f"The table closes in {countdown(table.expires_in)} unless it fills.")
        if table.game.status == "playing":
            self._tell_presence(table)

    def _remark_on(self, event: Event) -> None:
        match event:
            case e.PlayerJoined():
                note(f"{event.name} sits down.")
            case e.PlayerLeft():
                note(f"{event.name} leaves.")
            case e.Moved(by="clock") if event.seat not in self._table.game.resigned:
                name = name_of(self._table.game, event.seat)
                note(f"The clock plays for {name} {event.note(self._table.id).when}.")

    def _tell_presence(self, table: Table[Game]) -> None:
        game, presence = table.game, table.presence
        if not (presence and table.online and presence.turn == game.turn):
            return
        own = table.number if isinstance(table, Seat) else None
        absent = set(range(game.created.seats)) - {*presence.connected, own}
        for other in sorted(absent ^ self._absent):
            note(f"{name_of(game, other)} is {'not connected' if other in absent else 'back'}.")
        if own is not None and presence.watching != self._watching:
            note(f"{counted(presence.watching, 'spectator')} watching.")
        self._absent, self._watching = absent, presence.watching
