"""A tournament line by line: its rounds and standings as results, and the rest as notes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from highcard.text.wording import counted, inert
from highcard.tournaments.view import RoundView
from highcard_clients.cli.output import note, result
from highcard_clients.cli.tables.following import follow, say_where, tell_checks, tell_review
from highcard_clients.cli.tables.keyboard import Keyboard
from highcard_clients.cli.tables.plain_play import PlainPlayer
from highcard_clients.cli.tables.tasks import alongside, first_of
from highcard_clients.cli.tournaments.text import round_text, standings_text
from highcard_clients.phrases import is_still_in, tournament_outcome
from highcard_clients.sdk import Client, Entry, Seat, Tournament


class TournamentNarrator:
    def __init__(self, client: Client, tournament: Tournament) -> None:
        self._address, self._tournament = client.address, tournament
        self._entrants = -1
        self._announced: set[str] = set()
        self._rounds_told = 0
        self._was_online = True
        self._has_ended = False

    async def follow(self) -> None:
        async for view in self._tournament.changes():
            self.catch_up()
            if view.ended_at:
                return

    def catch_up(self) -> None:
        view, online = self._tournament.view, self._tournament.online
        if self._has_ended:
            return
        if online != self._was_online and not view.ended_at:
            self._was_online = online
            note("Connected again." if online else "The connection is lost; reconnecting...")
        if view.status == "waiting" and view.entrants != self._entrants:
            self._entrants = view.entrants
            note(f"{counted(view.entrants, 'entrant')} so far. Waiting for the start...")
        told = self._rounds_told
        for played in view.rounds[told:]:
            if not (view.ended_at or all(one.status == "finished" for one in played.pairings)):
                self._announce(played)
                break
            result(inert(round_text(played)) + "\n")
            self._rounds_told += 1
        # The last round's standings are the final ones, and wait for the end.
        if told < self._rounds_told < view.planned_rounds or view.ended_at:
            result(inert(standings_text(view)) + "\n")
        if view.ended_at:
            self._has_ended = True
            result(f"{tournament_outcome(view)}\n")

    def _announce(self, played: RoundView) -> None:
        for pairing in played.pairings:
            if (
                pairing.game
                and pairing.status != "finished"
                and pairing.game not in self._announced
            ):
                self._announced.add(pairing.game)
                link = self._address.link(pairing.game)
                note(f"Round {played.round}: {' against '.join(pairing.names)}, at {link}")


@asynccontextmanager
async def narrated(client: Client, entry: Entry) -> AsyncIterator[None]:
    link = client.address.tournament_link(entry.id)
    note(f"{entry.name} has entered {entry.view.title}, at {link}")
    narrator = TournamentNarrator(client, entry)
    async with alongside(narrator.follow()):
        yield
    narrator.catch_up()
    if not entry.standing or entry.standing.withdrawn:
        note(f"{entry.name} is no longer in the tournament.")


async def play_tournament(client: Client, entry: Entry, keyboard: Keyboard) -> None:
    async def play(seat: Seat) -> None:
        await PlainPlayer(client, seat, keyboard, entry.withdraw).play()

    games = entry.games()
    try:
        async with narrated(client, entry):
            while seat := await _next_game(games, entry, keyboard):
                say_where(client, seat)
                seat = await follow(client, seat, play)
                if not seat.game.ending:
                    return
                await tell_checks(seat)
                tell_review(seat)
    finally:
        say_how_to_come_back(client, entry)


def say_how_to_come_back(client: Client, entry: Entry) -> None:
    if is_still_in(entry):
        link = client.address.tournament_link(entry.id)
        note("You are still entered, and forfeit a game that you miss.")
        if entry.view.format == "swiss":
            note("After a missed game you are not paired again until you resume.")
        note(f"To resume: highcard play {link}")


async def _next_game(games: AsyncIterator[Seat], entry: Entry, keyboard: Keyboard) -> Seat | None:
    """Wait for it. Meanwhile a person may quit or withdraw; a pipe's lines are for the games."""

    async def obey() -> Seat | None:
        while (answer := await keyboard.line()) not in (None, "q", "quit"):
            if answer == "withdraw":
                await entry.withdraw()
            else:
                note("Your next game opens here by itself. You can withdraw, or quit.")
        return None

    coming = anext(games, None)
    return await (first_of(coming, obey()) if keyboard.is_interactive else coming)
