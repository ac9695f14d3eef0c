import json

import pytest

from highcard.game.commands import Abort, Join
from highcard.rulesets.highcard.events import DealOut
from tests.support.forging import Table, stored_in, whole_game
from tests.support.in_process import highcard


def on_day(day):
    return f"2026-01-{day:02}T03:04:05.000000Z"


@pytest.fixture
def shelf(db):
    return stored_in(
        db,
        whole_game("a" * 16, at=on_day(1)),
        Table("b" * 16, at=on_day(2), kind="deal", seats=3).run(DealOut()),
        Table("c" * 16, at=on_day(3)).run(Join("[red]x[/]")),
        Table("d" * 16, at=on_day(4)).start(),
        whole_game("e" * 16, at=on_day(5), unlisted=True),
    )


def listed(db, *flags):
    lines = highcard("games", "--db", db, "--json", *flags).stdout.splitlines()
    return "".join(json.loads(line)["id"][0] for line in lines)


def test_games_are_listed_newest_first_without_the_unlisted(shelf):
    ada, zoe = whole_game("a" * 16).game.scores
    stars = ("*", "") if ada > zoe else ("", "*")
    assert highcard("games", "--db", shelf).stdout.splitlines() == [
        "GAME              CREATED (UTC)     STATUS    PLAYERS",
        "dddddddddddddddd  2026-01-04 03:04  playing   Ada - Zoë",
        "cccccccccccccccc  2026-01-03 03:04  waiting   [red]x[/] - (1 free seat)",
        "bbbbbbbbbbbbbbbb  2026-01-02 03:04  finished  1 pack dealt to 3 hands",
        f"aaaaaaaaaaaaaaaa  2026-01-01 03:04  finished  Ada{stars[0]} {ada} - Zoë{stars[1]} {zoe}",
    ]


def test_games_are_filtered_by_player_and_status(shelf):
    assert listed(shelf, "--player", "ZOË") == "da"
    assert listed(shelf, "--status", "unfinished") == "dc"
    assert listed(shelf, "--status", "finished", "--player", "ada") == "a"
    assert "No game matches" in highcard("games", "--db", shelf, "--player", "Eve").stderr


def test_a_limit_spans_pages_and_says_that_there_are_more(db):
    ids = [f"{number:016b}".replace("0", "a").replace("1", "b") for number in range(205)]
    stored_in(db, *(Table(game_id).run(Abort("x")) for game_id in ids))
    assert [len(listed(db, *flags)) for flags in ([], ["--limit", 203], ["--limit", 0])] == [
        50,
        203,
        205,
    ]
    assert "--limit 0" in highcard("games", "--db", db).stderr


@pytest.mark.parametrize(
    "command", ["games", "replay last", "log last", "export last", "audit last", "audit --all"]
)
def test_reading_creates_no_database(command, db, home):
    assert "there is no database" in highcard(*command.split(), "--db", db, status=2).stderr
    highcard(*command.split(), status=2)
    assert not list(db.parent.iterdir())
