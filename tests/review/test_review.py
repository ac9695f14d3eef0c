import random
from itertools import product
from statistics import fmean, stdev

import pytest

from highcard.cards.card import BY_CODE
from highcard.errors import Refusal
from highcard.game.commands import Abort, Join, Settings
from highcard.rulesets.highcard.events import DeckShuffled
from highcard.rulesets.highcard.review import review, split
from highcard.rulesets.highcard.review.words import headline, swing_sentence
from tests.support.stacked import Table, shuffled_table, table


def played(number, seats=2, packs=1, turns=None):
    """A game of random plays, which is aborted if it stops early."""
    game, chance = shuffled_table(number, seats, packs), random.Random(number)
    for _ in range(turns or game.turns):
        hands = {
            player.name: [card.code for card in player.slots if card] for player in game.players
        }
        game.play(**{name: chance.choice(hand) for name, hand in hands.items()})
    if not game.ending:
        game.run(Abort("enough"))
    return game


def scores_of(game, choose, turns):
    """Play the game's deck again, by rules written apart from the engine and from the review."""
    (deck,) = [event.cards for event in game.whole_log if isinstance(event, DeckShuffled)]
    seats, points = game.created.seats, [BY_CODE[code].points for code in deck]
    hands = [points[seat : 3 * seats : seats] for seat in range(seats)]
    rest, scores = iter(points[3 * seats :]), [0] * seats
    for turn in range(turns):
        cards = []
        for seat, hand in enumerate(hands):
            slot = choose(turn, seat, [at for at, card in enumerate(hand) if card])
            cards.append(hand[slot])
            hand[slot] = next(rest, None)
        if cards.count(max(cards)) == 1:
            scores[cards.index(max(cards))] += sum(cards)
    return scores


def following(game, lines):
    """Choose as the game went, but for the (turn, seat) that `lines` has a number for."""

    def choose(turn, seat, held):
        if (turn, seat) in lines:
            return held[lines[turn, seat] % len(held)]
        return game.history[turn].slots[seat]

    return choose


@pytest.mark.parametrize(
    ("seats", "turns", "open_turns"), [(2, 26, 3), (3, 17, 3), (2, 3, 3), (5, 7, 1)]
)
def test_a_short_ending_agrees_with_trying_every_play(seats, turns, open_turns):
    game = played(turns, seats, turns=turns)
    first, cards = turns - open_turns, [len(range(seat, 52, seats)) for seat in range(seats)]
    places = [(turn, seat) for turn in range(first, turns) for seat in range(seats)]
    choices = product(*[range(min(3, cards[seat] - turn)) for turn, seat in places])
    outcomes = [
        scores_of(game, following(game, dict(zip(places, each, strict=True))), turns)
        for each in choices
    ]
    means = [fmean(scores) for scores in zip(*outcomes, strict=True)]
    assert review(game.whole_log).expected[first] == pytest.approx(means, abs=1e-6)


@pytest.mark.parametrize("seats", range(2, 11))
def test_the_deal_agrees_with_sampling_and_the_best_line_scores_the_best(seats):
    game, chance = played(seats, seats, packs=1 + seats // 8), random.Random(seats)
    reviewed, turns = review(game.whole_log), game.turns
    samples = [scores_of(game, lambda *place: chance.choice(place[2]), turns) for _ in range(1000)]
    for deal, scores in zip(reviewed.deal, zip(*samples, strict=True), strict=True):
        assert abs(deal - fmean(scores)) <= 4 * stdev(scores) / 1000**0.5 + 0.1
    assert (reviewed.deal, reviewed.play) == split(game.recorder.state)
    assert reviewed.expected[-1] == reviewed.scores == game.scores
    for seat, slots in enumerate(reviewed.best_slots):

        def choose(turn, at, _, seat=seat, slots=slots):
            return slots[turn] if at == seat else game.history[turn].slots[at]

        assert scores_of(game, choose, turns)[seat] == reviewed.best[seat] >= game.scores[seat]


@pytest.mark.parametrize(("seats", "turns"), [(2, 6), (8, 6), (10, 5)])
def test_no_line_beats_the_best(seats, turns):
    game = played(1, seats, turns=turns)
    for seat in (0, seats - 1):
        lines = (
            {(turn, seat): choice for turn, choice in enumerate(each)}
            for each in product(range(3), repeat=turns)
        )
        best = max(scores_of(game, following(game, line), turns)[seat] for line in lines)
        assert review(game.whole_log).best[seat] == best


def test_a_resigned_game_counts_its_resolved_turns_and_marks_the_clock():
    game = table(Ada="AC 2C 2D", Bea="KC 3C 3D")
    game.play(by="clock", Ada="AC")
    game.play(Bea="KC")
    game.play(by="clock", Bea=max(game.players[1].slots).code)
    game.resign("Ada")
    reviewed = review(game.whole_log)
    assert (reviewed.turns, reviewed.scores, reviewed.best) == (1, (25, 0), (25, 0))
    # An ace wins 25, 18 or 18; a two loses 12, 5 or 5.
    assert reviewed.deal == pytest.approx((61 / 9, 44 / 9), abs=1e-6)
    assert reviewed.clock_plays == ((1,), ())
    assert headline(reviewed) == (
        "In the 1 turn played, the cards were worth 2 points more to Ada, and the play added 23."
    )
    assert swing_sentence(reviewed, *reviewed.swings) == (
        "Turn 1 swung 23 points to Ada: Ada AC (by the clock), Bea KC."
    )


def test_a_game_that_was_aborted_before_it_began_has_nothing_to_review():
    game = Table(Settings())
    game.run(Join("Ada"))
    game.run(Abort("nobody came"))
    reviewed = review(game.whole_log)
    assert (reviewed.turns, reviewed.expected, reviewed.best) == (0, ((0, 0),), (0, 0))
    assert "nothing to review" in headline(reviewed)


def test_a_running_game_is_refused():
    with pytest.raises(Refusal) as refused:
        review(shuffled_table(1).whole_log)
    assert refused.value.code == "not_finished"
