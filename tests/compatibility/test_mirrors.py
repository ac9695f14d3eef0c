"""Whoever reads a server of another release goes on, or asks for an upgrade, and accuses nobody."""

import json

from highcard.system.keyfile import load_signer
from highcard.tournaments.commands import Pause, Resume
from tests.ledger.support import games, hearts, hosted, store, tamper
from tests.support import programs
from tests.support.forging import SIGNER
from tests.support.in_process import highcard
from tests.tournaments.holding import Held


def test_the_release_passes_over_other_games_and_its_mirror_gets_them_on_upgrade(
    db, release, tmp_path
):
    def released(*arguments):
        return programs.highcard(*arguments, program=release.program).stdout

    shown, classic, hidden = store(db, [hearts(), *games(1), hearts()])
    mirror = tmp_path / "mirror.db"
    highcard("admin", "hide", hidden.state.id, "--db", db)
    with hosted(db) as url:
        assert "audited 1 game" in released("mirror", url, "--db", mirror)
        for at in (["--server", url], ["--db", mirror]):
            assert "The audit passed: 1 game" in released("audit", "--all", *at)
        assert released("export", "--all", "--server", url).encode() == classic.archive()
        assert "audited 1 game" in highcard("mirror", url, "--db", mirror).stdout
        highcard("admin", "unhide", hidden.state.id, "--db", db)
        assert "audited 1 game" in highcard("mirror", url, "--db", mirror).stdout
    assert "The audit passed: 3 games" in highcard("audit", "--all", "--db", mirror).stdout
    assert highcard("export", shown.state.id, "--db", mirror).stdout.encode() == shown.archive()


def test_the_release_passes_over_tournaments_of_version_2(db, release, tmp_path):
    paused = Held(2)
    paused.run(Pause(), Resume())
    for held in (Held(2), Held(2, late_entry=True), paused):
        own = b"".join(held.play_out(SIGNER).archive_lines())
        archives = b"".join(log.archive() for log in held.games.values())
        highcard("import", "-", "--db", db, stdin=own + archives)
    mirror = tmp_path / "mirror.db"
    with hosted(db) as url:
        for command in (["mirror", url, "--db", mirror], ["audit", "--all", "--server", url]):
            assert "1 tournament" in programs.highcard(*command, program=release.program).stdout
        assert "2 tournaments" in highcard("mirror", url, "--db", mirror).stdout
    for at in (db, mirror):
        assert "3 tournaments" in highcard("audit", "--all", "--db", at).stdout


def test_a_released_server_is_mirrored_audited_and_listed(serve, release, db, tmp_path):
    programs.highcard("run", "--players", "Ada,Bo", "--db", db, program=release.program)
    at = ["--server", serve(program=release.program).url]
    assert "audited 1 game" in highcard("mirror", at[1], "--db", tmp_path / "mirror.db").stdout
    highcard("audit", "--all", "--key", load_signer().public_key, *at)
    for name in ("audit", "replay", "log", "review", "proof", "export"):
        assert highcard(name, "last", *at).stdout
    for flags in ([], ["--ruleset", "any"]):
        assert len(highcard("games", "--json", *flags, *at).stdout.splitlines()) == 1
        assert json.loads(highcard("stats", "--json", *flags, *at).stdout)["games"] == 1
    assert "too old for" in highcard("games", "--ruleset", "hearts", *at, status=1).stderr


def test_a_later_format_asks_for_an_upgrade(db, tmp_path):
    store(db, [hearts()])
    with hosted(db) as url:
        tamper(db, """UPDATE events SET body = replace(body, '"format":2', '"format":3')""")
        for command in (
            ["mirror", url, "--db", tmp_path / "m.db"],
            ["audit", "--all", "--server", url],
        ):
            done = highcard(*command, status=1)
            assert "upgrade Highcard" in done.stderr
            assert "dropped" not in done.stderr and "FAILED" not in done.stdout
