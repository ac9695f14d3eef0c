"""Games of any ruleset with a known secret and key, and a bare client's way to play them."""

import textwrap

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from highcard.game.commands import Join, Move, Settings
from highcard.game.dealer import Dealer
from highcard.game.seat_proofs import seat_proof, sign_move
from highcard.rulesets.catalog import BUILT_IN
from highcard.streams.log import Log
from highcard.system.ruleset_files import load_ruleset
from tests.support import ROOT
from tests.support.forging import GAME, SECRET, SIGNER

AT = "2026-01-02T03:04:05.000000Z"
CUT = ROOT / "tests" / "data" / "rulesets" / "cut.py"
KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
PROOF = seat_proof(KEY, GAME, Dealer(SECRET).commitment(GAME), "Ada")
NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo"]


class Stacked(Dealer):
    """Its shuffles put these cards on top, the first of them topmost, and the rest in order."""

    def __init__(self, *tops):
        super().__init__(SECRET)
        self.tops = tops

    def shuffled(self, created, cards, number=0, entropy=()):
        top, rest = self.tops[number].split() if number < len(self.tops) else [], list(cards)
        for code in top:
            rest.remove(code)
        return (*top, *rest)


class Played:
    """A game that has started. It also reads as its state."""

    def __init__(self, ruleset, seats=None, dealer=None, game_id=GAME, entropy=(), **options):
        self.ruleset = BUILT_IN.named(ruleset) if isinstance(ruleset, str) else ruleset
        seats = seats or self.ruleset.usual_seats
        settings = Settings(ruleset=self.ruleset.name, seats=seats, options=options)
        self.dealer = dealer or Dealer(SECRET)
        self.recorder = self.ruleset.record(game_id, settings, AT, self.dealer)
        for seat in range(seats):
            self.run(Join(NAMES[seat], entropy=dict(entropy).get(seat)))

    def __getattr__(self, name):
        return getattr(self.recorder.state, name)

    def run(self, command):
        return list(self.recorder.run(command, AT))

    def choices(self, seat=None):
        return " ".join(self.prompts[self.to_move()[0] if seat is None else seat].choices)

    def move(self, choice, seat=None, signature=None):
        seat = self.to_move()[0] if seat is None else seat
        words = tuple(choice.split() if isinstance(choice, str) else choice)
        return self.run(Move(seat, self.prompt_of(seat), words, "player", signature))

    def play(self, moves):
        """Answer the next prompts with a word each."""
        for word in moves.split():
            self.move(word)
        return self

    def play_out(self, luck=lambda: 0.5, strategies=(), moves=10**6):
        for _ in range(moves):
            if self.ending:
                break
            seat = self.to_move()[0]
            view = self.seat_view(seat, luck())
            name = dict(strategies).get(seat, "random")
            self.move(view.choice_in(self.ruleset.strategies[name](view)))
        return self

    def log(self):
        return self.recorder.written(SIGNER)

    def seen_by(self, seat):
        return Log(self.recorder.state, self.recorder.entries).events(seat)

    def archive(self):
        return self.log().archive()


def signed_game():
    """A game of Cut in which Ada signs her move."""
    game = Played(load_ruleset(str(CUT)), entropy={0: PROOF})
    ours = game.choices(0).split()[:1]
    game.move(ours, 0, sign_move(KEY, game.created, game.prompt_of(0), ours))
    return game.play_out()


def written(folder, body, name="mine", declaration="seats=2", after=""):
    """Write a ruleset's file, whose rules start at line 7, and return its path."""
    path = folder / f"{name}.py"
    path.write_text(
        '"""The rules."""\nfrom highcard.rules import *\n\n\n'
        f'@ruleset("{name}", title="Mine", {declaration})\ndef rules(table):\n'
        + textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
        + f"\n{textwrap.dedent(after)}"
    )
    return path


def loaded(folder, body, **parts):
    return load_ruleset(str(written(folder, body, **parts)))


def open_prompt(wire, game):
    """Return the last prompt that a bare client was pushed, unless it has been answered."""
    prompts, answered = wire.pushes("prompt", game), wire.events(game, "move_made")
    if prompts and all(move["prompt"] != prompts[-1]["prompt"] for move in answered):
        return prompts[-1]
    return None


def has_ended(wire, game):
    return wire.events(game, "game_finished") or wire.events(game, "game_aborted")


async def answer_on(wire, game, moves=10**6):
    """Take the first choices at each prompt, to the end of the game or for so many moves."""
    for _ in range(moves):
        await wire.until(lambda: has_ended(wire, game) or open_prompt(wire, game))
        if has_ended(wire, game):
            return
        asked = open_prompt(wire, game)
        choice = asked["choices"][: asked["count"]]
        await wire.insist("move", game=game, prompt=asked["prompt"], choice=choice)
        await wire.event(game, "move_made", prompt=asked["prompt"])
