"""`highcard play` and `highcard bot`."""

import asyncio

from highcard.rules.names import MAX_NAME_LENGTH, checked_name
from highcard_clients.cli.output import note
from highcard_clients.cli.strategy_loading import load_strategy
from highcard_clients.cli.tables.connect import Venue, table_to_join, venue
from highcard_clients.cli.tables.keyboard import Keyboard, has_screen
from highcard_clients.cli.tables.narration import Narrator
from highcard_clients.cli.tables.plain_lobby import choose_table
from highcard_clients.cli.tables.plain_play import PlainPlayer
from highcard_clients.new_table import NewTable
from highcard_clients.sdk import Client, Seat
from highcard_clients.sdk.address import locate


async def play(
    game: str | None,
    new: NewTable | None,
    name: str | None,
    server: str | None,
    db: str | None,
    *,
    plain: bool,
) -> None:
    name = None if name is None else checked_name(name)
    async with venue(game, server, db, solo=bool(new and new.is_solo)) as place:
        client, seat = place.client, None
        if new:
            seat = await new.open(client, name)
        elif place.game is not None:
            seat = await client.join(await table_to_join(client, place.game), name)
        if plain or not has_screen():
            await _play_plainly(place, seat, name)
            return

        from highcard_clients.tui.app import HighcardApp

        app = HighcardApp(client, seat, as_player=True, player_name=name)
        try:
            await app.show()
        finally:
            if app.last_seat:
                _say_how_to_return(place, app.last_seat)
        if app.last_seat and app.last_seat.revealed:
            # A failed audit must outlast the screen that showed it.
            await app.last_seat.ended()


async def seat_bot(game: str, spec: str, name: str | None, server: str | None) -> None:
    strategy = load_strategy(spec)
    address, wanted = locate(game, server)
    async with Client(address) as client:
        found = await table_to_join(client, wanted)
        own_name = spec.rpartition(":")[2][:MAX_NAME_LENGTH]
        seat = await client.join(found, own_name if name is None else name, numbered=not name)
        _say_where(client, seat)
        narrator = Narrator(seat)
        narration = asyncio.create_task(narrator.follow())
        try:
            await seat.play_with(strategy)
        finally:
            narration.cancel()
            await asyncio.gather(narration, return_exceptions=True)
        narrator.catch_up()


async def _play_plainly(place: Venue, seat: Seat | None, name: str | None) -> None:
    client, keyboard = place.client, Keyboard()
    seat = seat or await _seat_from_lobby(client, keyboard, name)
    while seat:
        _say_where(client, seat)
        try:
            await PlainPlayer(seat, keyboard).play()
            if seat.game.ending:
                await seat.ended()
                note("The game passes its audit, against your receipts too.")
        finally:
            _say_how_to_return(place, seat)
        if not (seat.game.ending and keyboard.is_interactive):
            return
        if await keyboard.ask("A rematch? (y/N)") not in ("y", "yes"):
            return
        finished, seat = seat, await client.join(await seat.rematch(), seat.name)
        await finished.close()


async def _seat_from_lobby(client: Client, keyboard: Keyboard, name: str | None) -> Seat | None:
    offers = {"bot": NewTable.of(["counter"]), "new": NewTable.of([], seats=2)}
    question = "A table's number to join it, bot to play the computer, new for a table of two"
    chosen = await choose_table(client, keyboard, question, offers)
    if chosen is None:
        return None
    return await (
        offers[chosen].open(client, name) if chosen in offers else client.join(chosen, name)
    )


def _say_where(client: Client, seat: Seat) -> None:
    note(f"{seat.name} has seat {seat.number + 1} at {client.address.link(seat.id)}")


def _say_how_to_return(place: Venue, seat: Seat) -> None:
    if seat.game.ending:
        note(f"To see every hand: {place.command('replay', seat.id)}")
    elif seat.number in seat.game.resigned:
        note(f"You have resigned. To see the game out: {place.command('play', seat.id)}")
    elif not seat.has_left:
        note(f"Your seat is kept. To resume: {place.command('play', seat.id)}")
