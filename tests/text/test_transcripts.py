import pytest

from highcard.game.commands import Abort, Join, Move
from highcard.rulesets.formats import transcript
from highcard.rulesets.highcard.events import DealOut
from highcard.rulesets.highcard.strategies import highest
from highcard.rulesets.highcard.transcript import ClassicTranscriber
from tests.support import golden
from tests.support.settings import classic_settings
from tests.support.stacked import Table, shuffled_table, table


def seeded_log(seed, names=("North", "South"), packs=1):
    seats = len(names)
    game = Table(classic_settings(seats=seats, bots=seats, packs=packs, seed=seed, shuffle="gcc"))
    for name in names:
        game.run(Join(name, "highest"))
    while not game.ending:
        seat = game.chosen.index(None)
        game.run(Move(seat, game.turn, highest(game.seat_view(seat, 0)), "bot"))
    return game.whole_log


def after_one_turn():
    game = table(north="KC 2H 3H", south="10D 4S 5S", then="7C 8C")
    game.play(north="2H", south="4S")
    return game


@pytest.mark.parametrize("seed", [1, 28, 682, 4294967295])
def test_a_seeded_game_matches_its_golden_file(seed):
    assert transcript(seeded_log(seed)) == golden(f"game-{seed}")


def test_a_seat_reads_its_own_hand_no_decks_and_the_cards_played():
    assert transcript(after_one_turn().events("north")).splitlines() == [
        "1) north  KC[10] 2H[2] 3H[3] (0) - south  ????? ????? ????? (0)",
        "1) north  KC[10] _____ 3H[3] (0) - south* ????? _____ ????? (6)",
        "1) Played: north 2H[2] - south 4S[4]",
        "",
        "2) north  KC[10] 7C[7] 3H[3] (0) - south  ????? ????? ????? (6)",
    ]


def test_a_spectator_reads_no_hand():
    first_line = transcript(after_one_turn().events()).splitlines()[0]
    assert first_line == "1) north  ????? ????? ????? (0) - south  ????? ????? ????? (0)"


def test_a_play_adds_no_text_until_the_turn_resolves():
    game = after_one_turn()
    before = transcript(game.events("south"))
    game.play(north="KC")
    assert transcript(game.events("south")) == before


def test_a_resignation_adds_a_line_and_the_other_seat_wins():
    game = after_one_turn()
    game.resign("south")
    assert transcript(game.events()).endswith("(6)\nsouth resigns\nWinner north 0\n")


def test_at_a_larger_table_the_game_goes_on_after_a_resignation():
    game = shuffled_table(1, seats=3)
    game.resign("p1")
    lines = transcript(game.play_out().events()).splitlines()
    assert [line[:3] for line in lines[10:13]] == ["1) ", "p1 ", "1) "]
    assert lines[11] == "p1 resigns"
    assert lines[-3].startswith("17) ")


def test_an_abort_adds_a_line_and_names_no_winner():
    game = after_one_turn()
    game.run(Abort("nobody played"))
    assert transcript(game.events()).endswith("(6)\nAborted: nobody played\n")


def test_a_game_aborted_before_its_start_is_just_that_line():
    game = Table(classic_settings())
    game.run(Abort("nobody came"))
    assert transcript(game.events()) == "Aborted: nobody came\n"


@pytest.mark.parametrize(("seats", "packs"), [(2, 1), (3, 2), (7, 1), (10, 6)])
def test_a_transcript_fed_an_event_at_a_time_has_two_lines_a_turn(seats, packs):
    log = seeded_log(7, [f"p{seat}" for seat in range(seats)], packs)
    transcriber = ClassicTranscriber()
    text = "".join(transcriber.feed([event]) for event in log)
    assert text == transcript(log)
    turns = [int(line.split(")")[0]) for line in text.splitlines() if ") p0" in line]
    assert turns == sorted([*range(1, 52 * packs // seats + 1)] * 2)
    assert " \n" not in text


def test_the_second_shuffle_of_deck_takes_the_next_seed_modulo_2_to_the_32():
    def rounds(**settings):
        deck = Table(classic_settings(kind="deck", seats=1, shuffle="gcc", **settings))
        deck.run(DealOut())
        return transcript(deck.whole_log).split("\n\n")

    assert rounds(packs=2, repeat_packs=1, seed=7)[2:] == rounds(seed=8)
    # The seed wraps to 0, which glibc takes as 1.
    assert rounds(packs=2, repeat_packs=1, seed=2**32 - 1)[2:] == rounds(seed=1)
