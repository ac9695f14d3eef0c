"""`admin hide`, `admin unhide` and `admin abort`."""

from pathlib import Path

from highcard.errors import BadInput, HighcardError
from highcard.services import aborting
from highcard.services.database_source import DatabaseSource
from highcard.store import hiding
from highcard.store.opening import open_store
from highcard.store.store import Store
from highcard.streams.signing import Signer
from highcard.system.keyfile import key_path, load_signer
from highcard.text.wording import counted
from highcard_clients.cli.output import note, result


async def set_hidden(db: str | None, game: str | None, player: str | None, *, hidden: bool) -> None:
    if (game is None) == (player is None):
        raise BadInput("give a game's or a tournament's id, or else --player NAME")
    async with open_store(db, write=True, create=False) as store:
        if game is not None:
            await _set_one(store, await DatabaseSource(store).find(game), hidden=hidden)
        elif player is not None:
            await (_hide_player if hidden else _unhide_player)(store, player)


async def abort(db: str | None, game: str, key_file: Path | None) -> None:
    async with open_store(db, write=True, create=False) as store:
        record_id = await DatabaseSource(store).find(game)
        kind = await aborting.abort(store, record_id, await _servers_signer(store, key_file))
    result(f"Aborted {kind} {record_id}.\n")


async def _set_one(store: Store, record_id: str, *, hidden: bool) -> None:
    kind, ids = await hiding.with_its_games(store, record_id)
    if await hiding.set_hidden(store, ids, hidden=hidden):
        if kind == "tournament":
            # A game may have ended meanwhile. Those that end from now on are hidden as they do.
            _, ids = await hiding.with_its_games(store, record_id)
            await hiding.set_hidden(store, ids, hidden=hidden)
        games = f", with its {counted(len(ids) - 1, 'game')}" if ids[1:] else ""
        result(f"{'Hid' if hidden else 'Brought back'} {kind} {record_id}{games}.\n")
    else:
        result(f"The {kind} {record_id} is {'already' if hidden else 'not'} hidden.\n")


async def _hide_player(store: Store, name: str) -> None:
    games = await hiding.shown_games_of(store, name)
    count = await hiding.set_hidden(store, games.ended, hidden=True)
    result(f"Hid {counted(count, 'game')} of {name!r}.\n")
    for game_id in games.unfinished:
        note(f"Game {game_id} has not ended, so it still shows; `highcard admin abort` ends it.")


async def _unhide_player(store: Store, name: str) -> None:
    count = await hiding.set_hidden(store, await hiding.hidden_games_of(store, name), hidden=False)
    result(f"Brought back {counted(count, 'game')} of {name!r}.\n")


async def _servers_signer(store: Store, key_file: Path | None) -> Signer:
    """A seal is for ever, and under any other key the players would take it for a forgery."""
    path = key_path(key_file)
    if not path.exists():
        raise BadInput(f"there is no signing key at {path}; give the server's with --key-file")
    signer, last_key = load_signer(path), await store.last_key()
    if not key_file and last_key not in (None, signer.public_key):
        raise HighcardError(
            f"{path} did not seal the last game here; name the server's key with --key-file"
        )
    return signer
