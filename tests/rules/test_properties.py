from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import asdict

from highcard import Deck
from highcard.game.commands import Move, Resign
from highcard.rulesets.formats import rebuild
from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.events import DealOut
from highcard.rulesets.highcard.ruleset import FORMAT_1
from tests.support.settings import classic_settings
from tests.support.stacked import Table, shuffled_table

PACKS = range(1, 7)
numbers = st.integers(0, 2**256 - 1)


def any_commands(game, chance):
    """Yield legal commands to the end: seats in any order, any slots, and a few resignations."""
    while not game.ending:
        seat = chance.choice([seat for seat, play in enumerate(game.chosen) if play is None])
        player = game.players[seat]
        if seat in game.resigned or chance.random() < 0.1:
            slot = player.slots.index(max(filter(None, player.slots)))
            yield Move(seat, game.turn, slot, "clock")
        elif chance.random() < 0.01:
            yield Resign(seat)
        else:
            slots = [slot for slot, card in enumerate(player.slots) if card]
            yield Move(seat, game.turn, chance.choice(slots), "player")


def snapshot(game):
    return asdict(game) | {
        # The chain gives this, and not the fold.
        "head": None,
        "deck": list(game.deck),
        "players": [str(player) for player in game.players],
        "chosen": list(game.chosen),
        "timeouts": list(game.timeouts),
    }


def check_every_card_is_in_one_place(log):
    game = rebuild(log[:1])
    full = Counter(Deck(log[0].packs))
    for event in log[1:]:
        game.evolve(event)
        places = Counter(game.deck)
        places.update(card for player in game.players for card in player.slots if card)
        places.update(card for turn in game.history for card in turn.cards)
        assert places == full, f"after event {event.seq}"


@settings(max_examples=20)
@given(numbers, st.integers(2, 10), st.integers(1, 6), st.randoms(use_true_random=True))
def test_every_card_is_always_in_exactly_one_place(number, seats, packs, chance):
    game = shuffled_table(number, seats, packs)
    for command in any_commands(game, chance):
        game.run(command)
    check_every_card_is_in_one_place(game.whole_log)


@settings(max_examples=20)
@given(numbers, st.integers(2, 10), st.integers(1, 3), st.randoms(use_true_random=True))
def test_any_prefix_of_the_log_rebuilds_the_live_state(number, seats, packs, chance):
    game = shuffled_table(number, seats, packs)
    live = {game.seq: snapshot(game.recorder.state)}
    for command in any_commands(game, chance):
        game.run(command)
        live[game.seq] = snapshot(game.recorder.state)
    stored = [FORMAT_1.decode(entry.body) for entry in game.recorder.entries]
    assert [event.seq for event in stored] == list(range(1, game.seq + 1))
    for seq, state in live.items():
        assert snapshot(rebuild(stored[:seq])) == state


def test_a_fork_evolves_apart_from_its_origin():
    log = shuffled_table(1).play_out().whole_log
    origin = rebuild(log[:40])
    before, fork = snapshot(origin), origin.fork()
    for event in log[40:]:
        fork.evolve(event)
    assert snapshot(origin) == before
    assert snapshot(fork) == snapshot(rebuild(log))


@pytest.mark.parametrize("seats", range(2, 11))
def test_a_table_of_any_size_plays_all_its_turns_and_scores_just_the_pots_won(seats):
    for packs in PACKS:
        game = shuffled_table(packs, seats, packs).play_out()
        assert len(game.history) == 52 * packs // seats
        won = Counter()
        for turn in game.history:
            won[turn.winner] += sum(card.points for card in turn.cards)
        assert game.scores == game.ending.scores == tuple(won[seat] for seat in range(seats))


@pytest.mark.parametrize("hands", range(1, 11))
@settings(max_examples=3)
@given(seed=st.integers(1, 2**32 - 1), shuffle=st.sampled_from(["gcc", "msvc", "fair"]))
def test_a_deal_loses_and_doubles_no_card_and_hands_differ_by_one_at_most(hands, seed, shuffle):
    for packs in PACKS:
        deal = Table(
            classic_settings(kind="deal", seats=hands, packs=packs, seed=seed, shuffle=shuffle)
        )
        deal.run(DealOut())
        log = deal.whole_log
        restocks = [event.seq for event in log if isinstance(event, e.DeckRestocked)]
        for dealt in (rebuild(log[: restocks[1] - 1]), deal):
            assert Counter(card for hand in dealt.hands for card in hand) == Counter(Deck(packs))
            sizes = [hand.num_cards for hand in dealt.hands]
            assert len(sizes) == hands
            assert sizes == sorted(sizes, reverse=True)
            assert sizes[0] - sizes[-1] <= 1
        assert sum(isinstance(event, e.CardDealt) for event in log) == 2 * 52 * packs
