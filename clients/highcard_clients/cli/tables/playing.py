"""`highcard play`."""

from contextlib import AsyncExitStack
from functools import partial

from highcard.errors import BadInput
from highcard.game.commands import ANY, CLASSIC
from highcard.game.names import checked_name
from highcard.game.state import Game
from highcard_clients.cli.output import note
from highcard_clients.cli.tables.connect import Connected, connect
from highcard_clients.cli.tables.finding import to_join
from highcard_clients.cli.tables.following import follow, say_where, tell_checks, tell_review
from highcard_clients.cli.tables.keyboard import Keyboard, has_screen
from highcard_clients.cli.tables.own_bots import OwnBots
from highcard_clients.cli.tables.plain_lobby import choose_table
from highcard_clients.cli.tables.plain_play import PlainPlayer
from highcard_clients.cli.tables.plain_tournament import play_tournament, say_how_to_come_back
from highcard_clients.cli.tables.ruleset_flag import RulesetFlag
from highcard_clients.cli.tables.tasks import first_of
from highcard_clients.new_table import NewTable
from highcard_clients.sdk import Client, Entry, Seat


async def play(
    game: str | None,
    new: NewTable | None,
    own_strategies: list[str],
    name: str | None,
    flag: RulesetFlag,
    server: str | None,
    db: str | None,
    *,
    plain: bool,
    anyone: bool,
) -> None:
    name = None if name is None else checked_name(name.strip())
    bots = OwnBots(own_strategies, flag)
    async with AsyncExitStack() as stack:
        solo = bool(new and new.is_solo)
        connected = await stack.enter_async_context(connect(game, server, db, flag, solo=solo))
        client = connected.client
        first: Seat[Game] | Entry | None = None
        if new:
            table = await new.create(client, name)
            await stack.enter_async_context(bots.seated(client.address, table))
            first = await client.join(table, name, numbered=True)
        elif anyone:
            first = await client.seek(flag.name or CLASSIC, name)
        elif connected.game is not None:
            found = await to_join(client, connected.game, flag.name)
            if not found.is_tournament:
                await stack.enter_async_context(bots.seated(client.address, found.id))
                first = await client.join(found.id, name, ruleset=flag.name or ANY)
            elif own_strategies:
                raise BadInput("`highcard bot ID --strategy S` enters a bot in a tournament")
            else:
                first = await client.tournaments.enter(found.id, name, ruleset=flag.name or ANY)
        player = _Player(connected, name, bots, flag)
        in_app = has_screen() and not plain
        await first_of(player.in_app(first) if in_app else player.plainly(first), bots.play())


class _Player:
    def __init__(
        self, connected: Connected, name: str | None, bots: OwnBots, flag: RulesetFlag
    ) -> None:
        self._connected, self._client = connected, connected.client
        self._name = name
        self._wants_a_bot = False
        # What a game cannot be resumed without.
        self._flags = [word for spec in bots.specs for word in ("--bot", spec)]
        self._flags += flag.file_flags or (
            ["--ruleset", flag.name] if bots.specs and flag.name else []
        )

    async def in_app(self, first: Seat[Game] | Entry | None) -> None:
        from highcard_clients.tui.app import HighcardApp

        app = HighcardApp(self._client, first, as_player=True, player_name=self._name)
        try:
            await app.show()
        finally:
            if app.last_entry:
                say_how_to_come_back(self._client, app.last_entry)
            elif app.last_seat:
                self._say_how_to_return(app.last_seat)
        for warning in app.warnings:
            note(f"warning: {warning}")
        if app.unfairness:
            raise app.unfairness

    async def plainly(self, first: Seat[Game] | Entry | None) -> None:
        client, keyboard = self._client, Keyboard()
        seat = first or await _from_lobby(client, keyboard, self._name)
        if isinstance(seat, Entry):
            await play_tournament(client, seat, keyboard)
            return
        while seat:
            say_where(client, seat)
            try:
                seat = await follow(client, seat, partial(self._play_plainly, keyboard))
                if seat.game.ending:
                    await tell_checks(seat)
                    tell_review(seat)
            finally:
                self._say_how_to_return(seat)
            if seat.has_left and self._wants_a_bot:
                seat = await NewTable.against_bots(seat.game).open(client, seat.name)
            elif seat.game.ending and keyboard.is_interactive:
                seat = await _another_game(client, seat, keyboard)
            else:
                return

    async def _play_plainly(self, keyboard: Keyboard, seat: Seat[Game]) -> None:
        player = PlainPlayer(self._client, seat, keyboard)
        await player.play()
        self._wants_a_bot = player.wants_a_bot

    def _say_how_to_return(self, seat: Seat[Game]) -> None:
        resume = self._connected.command("play", seat.id, *self._flags)
        if seat.game.ending:
            if seat.game.turn:
                note(f"To see every hand: {self._connected.command('replay', seat.id)}")
        elif seat.number in seat.game.resigned:
            note(f"You have resigned. To see the game out: {resume}")
        elif not seat.has_left:
            note(f"Your seat is kept. To resume: {resume}")


async def _another_game(client: Client, seat: Seat[Game], keyboard: Keyboard) -> Seat[Game] | None:
    was_played = bool(seat.game.turn)
    question = "A rematch?" if was_played else "Open another table?"
    if await keyboard.ask(f"{question} (y/N)") not in ("y", "yes"):
        return None
    game = await (seat.rematch() if was_played else NewTable.like(seat.game).create(client, None))
    await seat.close()
    return await client.join(game, seat.name, ruleset=ANY)


async def _from_lobby(
    client: Client, keyboard: Keyboard, name: str | None
) -> Seat[Game] | Entry | None:
    offers = {"bot": NewTable(), "new": NewTable(seats=2)}
    question = "A number to join, bot to play the computer, new for a table of two"
    chosen = await choose_table(client, keyboard, question, offers)
    if chosen is None:
        return None
    if isinstance(chosen, str):
        return await offers[chosen].open(client, name)
    if chosen.is_tournament:
        return await client.tournaments.enter(chosen.id, name, ruleset=ANY)
    return await client.join(chosen.id, name, ruleset=ANY)
