"""Players who hold their names, and games between them."""

import random

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from highcard.game.commands import Abort, Join, Move, Resign, Settings
from highcard.game.dealer import Dealer
from highcard.game.seat_proofs import public_key_of, seat_proof, sign_claim
from highcard.rulesets.highcard.ruleset import HIGHCARD
from highcard.store.players import names
from highcard.streams.log import Log
from highcard.system.clock import timestamp
from highcard.system.ids import new_game_id
from highcard.system.keyfile import load_signer
from highcard.system.ruleset_files import load_ruleset
from tests.support.settings import classic_settings


class Holder:
    def __init__(self, name):
        self.name = name
        self.private_key = Ed25519PrivateKey.generate()
        self.key = public_key_of(self.private_key)

    def claim_of(self, name=None):
        name = name or self.name
        return {"name": name, "key": self.key, "signature": sign_claim(self.private_key, name)}

    async def claims_in(self, store):
        await names.claim(store, **self.claim_of())
        return self

    def proof(self, game, commitment):
        return seat_proof(self.private_key, game, commitment, self.name)


def won_by_resignation(ruleset, winner, *others, **options):
    """Return a game of any ruleset in which all but the first holder resign."""
    at, holders = timestamp(), (winner, *others)
    table = Settings(ruleset=ruleset, seats=len(holders), options=options)
    dealer = Dealer(random.randbytes(32).hex())
    recorder = load_ruleset(str(ruleset)).record(new_game_id(), table, at, dealer)
    game = recorder.state
    for one in holders:
        recorder.run(Join(one.name, entropy=one.proof(game.id, game.created.commitment)), at)
    for seat in range(1, len(holders)):
        recorder.run(Resign(seat), at)
    return Log(game, recorder.entries, load_signer().seal(game.id, game.seq, game.head))


def game_between(*players, resigning=(), aborted=False, imported=False, **settings):
    """Play at random. A player is a Holder, or the Join of anyone else."""
    at, bots = timestamp(), sum(isinstance(one, Join) and bool(one.bot) for one in players)
    table = classic_settings(seats=len(players), bots=bots, **settings)
    recorder = HIGHCARD.record(new_game_id(), table, at, Dealer(random.randbytes(32).hex()))
    game = recorder.state
    for one in players:
        is_holder = isinstance(one, Holder)
        proof = is_holder and one.proof(game.id, game.created.commitment)
        recorder.run(Join(one.name, entropy=proof) if is_holder else one, at)
    for command in [Abort("it rained")] if aborted else map(Resign, resigning):
        recorder.run(command, at)
    while not game.ending:
        seat = game.chosen.index(None)
        playable = game.seat_view(seat, 0).playable
        if seat in game.resigned:
            slot, by = max(playable, key=lambda choice: choice[1])[0], "clock"
        else:
            slot, by = random.choice(playable)[0], "bot" if game.entrants[seat].bot else "player"
        recorder.run(Move(seat, game.turn, slot, by), at)
    seal = load_signer().seal(game.id, game.seq, recorder.state.head)
    return Log(game, recorder.entries, seal, imported)
