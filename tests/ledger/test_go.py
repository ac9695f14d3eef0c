"""Go's checksum database, where these formats come from, verifies a running server."""

import asyncio
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from highcard.ledger.tree import Frontier
from highcard.store.ledger.reading import Ledger
from highcard.store.ledger.writing import append, lock
from highcard.store.opening import open_store
from tests.ledger.support import games, get, hosted, ids, store
from tests.support.in_process import highcard

GOPATH = Path("/usr/share/gocode")


@pytest.fixture
def verifier(tmp_path):
    if not (shutil.which("go") and (GOPATH / "src/golang.org/x/mod/sumdb").is_dir()):
        pytest.skip("Debian's golang-go and golang-golang-x-mod-dev are not installed")
    settings = {"GO111MODULE": "off", "GOPATH": str(GOPATH), "GOFLAGS": ""}
    source = Path(__file__).with_name("verifier") / "main.go"
    build = ["go", "build", "-o", tmp_path / "verifier", source]
    subprocess.run(build, env=os.environ | settings, check=True)

    def verify(*arguments, every_tile=False):
        environment = {"EVERY_TILE": "yes"} if every_tile else {}
        command = [tmp_path / "verifier", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")

    return verify


async def pad(db, size):
    """Fill the ledger up with entries of a type that no reader knows."""
    async with open_store(db, write=True) as opened, opened.database.writing() as writer:
        frontier = await Frontier.of(Ledger(writer.connection), (await lock(writer)).size)
        padding = [b'{"at":"","n":%d,"type":"padding"}' % n for n in range(frontier.size, size)]
        await append(opened, writer, frontier, padding)


def test_go_verifies_checkpoints_tiles_and_proofs_around_full_tiles(db, verifier):
    entered = {0: ids(store(db, games(1)))[0]}
    with hosted(db) as url:
        earlier = get(f"{url}/ledger/checkpoint").decode()
        for size in (2, 255, 256, 257, 65_535, 65_536, 65_537):
            asyncio.run(pad(db, size - 1))
            entered[size - 1] = ids(store(db, games(1)))[0]
            done = verifier(url, earlier, *entered.values(), every_tile=size < 999 or size > 65_536)
            assert (done.stderr, done.stdout) == ("", " ".join(map(str, [size, *entered])))
            # Our own client takes the same steps, from tiles.
            earlier = highcard("checkpoint", "--server", url).stdout

        root = earlier.split("\n")[2]
        forged = verifier(url, earlier.replace(root, root.swapcase()))
        assert forged.returncode == 1 and "invalid signature" in forged.stderr
