"""What the clients do while the server is being killed: games, claims and tournaments."""

import asyncio
import random
from collections.abc import Awaitable, Callable, Iterable
from typing import Final

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from benchmarks.errors import Invalid
from benchmarks.faults.clients import (
    Client,
    Endpoint,
    Message,
    Player,
    PromptedPlayer,
    Spectator,
    ask_once,
    create,
)
from benchmarks.faults.promises import ToldPairing
from highcard.game.seat_proofs import public_key_of, seat_proof, sign_claim
from highcard.rulesets.catalog import BUILT_IN

Activity = Callable[[Endpoint, random.Random], Awaitable[None]]

_GUESTS: Final = ("Cy", "Di", "Ed", "Flo", "Gus")
_BOTS: Final = ("highest", "random")
# With no clock, nothing can play over a play that was lost.
_NO_HURRY: Final = {"clock": 0, "pace": 0}
# A tournament must have a clock and a wait, so these outlast any outage.
_TOURNAMENT_TIMES: Final = {"clock": 300, "wait": 300, "pace": 0, "pause": 0}


async def keep_at(
    activity: Activity, endpoint: Endpoint, luck: random.Random, over: asyncio.Event
) -> None:
    while not over.is_set():
        try:
            await activity(endpoint, luck)
        except* Invalid as refusals:
            endpoint.promises.complaints += map(str, refusals.exceptions)


async def guests_game(endpoint: Endpoint, luck: random.Random) -> None:
    bots = [{"strategy": name} for name in _BOTS[: luck.choice((0, 0, 1, 2))]]
    game, _ = await create(endpoint, bots=bots, request=_secret(luck), **_NO_HURRY)
    players = [Player(endpoint, game, name, luck) for name in ("Ada", "Bo")[len(bots) :]]
    await _together([*players, Spectator(endpoint, game)])


async def other_game(endpoint: Endpoint, luck: random.Random) -> None:
    """One hand of any other ruleset, with bots in some of the seats."""
    ruleset = luck.choice([one for one in BUILT_IN if one.name != "highcard"])
    seats, name = luck.choice(ruleset.seats[:3]), ruleset.name
    bots = [{"strategy": "steady"}] * luck.randrange(seats)
    settings = {"ruleset": name, "options": {"hands": 1}, "seats": seats, "bots": bots}
    game, _ = await create(endpoint, request=_secret(luck), **settings, **_NO_HURRY)
    guests = _GUESTS[: seats - len(bots)]
    players = [PromptedPlayer(endpoint, game, guest, luck, ruleset=name) for guest in guests]
    await _together([*players, Spectator(endpoint, game)])


async def rated_game(endpoint: Endpoint, luck: random.Random) -> None:
    """Two newcomers claim their names, and play each other."""
    keys = {_secret(luck): Ed25519PrivateKey.from_private_bytes(luck.randbytes(32)) for _ in "ab"}
    for name, key in keys.items():
        claim = {"name": name, "key": public_key_of(key), "signature": sign_claim(key, name)}
        await ask_once(endpoint, "claim", **claim)
        endpoint.promises.claims[name] = claim["key"]
    game, commitment = await create(endpoint, request=_secret(luck), **_NO_HURRY)
    await _together(
        Player(endpoint, game, name, luck, entropy=seat_proof(key, game, commitment, name))
        for name, key in keys.items()
    )


async def tournament(endpoint: Endpoint, luck: random.Random, ruleset: str = "highcard") -> None:
    """Three to five guests and one of the server's bots."""
    organiser, kind = _secret(luck), luck.choice(("round-robin", "swiss"))
    settings = {"token": organiser, "title": "Storm", "format": kind, **_TOURNAMENT_TIMES}
    is_classic = ruleset == "highcard"
    if not is_classic:
        settings |= {"format": "swiss", "rounds": 2, "ruleset": ruleset, "options": {"hands": 1}}
    its_id = (await ask_once(endpoint, "create_tournament", **settings))["tournament"]
    promised = endpoint.promises.tournaments[its_id]
    tokens = {name: _secret(luck) for name in _GUESTS[: luck.randint(3, 5)]}
    for name, token in tokens.items():
        await ask_once(
            endpoint, "enter", tournament=its_id, token=token, name=name, ruleset=ruleset
        )
        promised.entrants.add(name)
    as_organiser = {"tournament": its_id, "token": organiser}
    await ask_once(endpoint, "add_bot", strategy="random", name="Robot", **as_organiser)
    promised.entrants.add("Robot")
    await ask_once(endpoint, "start_tournament", **as_organiser)
    async with asyncio.TaskGroup() as games:

        def sit_down(game: str, names: list[str]) -> None:
            for name in names:
                if name in tokens:
                    joining = {"token": tokens[name], "ruleset": ruleset}
                    player = Player if is_classic else PromptedPlayer
                    games.create_task(player(endpoint, game, name, luck, **joining).run())

        await _TournamentFollower(endpoint, its_id, sit_down).run()


class _TournamentFollower(Client):
    def __init__(
        self, endpoint: Endpoint, tournament: str, on_game: Callable[[str, list[str]], None]
    ) -> None:
        super().__init__(endpoint)
        self._tournament = tournament
        self._promised = endpoint.promises.tournaments[tournament]
        self._on_game = on_game
        self._has_ended = False

    def _is_waiting(self) -> bool:
        return not self._has_ended or super()._is_waiting()

    def _resume(self) -> None:
        self.ask("watch_tournament", lambda _: None, tournament=self._tournament)

    def _on_push(self, push: Message) -> None:
        for one_round in push["view"]["rounds"]:
            for pairing in one_round["pairings"]:
                game, names = pairing["game"], pairing["names"]
                is_new = game and game not in {told.game for told in self._promised.pairings}
                self._promised.pairings.add(ToldPairing.of(one_round["round"], pairing))
                if is_new:
                    self._on_game(game, names)
        self._has_ended = push["view"]["ended_at"] is not None


async def _together(clients: Iterable[Client]) -> None:
    async with asyncio.TaskGroup() as group:
        for client in clients:
            group.create_task(client.run())


def _secret(luck: random.Random) -> str:
    return luck.randbytes(12).hex()
