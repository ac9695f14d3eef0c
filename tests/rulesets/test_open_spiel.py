"""Random games beside OpenSpiel, which must agree on who moves, what is legal, and the scores."""

import random

import pytest

from highcard.game.dealer import Dealer
from highcard.rules import FACES
from tests.support.rulesets import Played

pyspiel = pytest.importorskip(
    "pyspiel", reason="OpenSpiel is not installed: pip install open_spiel"
)

GAMES = 1000
SUITS = ["Clubs", "Diamonds", "Hearts", "Spades"]


def by_rank(card):
    return FACES.index(card[:-1]) * 4 + "CDHS".index(card[-1])


def moved(events, source, target):
    wanted = (e for e in events if e.type == "cards_moved" and e.source == source)
    return [card for event in wanted if event.target == target for card in event.cards]


def deal(state, events, seats, action_of=by_rank):
    for cards in zip(*(moved(events, "stock", f"hand:{seat}") for seat in seats), strict=True):
        for card in cards:
            state.apply_action(action_of(card))


def step(game, state, luck, action_of):
    """Make one random move in both, and return the events that it caused."""
    (seat,) = game.to_move()
    offered = game.prompts[seat].choices
    assert seat == state.current_player()
    assert sorted(map(action_of, offered)) == state.legal_actions()
    choice = luck.choice(offered)
    state.apply_action(action_of(choice))
    return game.move([choice])


def test_hearts():
    for number in range(GAMES):
        luck = random.Random(number)
        ours = ("passing", "safe_first_trick", "break_hearts", "queen_breaks_hearts")
        theirs = ("pass_cards", "no_pts_on_first_trick", "must_break_hearts", "qs_breaks_hearts")
        values = [*(luck.random() < 0.75 for _ in ours), luck.random() < 0.25]
        options = dict(zip((*ours, "jack_of_diamonds"), values, strict=True))
        reference = pyspiel.load_game(
            "hearts", dict(zip((*theirs, "jd_bonus"), values, strict=True))
        )
        hands = 4 if number % 10 == 0 else 1
        game = Played("hearts", dealer=Dealer(f"{number:064x}"), hands=hands, target=300, **options)
        events = game.events
        for hand in range(hands):
            state, steps = reference.new_initial_state(), (1, 3, 2, 0)[hand] * options["passing"]
            state.apply_action(steps)
            deal(state, events, range(4))
            for seat in range(4) if steps else ():
                offered = game.prompts[seat].choices
                assert (seat, sorted(map(by_rank, offered))) == (
                    state.current_player(),
                    state.legal_actions(),
                )
                cards = luck.sample(offered, 3)
                game.move(cards, seat)
                for card in cards:
                    state.apply_action(by_rank(card))
            while not state.is_terminal():
                events = step(game, state, luck, by_rank)
            assert list(game.score_sheet[hand]) == [26 - points for points in state.returns()]
        assert game.status == "finished"


def test_oh_hell():
    def action_of(choice):
        return 52 + int(choice) if choice.isdigit() else by_rank(choice)

    for number in range(GAMES):
        luck, seats = random.Random(number), 3 + number % 5
        cards = luck.randint(1, 51 // seats)
        hands = min(cards, 3 if number % 10 == 0 else 1)
        game = Played("oh-hell", seats, Dealer(f"{number:064x}"), cards=cards, hands=hands)
        events = game.events
        for hand in range(hands):
            state = pyspiel.load_game("oh_hell", {"players": seats}).new_initial_state()
            state.apply_action(cards - hand)
            state.apply_action((hand - 1) % seats)
            deal(state, events, range(seats))
            state.apply_action(by_rank(*moved(events, "stock", "trumps")))
            while not state.is_terminal():
                events = step(game, state, luck, action_of)
            assert list(game.score_sheet[hand]) == state.returns()
        assert game.status == "finished"


def test_crazy_eights():
    words = {"draw": 52, "pass": 53} | {suit: 54 + index for index, suit in enumerate(SUITS)}

    def action_of(choice):
        return words.get(choice) or by_rank(choice)

    for number in range(GAMES):
        luck, seats = random.Random(number), 2 + number % 6
        draws = luck.choice([1, 3, 5])
        game = Played(
            "crazy-eights", seats, Dealer(f"{number:064x}"), hands=1, draws=draws, reshuffle=False
        )
        # OpenSpiel puts a turned-up eight back into the stock, and people leave it where it lies.
        while len(turned := moved(game.events, "stock", "discards")) > 1:
            dealer = Dealer(luck.randbytes(32).hex())
            game = Played("crazy-eights", seats, dealer, hands=1, draws=draws, reshuffle=False)
        settings = {"players": seats, "max_draw_cards": draws, "max_turns": 10_000}
        state = pyspiel.load_game("crazy_eights", settings).new_initial_state()
        state.apply_action(state.legal_actions()[-1])
        deal(state, game.events, range(seats))
        state.apply_action(by_rank(*turned))
        while not game.ending:
            seat = game.to_move()[0]
            for card in moved(step(game, state, luck, action_of), "stock", f"hand:{seat}"):
                state.apply_action(by_rank(card))
        assert state.is_terminal()
        # OpenSpiel counts an ace as a picture, and a number card by its action, not by its number.
        left = [game.cards[f"hand:{seat}"] for seat in range(seats)]
        more = [sum(overcharge(card) for card in hand) for hand in left]
        assert [
            -(ours + extra) for ours, extra in zip(game.scores, more, strict=True)
        ] == state.returns()


def overcharge(card):
    if card.face == "A":
        return 9
    return by_rank(card) + 2 - card.rank if card.face.isdigit() and card.face != "8" else 0
