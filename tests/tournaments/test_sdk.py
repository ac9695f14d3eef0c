import asyncio
import shutil

import pytest

from highcard.errors import BadInput, Refusal
from highcard.protocol import tournaments as p
from highcard.protocol.base import token_hash
from highcard.rulesets.highcard.strategies import highest
from highcard_clients.sdk import Client, names
from tests.support.clients import play_turns, until
from tests.support.in_process import highcard

QUICK = {"pace": 0, "pause": 0}


async def refusal_of(awaitable):
    with pytest.raises(Refusal) as refused:
        await awaitable
    return refused.value.code


async def test_guests_a_named_player_and_a_bot_play_every_round(client, other, url):
    await other.claim("Bea")
    tournament = await client.tournaments.create("Cup", "round-robin", bots=["random"], **QUICK)
    entries = [
        await client.tournaments.enter(tournament, "Ada"),
        await other.tournaments.enter(tournament),
    ]
    async with Client(url) as viewer, await viewer.tournaments.watch(tournament) as watched:
        await client.tournaments.start(tournament)
        ada, bea = await asyncio.gather(*(entry.play_with(highest) for entry in entries))
        assert ada == bea == await watched.ended() == await viewer.tournaments.view(tournament)
    assert {one.name: (one.games, one.forfeits, one.verified) for one in ada.standings} == {
        "Ada": (2, 0, False),
        "Bea": (2, 0, True),
        "random": (2, 0, False),
    }
    games = (await client.games(player="Bea")).games
    assert [seat.verified for game in games for seat in game.players if seat.name == "Bea"] == [
        True
    ] * 2


async def test_a_program_that_dies_in_a_game_resumes_its_entry_and_its_seat(client, url):
    tournament = await client.tournaments.create("Cup", bots=["random"], rounds=2, **QUICK)
    async with Client(url) as first, await first.tournaments.enter(tournament, "Ada") as entry:
        await client.tournaments.start(tournament)
        await play_turns(await anext(entry.games()), highest, 3)
    assert client.tournaments.has_entered(tournament)
    entry = await client.tournaments.enter(tournament)
    assert entry.name == "Ada"
    assert (await anext(entry.games())).game.turn == 4
    await entry.play_with(highest)
    assert (entry.standing.games, entry.standing.forfeits) == (2, 0)


async def test_namesakes_are_numbered_only_if_they_allow_it(client, other, home, monkeypatch):
    tournament = await client.tournaments.create("Cup", bots=["counter", "counter"])
    first = await client.tournaments.enter(tournament, "counter", numbered=True)
    second = await other.tournaments.enter(tournament, "counter", numbered=True)
    assert (first.name, second.name) == ("counter-3", "counter-4")
    monkeypatch.setenv("HIGHCARD_HOME", str(home.with_name("elsewhere")))
    assert await refusal_of(other.tournaments.enter(tournament, "counter-3")) == "name_taken"
    assert not other.tournaments.has_entered(tournament)
    assert await refusal_of(other.tournaments.start(tournament)) == "not_organiser"


async def test_a_claimed_name_is_one_entrant_on_every_device_and_nobody_elses(
    client, other, home, monkeypatch
):
    await client.claim("Ada")
    tournament, line = await client.tournaments.create("Cup"), client.export_name()
    token = "the-token-of-the-real-Ada"
    proof = names.proof_for(client.address, tournament, token_hash(tournament, token), "Ada")
    for name, copied, code in (
        ("Ada", None, "name_taken"),
        ("ADA", None, "name_taken"),
        ("Ada", proof, "name_taken"),
    ):
        request = p.Enter(0, tournament, "the-token-of-someone-else", name, copied)
        assert await refusal_of(other.connection.request(request, p.Entered)) == code
    await client.tournaments.enter(tournament)
    monkeypatch.setenv("HIGHCARD_HOME", str(home.with_name("phone")))
    other.import_name(line)
    entry = await other.tournaments.enter(tournament)
    assert [(one.name, one.verified) for one in entry.view.standings] == [("Ada", True)]


async def test_claiming_a_rivals_name_does_not_keep_them_from_their_seat(
    client, other, home, monkeypatch
):
    tournament = await client.tournaments.create("Cup", bots=["random"], **QUICK)
    entry = await client.tournaments.enter(tournament, "Ada")
    with monkeypatch.context() as rival:
        rival.setenv("HIGHCARD_HOME", str(home.with_name("rival")))
        await other.claim("Ada")
    await client.tournaments.start(tournament)
    await entry.play_with(highest)
    assert (entry.standing.games, entry.standing.forfeits) == (1, 0)


async def test_a_blocked_name_cannot_enter_and_a_released_one_enters_as_a_guest(client, db):
    await client.claim("Ada")
    tournament = await client.tournaments.create("Cup")
    for command in (("block", "Rude"), ("release", "Ada")):
        await asyncio.to_thread(highcard, "admin", *command, "--db", db)
    await refusal_of(client.tournaments.enter(tournament, "rude"))
    await refusal_of(client.tournaments.add_bot(tournament, "random", "Rude"))
    assert not client.tournaments.has_entered(tournament)
    entry = await client.tournaments.enter(tournament, "Ada")
    assert [(one.name, one.verified) for one in entry.view.standings] == [("Ada", False)]


async def test_an_entrant_who_is_out_is_offered_no_more_games(client, other):
    tournament = await client.tournaments.create("Cup", bots=["random"], rounds=2, **QUICK)
    early = await client.tournaments.enter(tournament, "Early")
    await early.withdraw()
    assert (early.standing, [seat async for seat in early.games()]) == (None, [])
    assert not client.tournaments.has_entered(tournament)
    late = await other.tournaments.enter(tournament, "Late")
    await client.tournaments.start(tournament)
    async for seat in late.games():
        await client.tournaments.remove(tournament, "Late")
        assert not (await seat.play_with(highest)).resigned
    assert late.standing.withdrawn == "removed"


async def test_withdrawing_resigns_a_game_under_way_as_the_players_receipts_allow(client):
    tournament = await client.tournaments.create("Cup", bots=["random"], rounds=3, **QUICK)
    entry = await client.tournaments.enter(tournament, "Ada")
    await client.tournaments.start(tournament)
    async for seat in entry.games():
        await entry.withdraw()
        assert (await seat.ended()).resigned == {seat.number}
    assert (await entry.ended()).winners == ["random"]


async def test_the_waits_count_down(client):
    tournament = await client.tournaments.create(
        "Cup", rounds=2, bots=["random"], wait=500, pause=900
    )
    entry = await client.tournaments.enter(tournament, "Ada")
    await client.tournaments.start(tournament)
    await until(entry, lambda: entry.game)
    assert 400 < entry.forfeit_in < entry.view.forfeit_in <= 500
    await (await anext(entry.games())).resign()
    await until(entry, lambda: entry.next_round_in)
    assert (800 < entry.next_round_in <= 900, entry.forfeit_in, entry.game) == (True, None, None)


async def test_a_tournament_is_found_by_a_prefix_a_link_or_last(client, home):
    tournaments = client.tournaments
    with pytest.raises(BadInput, match="lists no tournament"):
        await tournaments.find("last")
    listed, unlisted = await tournaments.create("A"), await tournaments.create("B", unlisted=True)
    assert await tournaments.find("last") == await tournaments.find(unlisted[:6]) == unlisted
    assert await tournaments.find(f"<{client.address.tournament_link(listed)}>.") == listed
    shutil.rmtree(home)
    assert await tournaments.find("last") == await tournaments.find(listed[:6].upper()) == listed
    with pytest.raises(Refusal, match="there is no tournament"):
        await tournaments.find(unlisted[:9])
    assert await refusal_of(tournaments.archive(listed)) == "not_finished"
