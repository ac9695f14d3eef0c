"""Secrecy, once for all games: what a viewer may not see changes nothing that they are sent.

Each case generates a ruleset and plays it twice on a server, under two different shuffles and with
different secret choices. A model of the table that shares no code with the engine works out which
cards and choices a viewer is owed; the second game differs from the first in all the rest.
"""

import json
import random
import re

import pytest

from highcard.engine.ruleset import ruleset
from highcard.game.dealer import Dealer
from highcard.rules import EVERYONE, NOBODY, OWNER, Ask, pack
from highcard.rulesets.catalog import Catalog
from tests.support.forging import SECRET
from tests.support.wire import http

SEATS = 3
CASES = 24
CARD = re.compile(r'"((?:10|[2-9JQKA])[CDHS])"')
WORDS = ["yes", "no", "maybe"]


class Script:
    """Generated rules. No step depends on a card, so whatever leaks is the engine's doing.

    The stock's cards are numbered from the top, and `owed` says who comes to see each.
    """

    def __init__(self, luck):
        kinds = [luck.choice([NOBODY, OWNER, OWNER, EVERYONE]) for _ in range(4)]
        self.piles = [("stock", NOBODY, None, None)]
        self.piles += [(f"p{seat}", OWNER, seat, None) for seat in range(SEATS)]
        for number, seen_by in enumerate(kinds):
            owner = luck.randrange(SEATS) if seen_by == OWNER or luck.random() < 0.5 else None
            self.piles.append((f"q{number}", seen_by, owner, luck.choice([None, "stack", "hand"])))
        self.steps, self.owed = [], {viewer: set() for viewer in (None, *range(SEATS))}
        held = [list(range(51, -1, -1))] + [[] for _ in self.piles[1:]]
        for seat in range(SEATS):
            self._move(held, 0, 1 + seat, held[0][-3:])
        for _ in range(14):
            self._add_step(luck, held)
        self.steps.append(("ask", [0], False))

    def _add_step(self, luck, held):
        source = luck.choice([index for index, cards in enumerate(held) if cards])
        target = luck.choice([index for index in range(len(held)) if index != source])
        _, seen_by, owner, _ = self.piles[source]
        size = luck.randint(1, min(3, len(held[source])))
        cards = held[source][-size:] if seen_by == NOBODY else luck.sample(held[source], size)
        roll = luck.random()
        if roll < 0.45:
            self._move(held, source, target, cards)
        elif roll < 0.55:
            to = luck.choice([None, *range(SEATS)])
            self.steps.append(("show", source, cards, to))
            for viewer, owed in self.owed.items():
                owed.update(cards if to in (None, viewer) else ())
        elif roll < 0.75 and seen_by == OWNER:
            self.steps.append(("pick", source, owner, size))
        elif roll < 0.9:
            self.steps.append(("ask", luck.sample(range(SEATS), luck.randint(1, SEATS)), True))
        else:
            self.steps.append(("score", [luck.randint(-5, 5) for _ in range(SEATS)]))

    def _move(self, held, source, target, cards):
        held[source] = [card for card in held[source] if card not in cards]
        held[target] += cards
        self.steps.append(("move", source, target, cards))
        for viewer, owed in self.owed.items():
            for _, seen_by, owner, _ in (self.piles[source], self.piles[target]):
                if seen_by == EVERYONE or (seen_by == OWNER and owner == viewer):
                    owed.update(cards)

    def as_ruleset(self):
        @ruleset("generated", title="Generated", seats=SEATS)
        def play(table):
            piles = [
                table.pile(name, pack() * (name == "stock"), seen_by=seen, owner=owner, look=look)
                for name, seen, owner, look in self.piles
            ]
            table.shuffle(piles[0])
            deck = piles[0][::-1]
            for step, *rest in self.steps:
                if step == "move":
                    table.move([deck[card] for card in rest[2]], piles[rest[0]], piles[rest[1]])
                elif step == "show":
                    table.show([deck[card] for card in rest[1]], piles[rest[0]], to=rest[2])
                elif step == "pick":
                    pile = piles[rest[0]]
                    yield Ask(rest[1], "pick", pile, f"You hold {pile}"[:200], count=rest[2])
                elif step == "ask":
                    yield [Ask(seat, "word", WORDS) for seat in rest[0]]
                else:
                    table.score(rest[0])
                    table.note("Points", rest[0][0], seat=0)
                    table.say("scores", seat=0)

        return play


def two_decks(luck, owed):
    """Return two orders that agree in the owed places, and in no other."""
    first = [str(card) for card in luck.sample(pack(), 52)]
    hidden = [place for place in range(52) if place not in owed]
    second = first.copy()
    for place, other in zip(hidden, hidden[1:] + hidden[:1], strict=True):
        second[place] = first[other]
    return first, second


async def all_that_is_sent(host, wire, monkeypatch, db, script, viewer, deck, others_pick):
    """Play up to the last prompt, and return what the viewer was sent, by every way out."""
    monkeypatch.setattr(Dealer, "shuffled", lambda *_: tuple(deck))
    monkeypatch.setattr("highcard.live.tables.tables.new_dealer", lambda: Dealer(SECRET))
    rules = script.as_ruleset()
    server = await host(db, options={"rulesets": Catalog(lambda: [rules])})
    players = [await wire(server) for _ in range(SEATS)]
    game = await players[0].create(ruleset="generated", request="always the same id")
    spy = await wire(server) if viewer is None else players[viewer]
    if viewer is None:
        await spy.ok("watch", game=game)
    for seat, player in enumerate(players):
        entropy = "ours" if seat == viewer else f"theirs-{others_pick}"
        await player.join(game, f"P{seat}", ruleset="generated", entropy=entropy)
    prompts = sum(len(s[1]) if s[0] == "ask" else s[0] == "pick" for s in script.steps)
    sent = []
    for made in range(prompts):
        await spy.until(lambda made=made: len(spy.events(game, "seat_asked")) > made)
        asked = spy.events(game, "seat_asked")[made]
        player, move = players[asked["seat"]], {"game": game, "prompt": asked["seq"]}
        prompt = await player.event(game, "seat_asked", seq=asked["seq"])
        if asked["seat"] != viewer:
            # A guess at another seat's choice must fare the same, right or wrong.
            sent += [await spy.refused("move", **move, choice=[one]) for one in ("AS", "yes")]
        if made < prompts - 1:
            choices = prompt["choices"][:: 1 if asked["seat"] == viewer else others_pick]
            await player.ok("move", **move, choice=choices[: prompt["count"]])
            await spy.event(game, "move_made", prompt=asked["seq"])
    again = await wire(server)
    await again.ok("watch", game=game)
    if viewer is not None:
        await again.join(game, f"P{viewer}", ruleset="generated", after=5)
    for op, fields in [
        ("get", {"game": game}),
        ("transcript", {"game": game}),
        ("list", {"ruleset": "any"}),
    ]:
        sent.append(await again.ask(op, **fields))
    for path in ("", "/transcript.txt", "/archive.jsonl", "/review.json"):
        sent.append((await http(server.url, f"/games/{game}{path}"))[::2])
    # How events are shared out among pushes is a matter of timing.
    for client in (spy, again):
        sent += [client.events(game), client.pushes("prompt", game)]
        rest = [m for m in client.messages if m.get("push") not in ("events", "prompt")]
        assert not CARD.search(json.dumps(rest))
    return re.sub(r"\d{4}-[\d-]+T[\d:.]+Z|127\.0\.0\.1:\d+", "", json.dumps(sent))


@pytest.mark.parametrize("case", range(CASES))
async def test_games_that_differ_in_what_is_hidden_look_the_same(
    host, wire, monkeypatch, tmp_path, db, case
):
    luck = random.Random(case)
    script, viewer = Script(luck), (None, *range(SEATS))[case % (SEATS + 1)]
    decks = two_decks(luck, script.owed[viewer])
    first, second = [
        await all_that_is_sent(host, wire, monkeypatch, path, script, viewer, deck, pick)
        for path, deck, pick in zip((db, tmp_path / "second.db"), decks, (1, -1), strict=True)
    ]
    assert first == second
    assert set(CARD.findall(first)) == {decks[0][place] for place in script.owed[viewer]}
