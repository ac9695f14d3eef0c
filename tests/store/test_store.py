"""One suite for both databases."""

import asyncio

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace

from highcard.errors import CorruptGame, Refusal, UnknownGame
from highcard.store import copying, schema  # noqa: F401 - it brings in every table
from highcard.store.database import Conflict
from highcard.store.listing import GameQuery
from highcard.store.opening import open_store
from highcard.store.stored import StoredStream
from highcard.streams.chain import link
from highcard.streams.log import RawLog
from highcard.streams.signing import Signer
from highcard.system.keyfile import load_signer
from tests.support.stores import everything_in, execute, finished_game


@pytest.fixture
async def store(any_db):
    async with open_store(any_db, write=True) as opened:
        yield opened


def part(log, start, end):
    return StoredStream(RawLog(log.state.id, log.raw().rows[start:end]))


async def ids(store, **query):
    return [game.id for game in (await store.games(GameQuery(**query))).games]


@pytest.mark.filterwarnings("ignore:.*expression-based index")
async def test_the_migration_makes_the_schema_that_the_code_expects(store):
    def differences(connection):
        # The lists are made from these very declarations, and not by a migration.
        others = {"servers", "presence", *(table.name for table in schema.LISTS)}
        ours = {"include_object": lambda _, name, *__: name not in others}
        return compare_metadata(MigrationContext.configure(connection, opts=ours), schema.metadata)

    async with store.database.reading() as connection:
        assert await connection.run_sync(differences) == []


async def test_a_game_comes_back_byte_for_byte(store):
    log = finished_game("Zoë", "';DROP--", "北")
    await store.add([log])
    assert (await store.log(log.state.id)).archive() == log.archive()


async def test_a_scan_gives_every_game_once_across_pages(store, any_db):
    logs = [finished_game() for _ in range(135)]
    await store.add(logs)
    scanned = [game.raw for game in await everything_in(any_db)]
    assert scanned == sorted((log.raw() for log in logs), key=lambda raw: raw.id)


@pytest.mark.parametrize("game_id", ["a" * 16, "", "\x00", "' OR 1=1 --"])
async def test_an_unknown_game_is_named_as_such(store, game_id):
    with pytest.raises(UnknownGame):
        await store.log(game_id)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE events SET body = '{}' WHERE seq = 5",
        "DELETE FROM events WHERE seq > 100",
        "DELETE FROM events",
        "INSERT INTO events SELECT game, 999, body, hash FROM events WHERE seq = 1",
        "INSERT INTO events SELECT game, 0, body, hash FROM events WHERE seq = 1",
        "UPDATE seals SET imported = true",
        "DELETE FROM seals",
    ],
)
async def test_the_database_itself_refuses_to_change_history(store, any_db, statement):
    log = finished_game()
    await store.add([log])
    with pytest.raises(Exception, match="append-only"):
        await execute(any_db, statement)
    assert (await store.history(log.state.id)).raw == log.raw()


async def test_each_database_s_own_way_round_a_trigger_is_refused_too(store, any_db):
    await store.add([finished_game()])
    replacing = "INSERT OR REPLACE INTO events SELECT game, seq, '{}', hash FROM events"
    with pytest.raises(Exception, match="append-only"):
        await execute(any_db, "TRUNCATE events" if "://" in any_db else replacing)


async def test_adding_games_is_all_or_nothing(store):
    old, new = finished_game(), finished_game()
    await store.add([old])
    with pytest.raises(Conflict):
        await store.add([new, old])
    assert await ids(store) == [old.state.id]


async def test_a_game_whose_next_seq_is_taken_loses_alone_and_wholly(store):
    one, two, three = finished_game(), finished_game(), finished_game()
    assert await store.append([part(one, 0, 5), part(two, 0, 5)]) == set()
    lost = await store.append([part(one, 5, 9), part(two, 4, 9), part(three, 2, 9)])
    assert lost == {two.state.id, three.state.id}
    assert len((await store.history(one.state.id)).raw.rows) == 9
    assert len((await store.history(two.state.id)).raw.rows) == 5


async def test_of_ten_writers_who_race_for_a_seq_one_wins(store, any_db):
    log = finished_game()

    async def race():
        async with open_store(any_db, write=True) as rival:
            return await rival.append([part(log, 0, 5)])

    outcomes = await asyncio.gather(*(race() for _ in range(10)))
    assert outcomes.count(set()) == 1


async def test_a_tail_holds_the_later_events_with_their_secrets_and_the_seal(store):
    log, current = finished_game(), finished_game()
    await store.append([replace(StoredStream.of(log), secrets={1: "early", 20: "late"})])
    await store.add([current])
    tails = await store.tails({log.state.id: 10, current.state.id: current.state.seq})
    expected = replace(log.raw(), rows=log.raw().rows[10:])
    assert tails == {log.state.id: StoredStream(expected, None, {20: "late"})}


async def test_lists_go_newest_first_and_page_without_gaps(store):
    logs = [finished_game() for _ in range(5)]
    await store.add(logs)
    for query in (GameQuery(), GameQuery(player="north"), GameQuery("ended", order="ended")):
        seen, page = [], None
        while not page or page.cursor:
            page = await store.games(query._replace(limit=2, cursor=page and page.cursor))
            seen += [game.id for game in page.games]
        assert seen == [log.state.id for log in reversed(logs)]


async def test_a_search_matches_a_whole_name_in_any_case_and_nothing_else(store):
    log = finished_game("Zoë", "Zoë")
    await store.add([log, finished_game("Zoe", "Zoëy")])
    assert await ids(store, player="ZOE\u0308") == [log.state.id]
    assert await ids(store, prefix=log.state.id[:8]) == [log.state.id]
    for text in ("%", "Z_ë", "\x00", "' OR ''='"):
        assert await ids(store, player=text) == await ids(store, prefix=text) == []
    with pytest.raises(Refusal, match="cursor"):
        await ids(store, cursor="\x00")


async def test_nothing_lists_an_unlisted_game(store):
    log = finished_game(unlisted=True)
    await store.add([log])
    game_id = log.state.id
    for query in ({}, {"player": "North"}, {"prefix": game_id}, {"order": "ended"}):
        assert await ids(store, **query) == []
    assert (await store.log(game_id)).state.ending


async def test_a_row_that_does_not_chain_is_reported_by_its_seq(store):
    log = finished_game()
    rows = [(seq, body.replace(b"North", b"Nort"), digest) for seq, body, digest in log.raw().rows]
    await store.append([StoredStream(RawLog(log.state.id, rows))])
    with pytest.raises(CorruptGame, match="event 2 does not match its hash"):
        await store.log(log.state.id)


async def test_a_replaced_key_is_reported_but_an_import_s_key_is_not(store):
    ours, theirs = load_signer(), Signer(Ed25519PrivateKey.generate())
    assert await store.key_warning(ours) is None
    await store.add([finished_game(), replace(finished_game(signer=theirs), imported=True)])
    assert await store.key_warning(ours) is None
    assert ours.public_key in await store.key_warning(theirs)


async def test_an_append_that_chains_from_another_history_is_refused(store, any_db):
    """The database came back behind, and somebody else has written the seq that a server holds."""
    log = finished_game()
    await store.append([part(log, 0, 3)])
    await store.append([part(log, 3, 4)])
    seq, body, _ = log.raw().rows[4]
    other = body.replace(b'"at":"2', b'"at":"3')
    rival = RawLog(log.state.id, [(seq, other, link(log.entries[3].hash, other))])
    async with open_store(any_db, write=True) as elsewhere:
        assert await elsewhere.append([StoredStream(rival)]) == set()
    assert await store.append([part(log, 5, 9)]) == {log.state.id}
    assert (await store.log(log.state.id)).state.seq == 5


async def test_adding_holds_few_games_at_a_time_and_a_late_failure_undoes_all(store):
    log = finished_game()
    await store.add([log])
    made = []

    def games():
        for _ in range(200):
            made.append(1)
            yield log if len(made) == 70 else finished_game()

    with pytest.raises(Conflict):
        await store.add(games())
    assert len(made) < 200 and await ids(store) == [log.state.id]
