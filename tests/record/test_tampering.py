"""Any change to an ended game fails its audit, in an archive and in a database."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from highcard.errors import BadInput
from highcard.game.commands import Move
from highcard.rulesets.highcard.ruleset import FORMAT_1
from highcard.store.opening import open_store
from tests.support.forging import (
    GAME,
    Table,
    aborted_game,
    as_archive,
    audited,
    body_of,
    eventful_game,
    failures,
    put,
    rearranged,
    tamper,
    whole_game,
    with_one_field_changed,
)
from tests.support.stores import audit_stored


async def audit_of(db):
    async with open_store(db) as store:
        return audit_stored(await store.stored(GAME))


@pytest.mark.parametrize("game", [eventful_game, aborted_game])
def test_changing_or_removing_any_field_in_an_archive_fails_at_that_event(game):
    events = game().events()
    assert audited(as_archive(events)).ok
    for seq, field, changed in with_one_field_changed(events):
        report = audited(as_archive(changed))
        assert not report.ok, (seq, field)
        if field != "seal":
            assert report.first_failure.seq == seq, (field, report.failure)


def test_those_games_hold_every_type_of_event():
    types = {event["type"] for event in eventful_game().events()}
    assert types | {"game_aborted"} == set(FORMAT_1.types)


def test_dropping_doubling_swapping_or_cutting_anywhere_fails_a_whole_games_archive():
    for what, changed in rearranged(whole_game().events()):
        assert not audited(as_archive(changed)).ok, what


def test_an_archive_cut_at_any_byte_never_passes():
    archive = aborted_game().archive().rstrip()
    for size in [*range(0, len(archive), 7), len(archive) - 1]:
        try:
            assert not audited(archive[:size]).ok, size
        except BadInput as error:
            assert "cut short" in str(error) or "empty" in str(error), size


async def test_any_change_to_the_events_in_a_database_fails(db):
    table = eventful_game()
    events = table.events()
    await put(db, table)
    tamper(db)
    changes = [
        (f"{seq} {field}", changed) for seq, field, changed in with_one_field_changed(events)
    ]
    async with open_store(db) as store:
        with closing(sqlite3.connect(db)) as connection:
            connection.execute("PRAGMA synchronous = OFF")
            for what, changed in [("nothing", events), *changes, *rearranged(events)]:
                if what.endswith("seal"):
                    continue
                rows = [
                    (GAME, seq, body_of(event).decode(), bytes.fromhex(event.get("hash", "")))
                    for seq, event in enumerate(changed, 1)
                ]
                with connection:
                    connection.execute("DELETE FROM events")
                    connection.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", rows)
                assert audit_stored(await store.stored(GAME)).ok == (what == "nothing"), what


@pytest.mark.parametrize(
    ("statement", "check"),
    [
        ("DELETE FROM events WHERE seq = 9", "sequence"),
        ("DELETE FROM events", "sequence"),
        ("UPDATE events SET seq = 99 WHERE body LIKE '%game_finished%'", "sequence"),
        ("UPDATE events SET body = replace(body, ',', ', ') WHERE seq = 4", "format"),
        ("UPDATE events SET body = x'ff00' WHERE seq = 4", "format"),
        ("UPDATE events SET hash = 5 WHERE seq = 4", "chain"),
        ("DELETE FROM seals", "seal"),
        ("UPDATE seals SET signature = upper(signature)", "seal"),
        ("UPDATE seals SET signature = key || key", "seal"),
        ("UPDATE seals SET key = x'00'", "seal"),
        ("UPDATE seals SET imported = 1", "derived"),
        ("DELETE FROM games", "derived"),
        ("UPDATE games SET status = 'aborted'", "derived"),
        ("UPDATE games SET unlisted = 1", "derived"),
        ("UPDATE games SET summary = replace(summary, 'Ada', 'Eve')", "derived"),
        ("UPDATE games SET summary = x'ff'", "derived"),
        ("UPDATE games SET summary = CAST(x'ff' AS TEXT)", "derived"),
        ("DELETE FROM player_games WHERE folded_name = 'ada'", "derived"),
        ("INSERT INTO player_games SELECT game, 'eve', '', '', 0, '', '' FROM games", "derived"),
    ],
)
async def test_a_change_to_any_table_fails_its_check(db, statement, check):
    await put(db, eventful_game())
    tamper(db, statement)
    assert check in failures(await audit_of(db))


@pytest.mark.parametrize(
    "erased",
    [
        ["DELETE FROM seals"],
        ["DELETE FROM games"],
        ["DELETE FROM seals", "DELETE FROM games", "DELETE FROM secrets"],
    ],
)
async def test_a_log_cut_between_turns_fails_while_anything_says_that_it_ended(db, erased):
    await put(db, whole_game())
    tamper(db, "DELETE FROM events WHERE seq > ?", Table().start().turn().game.seq)
    for statement in erased:
        tamper(db, statement)
    assert "cut short" in (await audit_of(db)).failure


async def test_a_running_game_passes_so_far_and_says_that_it_has_not_ended(db):
    await put(db, Table().start().turn().run(Move(0, 2, 1, "player")))
    report = await audit_of(db)
    assert report.ok and not report.ended
    assert "not_ended" in [unproven.code for unproven in report.unproven]
    assert [check.name for check in report.checks if check.status == "skipped"] == ["seal"]


async def test_half_a_command_in_a_running_game_fails(db):
    table = Table().start().turn()
    await put(db, table)
    tamper(db, "DELETE FROM events WHERE seq = ?", table.game.seq)
    assert failures(await audit_of(db))["deals"].seq == table.game.seq


async def test_no_failure_in_a_running_game_quotes_a_card_a_slot_or_a_hash(db):
    table = Table().start().turn().run(Move(0, 2, 1, "player"))
    await put(db, table)
    events = [json.loads(entry.body) for entry in table.recorder.entries]
    hidden = re.compile(r"\b([2-9AJQK]|10)[CHSD]\b|[0-9a-f]{16}|slot \d|\btea\b")
    async with open_store(db) as store:
        for seq, field, changed in with_one_field_changed(events):
            statement = "UPDATE events SET body = ? WHERE seq = ?"
            tamper(db, statement, body_of(changed[seq - 1]).decode(), seq)
            report = audit_stored(await store.stored(GAME), notes=table.notes)
            assert not report.ok
            assert not hidden.search(json.dumps(report.as_json())), (seq, field)
            tamper(db, statement, body_of(events[seq - 1]).decode(), seq)
