"""Holding the log to what the clients were told. Each check yields a line for each fault."""

import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Final

import msgspec
from sqlalchemy import select

from benchmarks.faults.promises import (
    Event,
    GamePromises,
    Promises,
    ToldPairing,
    TournamentPromises,
)
from highcard.store.opening import open_store
from highcard.store.players.schema import claims
from highcard.store.store import Store
from highcard.store.tournaments import fetch_view
from highcard.streams.log import RawLog
from highcard.tournaments.view import TournamentView
from tests.support.programs import PROGRAM

_TURNS: Final = 26
_TURNS_WITH_A_DEAL: Final = 23
_START: Final = ["deck_restocked", "deck_shuffled", *["card_dealt"] * 6]


async def faults(db: str | Path, promises: Promises) -> list[str]:
    found = list(promises.complaints)
    unseen = dict(promises.games)
    async with open_store(db) as store:
        found += await _lost_claims(store, promises.claims)
        for tournament, promised in promises.tournaments.items():
            view = await fetch_view(store, tournament)
            found += (f"{tournament}: {line}" for line in _faults_of_tournament(view, promised))
        async for page in store.scan(derived=False):
            for stored in page:
                game = stored.raw.id
                lines = _faults_of_game(_events(stored.raw), unseen.pop(game, None))
                found += (f"{game}: {line}" for line in lines)
    found += (f"{game}: an acknowledged game is not in the database" for game in unseen)
    return [*found, *_faults_of_feed(promises), *_audit(db)]


def _faults_of_feed(promises: Promises) -> Iterator[str]:
    due = Counter(("game_ended", game) for game in promises.games)
    due.update(("tournament_ended", tournament) for tournament in promises.tournaments)
    fed = Counter(promises.fed)
    yield from (f"{record}: the feed lacks its {event}" for event, record in due - fed)
    yield from (f"{record}: the feed has one {event} too many" for event, record in fed - due)


async def _lost_claims(store: Store, promised: dict[str, str]) -> list[str]:
    held = await store.database.read(
        lambda at: at.execute(select(claims.c.name, claims.c.key)).all()
    )
    lost = promised.items() - {(name, key) for name, key in held}
    return [f"the claim to {name} was acknowledged, and is gone" for name, _ in lost]


def _faults_of_tournament(view: TournamentView, promised: TournamentPromises) -> Iterator[str]:
    if view.status != "finished":
        yield "the tournament did not finish"
    if promised.entrants != {standing.name for standing in view.standings}:
        yield f"its entrants are not the acknowledged ones, {promised.entrants}"
    final = {
        (one_round.round, tuple(pairing.names)): ToldPairing.of(
            one_round.round, msgspec.to_builtins(pairing)
        )
        for one_round in view.rounds
        for pairing in one_round.pairings
    }
    for told in promised.pairings:
        kept = final.get((told.round, told.names))
        if not (kept and told.game in (None, kept.game) and told.points in (None, kept.points)):
            yield f"pushed, but not in the log: {told}"


def _events(raw: RawLog) -> dict[int, Event]:
    """Return the events by seq, with every field that a push may hold."""
    events = {
        seq: msgspec.json.decode(body) | {"hash": digest.hex()} for seq, body, digest in raw.rows
    }
    if events and raw.seal:
        events[max(events)]["seal"] = msgspec.to_builtins(raw.seal)
    return events


def _faults_of_game(log: dict[int, Event], promised: GamePromises | None) -> Iterator[str]:
    if promised is None:
        yield "no client was told of this game, so a resent create made two"
        return
    for claim in promised.acknowledged:
        if not _holds(log, claim):
            yield f"acknowledged, but not in the log: {claim}"
    for pushed in sorted(promised.pushed):
        if not _holds(log, msgspec.json.decode(pushed)):
            yield f"pushed, but not in the log: {pushed.decode()}"
    # In format 2 the audit finds half a command, by running the rules again.
    if log.get(1, {}).get("format") == 1:
        yield from _half_commands(log)
    if not log or log[max(log)]["type"] != "game_finished":
        yield "the game did not finish"


def _holds(log: dict[int, Event], claim: Event) -> bool:
    candidates = [log.get(claim["seq"], {})] if "seq" in claim else log.values()
    return any(claim.items() <= event.items() for event in candidates)


def _half_commands(log: dict[int, Event]) -> Iterator[str]:
    """The last join and a turn's last play bring more events, in the same instant.

    This is worked out here for two seats and one pack, and does not ask the server's rules.
    """
    joins = plays = 0
    for seq, event in log.items():
        due: list[str] = []
        if event["type"] == "player_joined":
            joins += 1
            due = _START if joins == 2 else []
        elif event["type"] == "card_played":
            plays += 1
            due = [] if plays % 2 else _end_of_turn(event["turn"], log.get(seq + 1, {}))
        following = [log.get(seq + step, {}) for step in range(1, len(due) + 1)]
        if [(e.get("type"), e.get("at")) for e in following] != [(t, event["at"]) for t in due]:
            yield f"the command at event {seq} is half stored"


def _end_of_turn(turn: int, resolved: Event) -> list[str]:
    return [
        "turn_resolved",
        *["score_changed"] * (resolved.get("winner") is not None),
        *["card_dealt"] * (2 if turn <= _TURNS_WITH_A_DEAL else 0),
        *["game_finished"] * (turn == _TURNS),
    ]


def _audit(db: str | Path) -> Iterator[str]:
    command = [*PROGRAM, "audit", "--all", "--db", db]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        yield f"audit --all failed:\n{done.stdout}{done.stderr}"
