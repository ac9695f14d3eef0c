import errno
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from highcard.system.keyfile import load_signer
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


@pytest.mark.parametrize(("mode", "status"), [(0o440, 0), (0o400, 0), (0o640, 1), (0o444, 1)])
def test_a_mounted_key_may_be_read_through_its_group(home, mode, status):
    highcard("key")
    (home / "signing.key").chmod(mode)
    highcard("key", status=status)


def test_programs_that_start_together_agree_on_a_key_without_hard_links(home, monkeypatch):
    def no_links(*_, **__):
        raise OSError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(os, "link", no_links)
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: load_signer().public_key, range(8)))) == 1


@pytest.mark.parametrize("fault", ["damaged", "locked", "a folder", "an unmounted link"])
def test_the_advice_about_an_unreadable_key_loses_nothing(tmp_path, fault):
    path = tmp_path / "key"
    if fault == "a folder":
        path.mkdir()
    elif fault == "an unmounted link":
        path.symlink_to(tmp_path / "mount" / "key")
    else:
        pem = Ed25519PrivateKey.generate().private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.BestAvailableEncryption(b"sesame"),
        )
        path.write_bytes(pem if fault == "locked" else pem[:60])
    before = path.lstat()
    advice = highcard("key", "--key-file", path, status=1).stderr
    assert "--key-file" in advice and "new key" not in advice and "Errno" not in advice
    assert (path.lstat().st_ino, path.lstat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_on_macos_a_new_key_and_its_folder_leave_the_drive_s_cache(home, monkeypatch):
    flushed = []
    darwin = SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda _, what: flushed.append(what))
    load_signer(home / "first.key")
    monkeypatch.setitem(sys.modules, "fcntl", darwin)
    monkeypatch.setattr(sys, "platform", "darwin")
    load_signer()
    assert flushed == [51, 51]
