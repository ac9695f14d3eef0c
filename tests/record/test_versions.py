"""A record that was valid once stays valid, whatever has changed in the verifier since."""

import pytest

from highcard.audit import audit
from highcard.errors import CorruptGame
from highcard.game.commands import Abort, Join
from highcard.rulesets.formats import parse_archive, read_game
from highcard.streams.log import RawLog
from tests.support.damaged import UNSTABLE_NAMES
from tests.support.forging import GAME, Table, audited, eventful_game, resealed


@pytest.mark.parametrize("name", UNSTABLE_NAMES, ids=ascii)
def test_a_name_that_any_python_could_have_stored_passes(name):
    events = Table().run(Join("Ada"), Abort("nobody came")).events()
    events[1]["name"] = name
    assert audited(resealed(events)).ok


def test_versions_that_never_were_fail():
    events = eventful_game().events()
    events[0]["rules"] = 0
    assert "event 1: the settings break the rules" in audited(resealed(events)).failure


def test_a_later_format_is_recognised_before_anything_else_is_decoded():
    rows = parse_archive(eventful_game().archive()).rows
    later = RawLog(GAME, [(1, b'{"format":3,"rules":1,"type":"match_opened"}', b""), *rows[1:]])
    assert "upgrade Highcard" in audit(later).failure
    with pytest.raises(CorruptGame, match="upgrade Highcard"):
        read_game(later)
