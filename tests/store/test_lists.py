"""Every combination of filters and orders: the right games, from about a page of an index."""

import random
from datetime import UTC, datetime, timedelta
from itertools import permutations, product

import msgspec
import pytest
from msgspec.structs import replace
from sqlalchemy import text

from highcard.errors import Refusal
from highcard.protocol.summary import summarize
from highcard.store import reservations, schema
from highcard.store.list_rows import GameRow
from highcard.store.list_statements import prefer_index_order
from highcard.store.listing import GameQuery, search_for
from highcard.store.opening import open_store
from highcard.streams.stream import game_id_from
from highcard.system.clock import timestamp
from tests.support.stores import execute, finished_game

START = datetime(2025, 12, 31, 23, tzinfo=UTC)
STATUSES = (None, "waiting", "playing", "finished", "aborted", "unfinished", "ended")
GROUPS = {"unfinished": ("waiting", "playing"), "ended": ("finished", "aborted")}


def at(seconds):
    return timestamp((START + timedelta(seconds=seconds)).timestamp())


async def fill_lists(store, count):
    """Store a game a second, as rows alone. Some last for seconds, and a few for hours or years."""
    luck, model, games, players = random.Random(1), summarize(finished_game()), [], []
    for second in range(count):
        game_id = game_id_from(luck.randbytes(10))
        (status,) = luck.choices(STATUSES[1:5], (1, 1, 96, 2))
        (lasted,) = luck.choices((0, 7, 200, 9000, 10**8), (600, 380, 15, 3, 2))
        ended_at = at(second + lasted * luck.random()) if status in GROUPS["ended"] else None
        summary = msgspec.json.encode(replace(model, id=game_id)).decode()
        ruleset, unlisted = "hearts" if second % 41 == 3 else "highcard", luck.random() < 0.05
        games.append(GameRow(game_id, ruleset, status, unlisted, at(second), ended_at, summary))
        names = ["common", "rare" if second % 97 == 3 else f"guest{second % 50}"]
        players += [games[-1].of_player(name) for name in names]
    for start in range(0, count, 1000):
        async with store.database.writing() as writer:
            await store.database.insert(writer, schema.games, games[start : start + 1000])
            await store.database.insert(writer, schema.player_games, players[2 * start :][:2000])
    return games, players


def queries(count):
    early, late = at(count * 0.45), at(count * 0.55)
    periods = ((None, None), (late, None), (None, early), (early, late))
    for status, player, prefix, order, (since, until) in product(
        STATUSES, (None, "common", "rare"), (None, "k", "kq"), ("created", "ended"), periods
    ):
        yield GameQuery(status, player, prefix, order, since=since, until=until)
        if status in (None, "aborted") and not prefix:
            for ruleset in ("hearts", "any"):
                yield GameQuery(status, player, None, order, 50, None, since, until, ruleset)


def by_hand(query, games, players):
    theirs = {game for game, name, *_ in players if query.player in (None, name)}
    theirs &= {game for game, name, *_ in players if query.opponent in (None, name)}
    is_timed = query.since or query.until or query.order == "ended"
    found = [
        game
        for game in games
        if not game.unlisted
        and game.game in theirs
        and query.ruleset in (game.ruleset, "any")
        and game.game.startswith(query.prefix or "")
        and (not query.status or game.status in GROUPS.get(query.status, [query.status]))
        and (not is_timed or (query.since or "") <= (game.ended_at or "~") < (query.until or "~"))
    ]
    found.sort(key=lambda game: (getattr(game, f"{query.order}_at"), game.game), reverse=True)
    return [game.game for game in found]


async def every_page(store, query):
    page = await store.games(query)
    found = [game.id for game in page.games]
    return (
        found + await every_page(store, query._replace(cursor=page.cursor))
        if page.cursor
        else found
    )


async def test_every_combination_gives_the_right_games_in_order(any_db):
    async with open_store(any_db, write=True) as store:
        games, players = await fill_lists(store, 600)
        long_prefix = next(game.game[:2] for game in games[310:] if not game.unlisted)
        for query in queries(600):
            if query.prefix == "kq":
                query = query._replace(prefix=long_prefix)
            found = await every_page(store, query._replace(limit=200))
            assert found == by_hand(query, games, players), query


async def test_two_players_give_the_games_that_they_shared(any_db):
    async with open_store(any_db, write=True) as store:
        games, players = await fill_lists(store, 600)
        for names, order in product(
            permutations(("common", "rare", None), 2), ("created", "ended")
        ):
            query = GameQuery(player=names[0], opponent=names[1], order=order, ruleset="any")
            assert await every_page(store, query) == by_hand(query, games, players) != []
        assert await every_page(store, GameQuery(player="rare", opponent="guest7")) == []
        assert await every_page(store, GameQuery(ruleset="\x00")) == []


def searches(count):
    """Yield each query's first page, and its last, where a scan would run on to the oldest game."""
    met = GameQuery(player="rare", opponent="common")
    for query in (*queries(count), met, met._replace(order="ended", ruleset="hearts")):
        last = f"{query.since or at(0)}_{'z' * 16}"
        for paged in (query, query._replace(cursor=last)):
            if search := search_for(paged):
                yield paged, search


async def test_on_sqlite_no_list_scans_or_reads_more_for_more_games(db):
    def check(connection):
        plain = connection.connection.driver_connection
        for query, (statement, values) in searches(20_000):
            plan = [row[3] for row in plain.execute(f"EXPLAIN QUERY PLAN {statement}", values)]
            tables = ("games", "listed", "running", "reservations")
            assert not [s for s in plan if s.split()[0] == "SCAN" and s.split()[1] in tables], query
            assert not [s for s in plan if "listed USING INDEX player_games_by" in s], query
            steps = []
            plain.set_progress_handler(lambda steps=steps: steps.append(1), 1000)
            plain.execute(str(statement), values).fetchall()
            # Stepping over all 20,000 entries of an index takes at least 80,000 instructions.
            assert len(steps) < 40, (query, plan)

    async with open_store(db, write=True) as store:
        await fill_lists(store, 20_000)
        await store.database.read(check)


def nodes(plan):
    yield plan
    for child in plan.get("Plans", ()):
        yield from nodes(child)


@pytest.mark.parametrize("statistics", [False, True])
async def test_on_postgresql_no_list_scans_or_reads_more_for_more_games(postgres, statistics):
    db = postgres.new_database()
    async with open_store(db, write=True) as store:
        await fill_lists(store, 12_000)
        if statistics:
            await execute(db, "ANALYZE")
        async with store.database.reading() as connection:
            await connection.run_sync(prefer_index_order)
            for query, (statement, values) in searches(12_000):
                explaining = text(f"EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) {statement}")
                (plan,) = await connection.scalar(explaining, values)
                scans = [node for node in nodes(plan["Plan"]) if "Relation Name" in node]
                assert all(node["Node Type"] != "Seq Scan" for node in scans), query
                rows = sum(
                    (node["Actual Rows"] + node.get("Rows Removed by Filter", 0))
                    * node["Actual Loops"]
                    for node in scans
                )
                assert rows < 3000, (
                    query,
                    str([node.get("Index Name") for node in scans]),
                )


async def test_since_is_included_and_until_is_not_in_any_time_zone(db):
    log = finished_game()
    ended = datetime.fromisoformat(log.state.ending.at)
    in_india = f"{(ended + timedelta(hours=5, minutes=30)).replace(tzinfo=None).isoformat()}+05:30"
    async with open_store(db, write=True) as store:
        await store.add([log])
        for moment in (log.state.ending.at, in_india, log.state.ending.at[:-1]):
            assert await every_page(store, GameQuery(since=moment)) == [log.state.id]
            assert await every_page(store, GameQuery(until=moment)) == []
        today = GameQuery(since=str(ended.date()), until=str(ended.date() + timedelta(1)))
        assert await every_page(store, today) == [log.state.id]
        for bad in ("yesterday", "2026-02-30", "", "0001-01-01T00:00+01:00", "\x00"):
            with pytest.raises(Refusal, match="not a date or a time"):
                await store.games(GameQuery(since=bad))


async def test_a_turkish_name_is_found_from_any_keyboard(any_db):
    log = finished_game("İpek", "Iş\u0131k")
    async with open_store(any_db, write=True) as store:
        await store.add([log, finished_game()])
        for typed in ("ipek", "İPEK", "IPEK", "\u0131ş\u0131k", "işik"):
            assert await every_page(store, GameQuery(player=typed)) == [log.state.id]


async def test_a_reserved_table_is_in_no_list_until_it_starts(any_db):
    async with open_store(any_db, write=True) as store:
        games, _ = await fill_lists(store, 600)
        listed = [game for game in games if not game.unlisted]
        waiting, playing = (next(g.game for g in listed if g.status == s) for s in STATUSES[1:3])
        for game_id in (waiting, playing):
            await reservations.reserve(store.database, game_id, reservations.Reservation("", {}))
        for status, player in product((None, "unfinished"), (None, "common")):
            found = await every_page(store, GameQuery(status, player, limit=200))
            assert waiting not in found and playing in found
        assert await every_page(store, GameQuery(prefix=waiting)) == []
