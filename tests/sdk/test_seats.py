import asyncio
import stat

import pytest

from highcard.game import receipts
from highcard.game.strategies import StrategyFailed
from highcard.rulesets.highcard import events as e
from highcard.rulesets.highcard.strategies import highest, lowest
from highcard_clients.sdk import Client, HighcardError, Refusal, UnfairGame
from tests.support.clients import play_turns, until


def dealt(table):
    return [event.card for event in table.events if isinstance(event, e.CardDealt)]


async def test_two_bots_play_while_a_spectator_sees_hands_only_at_the_end(url, client, other):
    game = await client.create(clock=0)
    ada, bob = await client.join(game, "Ada"), await other.join(game, "Bob")
    async with Client(url) as third:
        table = await third.watch(game)
        assert dealt(table) == [None] * 6
        ends = await asyncio.gather(ada.play_with(highest), bob.play_with(lowest), table.ended())
    assert ends[0].ending == ends[1].ending == ends[2].ending
    assert len(set(dealt(table)) - {None}) == 52
    assert ada.events == table.events
    assert await ada.rematch() == await bob.rematch() != game


async def test_a_seat_is_resumed_from_a_file_that_only_the_user_can_read(url, other, home):
    async with Client(url) as first:
        seat = await first.join(await first.create(bots=["lowest"], clock=0), "Ada")
        await play_turns(seat, highest, 2)
    resumed = await other.join(seat.id)
    assert (resumed.name, resumed.number) == ("Ada", 0)
    await resumed.play_with(highest)
    for path in (home / "seats.json", home / "receipts" / f"{seat.id}.jsonl"):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600


async def test_a_second_program_of_the_same_user_takes_a_second_seat(client, other):
    game = await client.create()
    first, second = await client.join(game), await other.join(game)
    assert (first.number, second.number) == (0, 1)
    assert second.name == f"{first.name}-2"


async def test_a_refused_join_leaves_no_seat_to_resume(client, other, home):
    seat = await client.join(await client.create(bots=["lowest"]), "Ada")
    with pytest.raises(Refusal, match="taken"):
        await other.join(seat.id, "Bob")
    assert "Bob" not in (home / "seats.json").read_text()


async def test_a_damaged_file_of_seats_is_named_and_left_alone(client, home):
    (home / "seats.json").write_text('[{"host": ')
    with pytest.raises(HighcardError, match=r"seats\.json is damaged"):
        await client.join(await client.create(), "Ada")
    assert (home / "seats.json").read_text() == '[{"host": '


async def test_the_commitment_is_on_disk_before_entropy_is_sent(relay, relayed, home):
    game = await relayed.create(bots=["lowest"], clock=0)
    kept_at_join = []

    def look(request):
        if request["op"] == "join":
            kept_at_join.append((home / "receipts" / f"{game}.jsonl").read_text())
        return request

    relay.rewrite = look
    seat = await relayed.join(game, "Ada")
    assert seat.game.created.commitment in kept_at_join[0]
    await seat.play_with(highest)
    notes = receipts.parse_notes((home / "receipts" / f"{game}.jsonl").read_bytes())
    assert receipts.Seated(game, 0, relay.sent("join")[0]["entropy"]) in notes
    given = [note.receipt for note in notes if isinstance(note, receipts.ReceiptGiven)]
    assert len(given) >= 26 and all(receipt.is_signed(game) for receipt in given)


@pytest.mark.parametrize(
    ("op", "change", "complaint"),
    [("join", {"entropy": "not the player's"}, "entropy"), ("play", {"slot": 1}, "slot")],
)
async def test_a_game_that_is_not_what_the_player_sent_is_unfair(
    relay, relayed, op, change, complaint
):
    relay.rewrite = lambda request: request | change if request["op"] == op else request
    seat = await relayed.join(await relayed.create(bots=["lowest"], clock=0), "Ada")
    await seat.play(0)
    await seat.resign()
    with pytest.raises(UnfairGame, match=complaint):
        await seat.ended()


async def test_a_bot_that_the_clock_has_played_for_comes_back(client):
    seat = await client.join(await client.create(bots=["lowest"], clock=0.2, pace=0.2), "Ada")
    await until(seat, lambda: len(seat.game.history) >= 4)
    await seat.play_with(highest)
    ours = [one.by for one in seat.events if isinstance(one, e.CardPlayed) and one.seat == 0]
    assert ours[:4] == ["clock"] * 4 and "player" in ours


async def test_a_strategy_that_fails_is_named_and_the_seat_plays_on(client):
    def clumsy(view):
        return 1 // (2 - view.turn)

    seat = await client.join(await client.create(bots=["lowest"], clock=0), "Ada")
    with pytest.raises(StrategyFailed, match=f"clumsy raised .* in game {seat.id}, turn 2"):
        await seat.play_with(clumsy)
    assert (await seat.play_with(highest)).status == "finished"
