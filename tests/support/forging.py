"""Games with a known secret and key, and the means to tamper with them."""

import asyncio
import json
import sqlite3
from contextlib import closing
from copy import deepcopy

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from highcard.audit import audit
from highcard.cards.player import highest_slot
from highcard.game import receipts
from highcard.game.commands import Abort, Join, Leave, Move, Resign
from highcard.game.dealer import Dealer
from highcard.rulesets.formats import parse_archive
from highcard.rulesets.highcard.ruleset import HIGHCARD
from highcard.store.opening import open_store
from highcard.store.stored import StoredStream
from highcard.streams.chain import GENESIS, canonical, link
from highcard.streams.signing import Signer
from tests.support.settings import classic_settings

GAME = "abcdefghijklmnop"
SECRET = bytes(range(32)).hex()
AT = "2026-01-02T03:04:05.000000Z"
SIGNER = Signer(Ed25519PrivateKey.from_private_bytes(bytes([7] * 32)))
STRANGER = Signer(Ed25519PrivateKey.from_private_bytes(bytes([8] * 32)))


class Table:
    """A server with Ada in seat 0, who keeps `notes` as a client does, and Zoë in seat 1."""

    def __init__(self, game_id=GAME, dealer=None, at=AT, **settings):
        self.id, self.at = game_id, at
        self.dealer = dealer or Dealer(SECRET)
        self.recorder = HIGHCARD.record(game_id, classic_settings(**settings), at, self.dealer)
        self.game = self.recorder.state
        commitment = self.game.created.commitment
        self.notes = [receipts.CommitmentSeen(game_id, commitment, SIGNER.public_key)]

    def run(self, *commands):
        for command in commands:
            self.recorder.run(command, self.at)
        return self

    def start(self, entropy="tea"):
        self.notes.append(receipts.Seated(self.id, 0, entropy))
        return self.run(Join("Ada", entropy=entropy), Join("Zoë"))._give_receipt()

    def turn(self, ada=None, zoe=None, by="player"):
        """Play a turn from these slots, by default those of the highest cards."""
        turn, (ours, theirs) = self.game.turn, (player.slots for player in self.game.players)
        ada = highest_slot(ours) if ada is None else ada
        if by == "player":
            sent = receipts.PlaySent(self.id, 0, turn, ada, ours[ada].code)
            self.notes += [sent, replace(sent, seq=self.game.seq + 1)]
        self.run(Move(0, turn, ada, by))
        self.run(Move(1, turn, highest_slot(theirs) if zoe is None else zoe, "player"))
        return self._give_receipt()

    def finish(self):
        while not self.game.ending:
            self.turn()
        return self

    def log(self, signer=SIGNER):
        return self.recorder.written(signer)

    def archive(self):
        return self.log().archive()

    def events(self):
        return [json.loads(line) for line in self.archive().splitlines()]

    def _give_receipt(self):
        secret = self.dealer.secret
        receipt = SIGNER.receipt(self.id, self.game.seq, self.recorder.state.head, secret)
        self.notes.append(receipts.ReceiptGiven(self.id, receipt))
        return self


def whole_game(game_id=GAME, **settings):
    return Table(game_id, **settings).start().finish()


def eventful_game(game_id=GAME):
    """A short game with a leaving, a tie, a score, a play by the clock and a resignation."""
    table = Table(game_id).run(Join("Bo", entropy="jam"), Leave(0)).start()
    return table.turn(0, 2).turn().turn(by="clock").turn().run(Resign(1))


def aborted_game(game_id=GAME):
    return Table(game_id).start().turn().run(Abort("nobody came back"))


def as_archive(events):
    return b"".join(json.dumps(event).encode() + b"\n" for event in events)


def body_of(event):
    return canonical({key: value for key, value in event.items() if key not in ("hash", "seal")})


def resealed(events, signer=SIGNER):
    """Return the archive that a holder of the key would make of these events."""
    head, forged = GENESIS, []
    for event in events:
        head = link(head, body_of(event))
        forged.append({**json.loads(body_of(event)), "hash": head.hex()})
    seal = signer.seal(events[0].get("game"), len(events), head)
    forged[-1]["seal"] = {"key": seal.key, "signature": seal.signature}
    return as_archive(forged)


def audited(archive, **evidence):
    return audit(parse_archive(archive), **evidence)


def failures(report):
    return {check.name: check for check in report.checks if check.status == "failed"}


def first_of(events, type_name):
    return next(event for event in events if event["type"] == type_name)


def with_one_field_changed(events):
    """Yield (seq, field, events) for every value in every event, changed and then removed."""
    for index, event in enumerate(events):
        for field, value in event.items():
            rest = {key: kept for key, kept in event.items() if key != field}
            for changed in [*({**rest, field: other} for other in _others(value)), rest]:
                yield event["seq"], field, [*events[:index], changed, *events[index + 1 :]]


def _others(value):
    if isinstance(value, list | dict) and value:
        for key in range(len(value)) if isinstance(value, list) else value:
            for other in _others(value[key]):
                changed = deepcopy(value)
                changed[key] = other
                yield changed
    elif isinstance(value, bool):
        yield not value
    elif isinstance(value, str):
        yield ("3" if value[0] == "2" else "2") + value[1:]
    else:
        yield value - 1 if value else 1


def rearranged(events):
    """Yield (what, events) with each event dropped, doubled or swapped, and every cut."""
    for index, event in enumerate(events):
        before, after = events[:index], events[index + 1 :]
        yield f"drop {index + 1}", [*before, *after]
        yield f"double {index + 1}", [*before, event, event, *after]
        if after:
            yield f"swap {index + 1}", [*before, after[0], event, *after[1:]]
            yield f"cut after {index + 1}", [*before, event]
            yield f"cut up to {index + 1}", after


async def put(db, *tables):
    """Store games as a server would, with their secrets."""
    games = [replace(StoredStream.of(t.log()), secrets={1: t.dealer.secret}) for t in tables]
    async with open_store(db, write=True) as store:
        assert not await store.append(games)


def stored_in(db, *tables):
    asyncio.run(put(db, *tables))
    return db


def tamper(db, statement="SELECT 1", *values):
    """Run SQL as the owner of the file can, with the guards dropped."""
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("PRAGMA synchronous = OFF")
        guards = connection.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        for (name,) in guards.fetchall():
            connection.execute(f"DROP TRIGGER {name}")
        connection.execute(statement, values)
