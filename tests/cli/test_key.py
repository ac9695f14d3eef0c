import re

from tests.support.in_process import highcard


def test_the_key_is_made_once_for_its_owner_alone_and_seals_games(home):
    first = highcard("key")
    assert re.fullmatch("[0-9a-f]{64}\n", first.stdout) and "a new one was made" in first.stderr
    assert [path.name for path in home.iterdir()] == ["signing.key"]
    assert (home / "signing.key").stat().st_mode & 0o777 == 0o600
    highcard("deck")
    again = highcard("key")
    assert (again.stdout, again.stderr) == (first.stdout, "")
    highcard("audit", "last", "--key", first.stdout)


def test_a_lost_key_is_reported_and_older_games_still_verify(home):
    highcard("deck")
    old = highcard("key").stdout.strip()
    (home / "signing.key").unlink()
    done = highcard("key")
    new = done.stdout.strip()
    assert new != old and "lost or replaced" in done.stderr and old in done.stderr
    highcard("audit", "last", "--key", old)
    assert "another key sealed it" in highcard("audit", "last", "--key", new, status=1).stdout
    highcard("deck")
    highcard("audit", "--all", "--key", old, "--key", new)


def test_a_damaged_key_is_left_as_it_is(tmp_path):
    path = tmp_path / "key"
    path.write_text("half a key")
    assert "restore it" in highcard("key", "--key-file", path, status=1).stderr
    assert path.read_text() == "half a key"
