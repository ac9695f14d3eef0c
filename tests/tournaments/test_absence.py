"""Who is paired, ranked and crowned when entrants stay away, leave or resign."""

import asyncio

import pytest

from highcard.errors import Refusal
from highcard.rulesets.highcard.strategies import highest
from highcard.system.keyfile import load_signer
from highcard.tournaments.audit import TournamentAudit
from highcard.tournaments.commands import Decide, Finish, Return, SitOut, Withdraw
from highcard.tournaments.decide import has_round_to_play
from highcard.tournaments.results import forfeit
from highcard.tournaments.view import view_of
from tests.support import programs
from tests.support.clients import until
from tests.support.in_process import highcard
from tests.tournaments.holding import Held, events_of, sealed_anew

QUICK = {"pace": 0, "pause": 0, "wait": 1}


def miss(held, *absent):
    """Pair a round, in which these entrants do not come."""
    for number, pairing in enumerate(held.pair().pairings):
        if any(missing := tuple(one in absent for one in pairing.entrants)):
            held.run(Decide(number, forfeit(missing, "0" * 64)))
    held.decide()


def finished(held):
    while has_round_to_play(held.state):
        miss(held)
    held.run(Finish())
    return view_of(held.state, {})


@pytest.mark.parametrize("cause", ["withdrew", "removed"])
def test_a_leader_who_leaves_does_not_win(cause):
    held = Held(4, "swiss", rounds=1)
    held.pair()
    held.decide(play=lambda pair: 9 * (0 in pair))
    assert view_of(held.state, {}).standings[0].name == "P0"
    held.run(Withdraw(0, cause))
    view = finished(held)
    assert (view.winners, view.standings[-1].name) == (["P2"], "P0")


@pytest.mark.parametrize("format", ["swiss", "round-robin"])
def test_if_everyone_stays_away_nobody_wins_not_even_with_a_bye(format):
    held = Held(3, format)
    while has_round_to_play(held.state):
        miss(held, 0, 1, 2)
    assert finished(held).winners == []


def test_a_walkover_does_not_crown_someone_who_never_came():
    held = Held(2)
    held.run(Withdraw(1, "withdrew"))
    view = finished(held)
    assert (view.standings[0].points, view.winners) == (1, [])


@pytest.mark.parametrize("size", range(3, 9))
def test_someone_away_is_not_paired_until_back_and_nobody_is_paired_twice(size):
    held = Held(size, "swiss", rounds=size)
    miss(held, 0)
    held.run(SitOut(0, "absent"))
    for is_back in (False, True):
        miss(held)
        last = held.state.rounds[-1]
        seen = [one for pairing in last.pairings for one in pairing.entrants] + [last.bye]
        assert sorted(one for one in seen if one is not None) == [*range(1 - is_back, size)]
        held.run(*[Return(0)] * (not is_back))


def test_only_someone_who_missed_a_game_can_be_left_out():
    held, signer = Held(4, "swiss"), load_signer()
    miss(held, 0)
    for command in (SitOut(1, "absent"), Return(0)):
        with pytest.raises(Refusal):
            held.run(command)
    held.run(SitOut(0, "absent"))
    finished(held)
    raw = held.recorder.written(signer).raw()

    def pairings(events):
        checks = TournamentAudit(sealed_anew(raw, events, signer)).report().checks
        return next(check.status for check in checks if check.name == "pairings")

    events = events_of(raw)
    blamed = [{**one, "entrant": 1} if one["type"] == "entrant_sat_out" else one for one in events]
    unmarked = [one for one in events if one["type"] != "needs_newer_highcard"]
    assert [*map(pairings, (events, blamed, unmarked))] == ["passed", "failed", "failed"]
    newer = [{**one, "version": 3} if one.get("version") == 2 else one for one in events]
    assert "upgrade Highcard" in str(
        TournamentAudit(sealed_anew(raw, newer, signer)).report().checks
    )


async def exported(url, tournament, path):
    done = await asyncio.to_thread(highcard, "export", tournament, "--server", url)
    path.write_text(done.stdout)
    await asyncio.to_thread(highcard, "audit", path)
    return path


async def test_a_swiss_evening_goes_on_without_the_absent_who_rank_last(client, url, tmp_path):
    cup = await client.tournaments.create("Cup", rounds=3, **QUICK)
    absent = await client.tournaments.enter(cup, "Eve")
    await client.tournaments.add_bot(cup, "random")
    loser = await client.tournaments.enter(cup, "Max")
    await client.tournaments.add_bot(cup, "highest")
    await client.tournaments.start(cup)
    async for seat in loser.games():
        await until(seat, lambda seat=seat: seat.game.status == "playing")
        await seat.resign()
    view = await absent.ended()
    paired = [{name for one in played.pairings for name in one.names} for played in view.rounds]
    assert ["Eve" in names for names in paired] == [True, False, False]
    assert [(one.name, one.away) for one in view.standings][-1] == ("Eve", True)
    assert loser.standing.rank < absent.standing.rank
    shown = await asyncio.to_thread(highcard, "tournament", "show", cup, "--server", url)
    assert ", Max resigned" in shown.stdout
    assert "1 forfeit, away" in shown.stdout
    await exported(url, cup, tmp_path / "cup.jsonl")


@pytest.mark.parametrize("how", ["enters again", "asks for games"])
async def test_whoever_comes_back_plays_on_and_the_release_asks_for_an_upgrade(
    how, client, url, tmp_path, release
):
    cup = await client.tournaments.create("Cup", rounds=2, bots=["random"], **QUICK | {"wait": 3})
    entry = await client.tournaments.enter(cup, "Ada")
    await client.tournaments.start(cup)
    await until(entry, lambda: entry.standing.away)
    if how == "enters again":
        await entry.close()
        entry = await client.tournaments.enter(cup)
        assert not entry.standing.away
    await entry.play_with(highest)
    assert (entry.standing.games, entry.standing.forfeits, entry.standing.away) == (2, 1, False)
    path = await exported(url, cup, tmp_path / "cup.jsonl")
    said = programs.highcard("audit", path, program=release.program, status=1)
    assert "needs_newer_highcard" in said.stdout


async def test_the_release_audits_a_swiss_with_a_resignation_and_a_last_round_no_show(
    client, url, tmp_path, release
):
    cup = await client.tournaments.create("Cup", rounds=2, bots=["random"], **QUICK)
    entry = await client.tournaments.enter(cup, "Ada")
    await client.tournaments.start(cup)
    seat = await anext(entry.games())
    await until(seat, lambda: seat.game.status == "playing")
    await seat.resign()
    assert (await entry.ended()).winners == ["random"]
    path = await exported(url, cup, tmp_path / "cup.jsonl")
    programs.highcard("audit", path, program=release.program)
