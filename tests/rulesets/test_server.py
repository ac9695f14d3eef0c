"""Rulesets on a server, as a client in any language meets them."""

import asyncio
import json
import logging

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from highcard.audit import audit
from highcard.game.seat_proofs import public_key_of, seat_proof, sign_claim
from highcard.rulesets.formats import parse_archive
from highcard.system.ruleset_files import load_catalog
from highcard_clients.sdk import Client, Refusal
from tests.support.rulesets import CUT, answer_on, has_ended, open_prompt, written
from tests.support.wire import http, token_of

BOTS = [{"strategy": "steady", "name": name} for name in ("Bo", "Cy", "Di")]
ONE_HAND = {"ruleset": "hearts", "options": {"hands": 1}}
TWO_ROUNDS = """
    for _ in range(2):
        word = yield Ask(0, "say", ["one", "two"])
        table.say({!r})
"""


@pytest.fixture
async def server(host):
    return await host(options={"rulesets": load_catalog([CUT])})


async def at_hearts(wire, server, **settings):
    ada = await wire(server)
    game = await ada.create(**{**ONE_HAND, "bots": BOTS, **settings})
    await ada.join(game, "Ada", ruleset="hearts")
    return game, ada


async def at_cut(wire, server, **settings):
    ada, bo = await wire(server), await wire(server)
    game = await ada.create(ruleset="cut", **settings)
    await ada.join(game, "Ada", ruleset="cut")
    await bo.join(game, "Bo", ruleset="cut")
    return game, ada, bo


async def report_on(server, game, files=()):
    _, _, archive = await http(server.url, f"/games/{game}/archive.jsonl")
    return audit(parse_archive(archive.encode()), rulesets=load_catalog(files))


async def test_a_game_is_played_by_prompts_and_passes_its_audit(host, wire, any_db):
    server = await host(any_db)
    game, ada = await at_hearts(wire, server)
    first = open_prompt(ada, game)
    assert (first["kind"], first["count"], len(first["choices"])) == ("pass", 3, 13)
    await answer_on(ada, game)
    prompts = [push["prompt"] for push in ada.pushes("prompt", game)]
    assert len(set(prompts)) == len(prompts) == 14
    assert sum("receipt" in push for push in ada.pushes("events", game)) >= 13
    report = await report_on(server, game)
    assert report.ok and report.rules_checked
    table = (await ada.ok("get", game=game))["table"]
    assert (table["ruleset"], table["options"]["hands"]) == ("hearts", 1)
    assert (await ada.ok("transcript", game=game))["text"].startswith("Hearts: Ada, Bo, Cy, Di\n")


async def test_the_rulesets_are_listed(server):
    listed = json.loads((await http(server.url, "/api/rulesets"))[2])["rulesets"]
    by_name = {one["name"]: one for one in listed}
    assert list(by_name) == ["highcard", "crazy-eights", "hearts", "oh-hell", "cut"]
    assert (by_name["oh-hell"]["min_seats"], by_name["oh-hell"]["max_seats"]) == (3, 7)
    assert by_name["hearts"]["options"]["target"]["default"] == 100
    assert by_name["hearts"]["strategies"] == ["random", "steady"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"ruleset": "poker"}, "there is no ruleset 'poker'"),
        ({"ruleset": "../cut.py"}, "ruleset"),
        ({"ruleset": "hearts", "seats": 3}, "seats must be 4"),
        ({"ruleset": "hearts", "options": {"targt": 50}}, "no option 'targt'"),
        ({"ruleset": "hearts", "options": {"target": 0}}, "target must be from 1 to 300"),
        ({"ruleset": "hearts", "options": {"target": True}}, "target must be"),
        ({"ruleset": "hearts", "options": {"passing": 1}}, "passing must be true or false"),
        ({"ruleset": "hearts", "packs": 2}, "no option 'packs'"),
        ({"ruleset": "hearts", "bots": [{"strategy": "counter"}]}, "random, steady"),
    ],
)
async def test_bad_settings_are_refused_by_name(server, wire, settings, words):
    error = await (await wire(server)).refused("create", **settings)
    assert error["code"] == "bad_request" and words in error["message"]


async def test_a_program_for_the_classic_game_never_meets_another(server, wire):
    client = await wire(server)
    classic, hearts = await client.create(), await client.create(ruleset="hearts")

    async def listed(op, **fields):
        return {game["id"] for game in (await client.ok(op, **fields))["games"]}

    for op in ("list", "lobby"):
        assert await listed(op) == {classic}
        assert await listed(op, ruleset="hearts") == {hearts}
        assert await listed(op, ruleset="any") == {classic, hearts}
    for game, fields in ((hearts, {}), (classic, {"ruleset": "hearts"})):
        error = await client.refused("join", game=game, name="A", token=token_of("Ada"), **fields)
        assert error["code"] == "wrong_ruleset"
    assert (await client.ok("get", game=classic))["table"]["ruleset"] == "highcard"


async def test_only_what_was_offered_is_taken_and_a_move_is_safe_to_repeat(server, wire):
    game, ada, bo = await at_cut(wire, server)
    await ada.until(lambda: open_prompt(ada, game))
    ours, theirs = open_prompt(ada, game), open_prompt(bo, game)
    one, other = ours["choices"]
    before = len(ada.events(game))
    for prompt, choice in [
        *((ours["prompt"], bad) for bad in ([], [one, other], [one, one], theirs["choices"][:1])),
        (theirs["prompt"], theirs["choices"][:1]),
        (999, [one]),
    ]:
        error = await ada.refused("move", game=game, prompt=prompt, choice=choice)
        assert error["code"] == "illegal_move"
    assert (await ada.refused("play", game=game, turn=1, slot=0))["code"] == "wrong_ruleset"
    move = {"game": game, "prompt": ours["prompt"]}
    assert (await ada.ok("move", **move, choice=[one]))["seq"] == before + 1
    await answer_on(bo, game)
    assert (await ada.ok("move", **move, choice=[one]))["seq"] == before + 1
    assert (await ada.refused("move", **move, choice=[other]))["code"] == "already_played"


async def test_a_seat_that_resumes_is_asked_again(server, wire):
    game, ada = await at_hearts(wire, server)
    again = await wire(server)
    await again.join(game, "Ada", ruleset="hearts", after=len(ada.events(game)))
    assert again.pushes("prompt", game) == [open_prompt(ada, game)]


async def test_a_claimed_name_signs_its_moves_and_nobody_sees_that_until_the_end(server, wire):
    key, ada, bo = Ed25519PrivateKey.generate(), await wire(server), await wire(server)
    await ada.ok("claim", name="Ada", key=public_key_of(key), signature=sign_claim(key, "Ada"))
    created = await ada.ok("create", ruleset="cut", clock=0)
    game, commitment = created["game"], created["commitment"]
    await ada.join(game, "Ada", ruleset="cut", entropy=seat_proof(key, game, commitment, "Ada"))
    await bo.join(game, "Bo", ruleset="cut")
    asked = await ada.until(lambda: open_prompt(ada, game))
    one, other = asked["choices"]

    def signed(card):
        statement = f'highcard move v1\n{game}\n{commitment}\n{asked["prompt"]}\n["{card}"]'
        return key.sign(statement.encode()).hex()

    move = {"game": game, "prompt": asked["prompt"], "choice": [one]}
    for wrong in ({}, {"signature": signed(other)}):
        assert (await ada.refused("move", **move, **wrong))["code"] == "bad_signature"
    await ada.ok("move", **move, signature=signed(one))
    await bo.event(game, "move_made")
    assert signed(one) not in "".join(bo.frames)
    await answer_on(bo, game)
    plays = next(c for c in (await report_on(server, game)).checks if c.name == "plays")
    assert "1 signed" in plays.message


async def test_the_clock_moves_for_a_seat_that_is_away(server, wire):
    game, ada = await at_hearts(wire, server, clock=0.02)
    await ada.event(game, "game_finished")
    assert {move["by"] for move in ada.events(game, "move_made") if move["seat"] == 0} == {"clock"}
    assert any(push.get("absent") == [0] for push in ada.pushes("table", game))
    assert (await report_on(server, game)).ok


async def test_whoever_resigns_comes_last_and_a_rematch_keeps_the_rules(server, wire):
    game, ada = await at_hearts(wire, server)
    await ada.ok("resign", game=game)
    assert (await ada.event(game, "game_finished"))["places"][0] == 4
    assert (await report_on(server, game)).ok
    table = (await ada.ok("get", game=(await ada.ok("rematch", game=game))["game"]))["table"]
    assert (table["ruleset"], table["options"]["hands"], len(table["players"])) == ("hearts", 1, 3)


async def test_the_host_fills_the_free_seats_with_bots(server, wire):
    ada, bo = await wire(server), await wire(server)
    game = await ada.create(**ONE_HAND)
    await ada.join(game, "Ada", ruleset="hearts")
    await bo.join(game, "steady-1", ruleset="hearts")
    assert (await bo.refused("fill", game=game))["code"] == "not_host"
    await ada.ok("fill", game=game)
    await ada.ok("fill", game=game)
    await asyncio.gather(answer_on(ada, game), answer_on(bo, game))
    bots = [one["name"] for one in ada.events(game, "player_joined") if "bot" in one]
    assert bots == ["steady-2", "steady-3"]
    assert (await report_on(server, game)).ok
    rematch = (await ada.ok("rematch", game=game))["game"]
    assert len((await ada.ok("get", game=rematch))["table"]["players"]) == 2


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("1 / 0", "mine.py, line 8: ZeroDivisionError"),
        ("while True: pass", "mine.py, line 8: it ran for more than 1,000,000 steps"),
        ("raise SystemExit", "SystemExit"),
    ],
)
async def test_failing_rules_end_their_own_game_alone(host, wire, tmp_path, caplog, fault, reason):
    file = written(tmp_path, f'yield Ask(0, "say", ["go"])\n{fault}')
    server = await host(options={"rulesets": load_catalog([file])})
    other, player = await at_hearts(wire, server)
    ada = await wire(server)
    game = await ada.create(ruleset="mine", bots=[{"strategy": "random"}])
    await ada.join(game, "Ada", ruleset="mine")
    with caplog.at_level(logging.ERROR, "highcard"):
        move = {"prompt": open_prompt(ada, game)["prompt"], "choice": ["go"]}
        assert (await ada.refused("move", game=game, **move))["code"] == "rules_failed"
    assert reason in (await ada.event(game, "game_aborted"))["reason"]
    assert str(tmp_path) not in "".join(ada.frames)
    assert 'mine.py", line 8' in caplog.text
    assert (await report_on(server, game, [file])).ok
    await answer_on(player, other)
    assert player.events(other, "game_finished")


async def test_a_bot_that_loops_ends_its_own_game(host, wire, tmp_path):
    bot = "@rules.strategy\ndef stuck(view):\n    while True: pass"
    file = written(tmp_path, 'yield Ask(1, "say", ["go"])', after=bot)
    ada = await wire(await host(options={"rulesets": load_catalog([file])}))
    game = await ada.create(ruleset="mine", bots=[{"strategy": "stuck"}])
    await ada.join(game, "Ada", ruleset="mine")
    assert "the bot stuck failed" in (await ada.event(game, "game_aborted"))["reason"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (TWO_ROUNDS.format("hello") + "    table.score([1, 0])", None),
        (TWO_ROUNDS.format("goodbye"), "the rules have changed"),
        (None, "the server no longer has the ruleset mine"),
    ],
)
async def test_a_changed_file_goes_on_only_if_it_gives_the_same_game(
    serve, wire, tmp_path, change, reason
):
    old = written(tmp_path, TWO_ROUNDS.format("hello"))
    server = serve("--ruleset", old)
    ada = await wire(server)
    game = await ada.create(ruleset="mine", bots=[{"strategy": "random"}])
    await ada.join(game, "Ada", ruleset="mine")
    await answer_on(ada, game, moves=1)
    server.kill()
    (tmp_path / "new").mkdir()
    new = [written(tmp_path / "new", change)] if change else []
    server = serve(*(word for file in new for word in ("--ruleset", file)))
    ada = await wire(server)
    await ada.join(game, "Ada", ruleset="mine")
    await answer_on(ada, game)
    (ending,) = has_ended(ada, game)
    assert reason in ending["reason"] if reason else ending["scores"] == [1, 0]
    by_old, by_new = await report_on(server, game, [old]), await report_on(server, game, new)
    assert by_old.ok and by_new.ok
    assert (by_old.rules_checked, by_new.rules_checked) == (bool(reason), not reason)


async def test_hearts_survives_a_kill(serve, wire, any_db):
    server = serve(db=any_db)
    game, ada = await at_hearts(wire, server)
    await answer_on(ada, game, moves=6)
    await ada.until(lambda: open_prompt(ada, game))
    server.kill()
    again = await wire(server.start())
    await again.join(game, "Ada", ruleset="hearts")
    assert again.events(game) == ada.events(game)
    assert open_prompt(again, game) == open_prompt(ada, game)
    await answer_on(again, game)
    assert again.events(game, "game_finished") and (await report_on(server, game)).rules_checked


async def test_two_servers_share_a_table(host, wire, postgres):
    db = postgres.new_database()
    one, other = await host(db), await host(db)
    ada, bo = await wire(one), await wire(other)
    game = await ada.create(**ONE_HAND, bots=BOTS[1:])
    await ada.join(game, "Ada", ruleset="hearts")
    await bo.join(game, "Bo", ruleset="hearts")
    await asyncio.gather(answer_on(ada, game), answer_on(bo, game))
    assert bo.events(game, "game_finished") and (await report_on(other, game)).rules_checked


async def test_the_sdk_plays_any_ruleset_under_a_claimed_name(server):
    def lowest(view):
        return sorted(view.choices, key=lambda card: card.rank)[: view.count]

    async with Client(server.url) as client, Client(server.url) as classic:
        await client.claim("Ada")
        bots = [("steady", name) for name in ("Bo", "Cy", "Di")]
        table = await client.create(**ONE_HAND, bots=bots)
        with pytest.raises(Refusal, match="plays hearts, not highcard"):
            await classic.join(table, "Eve")
        seat = await client.join(table, "Ada")
        game = await seat.play_with(lowest)
        assert sum(game.scores) in (26, 78) and seat.rules_checked
        assert sum(bool(getattr(event, "signature", None)) for event in seat.events) == 14
