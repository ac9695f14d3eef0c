import asyncio
import json
import os

import msgspec
from jsonschema import Draft202012Validator

from highcard.engine.events import PileEvent
from highcard.protocol import messages as protocol
from highcard.protocol import tournaments as t
from highcard.protocol.players import Claim
from highcard.rulesets.highcard.events import ClassicEvent
from tests.support import ROOT

PUBLISHED = ROOT / "docs" / "protocol.schema.json"


def generated():
    kinds = {
        "Request": protocol.Request | Claim | t.TournamentRequest,
        "Push": protocol.Push | t.TournamentPush,
        "EventOfFormat1": ClassicEvent,
        "EventOfFormat2": PileEvent,
    }
    replies = list((protocol.Reply | t.TournamentReply).__args__)
    schemas, parts = msgspec.json.schema_components([*kinds.values(), *replies])
    named = dict(zip(kinds, schemas, strict=False)) | {"Reply": {"anyOf": schemas[len(kinds) :]}}
    formats = [{"$ref": f"#/$defs/EventOfFormat{number}"} for number in (1, 2)]
    parts["EventsPush"]["properties"]["events"]["items"] = {"anyOf": formats}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A message of Highcard's protocol at /v1",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in ("Request", "Push", "Reply")],
        "$defs": named | parts,
    }


def test_the_published_schema_is_what_the_code_generates():
    text = json.dumps(generated(), indent=1) + "\n"
    if os.environ.get("UPDATE_SCHEMA"):
        PUBLISHED.write_text(text)
    assert PUBLISHED.read_text() == text, "run `make schema`"


async def test_what_a_server_sends_fits_the_schema(seated):
    game, ada, bob = await seated("Ada", "Bob", clock=600)
    await asyncio.gather(ada.play_on(game, 0, last_turn=2), bob.play_on(game, 1, last_turn=2))
    await bob.ok("resign", game=game)
    for op in ("get", "watch", "transcript", "rematch", "leave", "unwatch"):
        await ada.ask(op, game=game)
    await ada.ok("list")
    validator = Draft202012Validator(json.loads(PUBLISHED.read_text()))
    for message in ada.messages:
        validator.validate(message)
    assert not validator.is_valid({"push": "events", "game": game, "events": [{"type": "x"}]})
