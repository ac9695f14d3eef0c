import re
import shlex
import signal

import pytest
from typer.testing import CliRunner

from highcard.errors import BadInput
from highcard.rulesets.highcard.strategies import highest
from highcard_clients.cli.main import app
from highcard_clients.cli.tables.connect import connect
from highcard_clients.cli.tables.ruleset_flag import RulesetFlag
from highcard_clients.new_table import NewTable
from highcard_clients.sdk import Unreachable, address
from tests.support import ROOT
from tests.support.clients import eventually, play_turns
from tests.support.programs import highcard
from tests.support.relay import relay_to

# The deck runs out after turn 23, and then each slot can be played once more.
A_WHOLE_GAME = "1\n" * 24 + "2\n3\n"


@pytest.fixture
def no_usual_server(monkeypatch, closed_port):
    monkeypatch.setattr(address, "DEFAULT_SERVER", f"127.0.0.1:{closed_port}")


async def test_a_game_is_played_by_lines_and_resumed_after_a_crash(url, client, start):
    game = await client.create(seed=682, bots=[("highest", "South")], clock=0)
    first = start("play", game, "--name", "North", "--plain", "--server", url)
    first.type("7\nAS\n4s\n1\n")
    await first.says("Turn 3 of 26")
    assert first.stderr.count("Turn 1 of 26: 1 is 3S, 2 is 5C, 3 is 4S. Your card?") == 3
    assert "1) Played: North 4S[4] - South 10H[10]" in first.stdout
    first.kill()

    second = start("play", game, "--server", url)
    second.type(A_WHOLE_GAME[4:])
    assert (await second.exits()).startswith(first.stdout)
    assert re.search(r"\n(Winner \w+|Tie) \d+\n$", second.stdout)
    assert "passes its audit" in second.stderr
    assert [player.name for player in (await client.get(game)).players] == ["North", "South"]


def test_a_game_against_a_bot_needs_no_server_and_outlasts_the_program(db):
    stopped = highcard("play", "--bot", "counter", "--db", db, stdin="1\n1\n", status=2)
    assert "the input ended before the game did" in stopped.stderr
    resume = re.search("To resume: highcard (.*)", stopped.stderr)[1].split()
    finished = highcard(*resume, stdin=A_WHOLE_GAME[4:])
    replay = re.search("To see every hand: highcard (.*)", finished.stderr)[1].split()
    assert highcard(*replay).stdout.splitlines()[-1] == finished.stdout.splitlines()[-1]


async def test_with_no_server_running_solo_games_are_embedded_side_by_side(no_usual_server):
    async with (
        connect(None, None, None, RulesetFlag(), solo=True) as first,
        connect(None, None, None, RulesetFlag(), solo=True) as second,
    ):
        seat = await NewTable(["counter"]).open(second.client, "Ada")
        await play_turns(seat, highest, 2)
        assert (await first.client.games()).games == []
    async with connect("last", None, None, RulesetFlag(), solo=False) as again:
        resumed = await again.client.join(again.game)
        assert (resumed.id, resumed.name, resumed.game.turn) == (seat.id, "Ada", 3)


async def test_a_game_with_other_people_is_never_taken_over_from_its_server(no_usual_server):
    async with connect(None, None, None, RulesetFlag(), solo=True) as place:
        seat = await NewTable(seats=2).open(place.client, "Ada")
    with pytest.raises(Unreachable, match="highcard serve"):
        async with connect(seat.id, None, None, RulesetFlag(), solo=False):
            pass


async def test_a_person_picks_from_the_lobby_resigns_and_has_a_rematch(url, client, start):
    person = start("play", "--plain", "--name", "Ada", "--server", url, terminal=True)
    person.type("bot\nresign\n")
    await person.says("A rematch?")
    assert person.stdout.endswith("Ada resigns\nWinner counter 0\n")
    person.type("y\nquit\n")
    await person.exits()
    rematch = (await client.games(status="playing")).games[0]
    assert f"To resume: highcard play {url}/games/{rematch.id}" in person.stderr


async def test_quitting_before_the_start_frees_the_seat_and_ctrl_c_keeps_it(url, client, start):
    game = await client.create(seats=3)
    quitter = start("play", game, "--name", "Ada", "--server", url, terminal=True)
    interrupted = start("play", game, "--name", "Bob", "--server", url, terminal=True)
    await quitter.says("Waiting for 1 more")
    await interrupted.says("Waiting for 1 more")
    quitter.type("quit\n")
    interrupted.process.send_signal(signal.SIGINT)
    await quitter.exits()
    await interrupted.exits(130)
    assert [player.name for player in (await client.get(game)).players] == ["Bob"]
    assert "To resume" in interrupted.stderr and "To resume" not in quitter.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--bot clever", "there is no bot 'clever'"),
        ("--bot lowest --bot lowest --seats 2", "leave you none of the 2 seats"),
        ("last --bot lowest", "take no GAME"),
        ("--packs 2", "need a new table"),
        ("--seats 2 --db games.db", "against bots alone"),
    ],
)
def test_flags_that_make_no_table_are_refused(no_usual_server, arguments, cause):
    with pytest.raises(BadInput, match=cause):
        CliRunner().invoke(app, ["play", *arguments.split()], catch_exceptions=False)


def test_an_author_plays_their_own_bot_mends_it_and_resumes(db, tmp_path):
    source = tmp_path / "my bot.py"
    source.write_text("def first(view): return view.playable[0][0] // (3 - view.turn)")
    command = ("play", "--bot", f"{source}:first", "--name", "Ada", "--db", db)
    broken = highcard(*command, stdin=A_WHOLE_GAME, status=1)
    assert "strategy first raised ZeroDivisionError" in broken.stderr
    assert "turn 3" in broken.stderr and "line 1" in broken.stderr

    source.write_text("def first(view): return view.playable[0][0]")
    resume = shlex.split(re.search("To resume: highcard (.*)", broken.stderr)[1])
    # Whether Ada's third card was sent before the bot failed is a race, so each key is tried.
    mended = highcard(*resume, stdin="1\n2\n3\n" * 12)
    assert "Ada has a seat" in mended.stderr and "passes its audit" in mended.stderr
    assert "\n26) first " in mended.stdout


async def test_an_own_bot_sits_beside_the_servers_and_takes_a_rematch(url, client, start):
    thrifty = f"{ROOT / 'examples' / 'my_bot.py'}:thrifty"
    flags = ("--bot", thrifty, "--bot", thrifty, "--name", "Ada", "--plain", "--server", url)
    person = start("play", *flags, "--bot", "lowest", terminal=True)
    person.type("resign\n")
    await person.says("A rematch?")
    person.type("y\n")
    await eventually(lambda: person.stderr.count("Turn 1 of 13") == 2, lambda: person.stderr)
    for game in (await client.games()).games:
        assert {player.name for player in game.players} == {"thrifty", "thrifty-2", "Ada", "lowest"}


async def test_a_card_typed_offline_is_sent_and_no_seat_number_misleads(url, client, start):
    await client.claim("Bea")
    game = await client.create(clock=0)
    rival = await client.join(game, "Bea")
    async with relay_to(url) as relay:
        person = start("play", f"({relay.url}/games/{game}).", "--name", "Ada", terminal=True)
        await person.says("Verified: Bea.")
        assert not re.search(r"seat \d", person.stderr)
        relay.cut(stay_down=True)
        await person.says("The connection is lost")
        person.type("unseen\n2\n")
        await person.says("49 unseen: ")
        await person.says("as soon as the connection is back")
        relay.is_up.set()
        await rival.play(0)
        await person.says("Turn 2 of 26")
        await rival.resign()
        await person.says("of the server's ledger")
        await person.says("In the 1 turn played, the cards were worth")
    assert rival.game.history[0].slots == (0, 1)
