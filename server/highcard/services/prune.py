"""Pruning: games go into an archive file, and only then out of the database."""

import gzip
import hashlib
from pathlib import Path
from typing import IO, NamedTuple

from highcard.audit import audit
from highcard.errors import CorruptGame, HighcardError
from highcard.protocol.summary import Summary
from highcard.rulesets.formats import parse_archive, read_game
from highcard.store import pruning
from highcard.store.drafts import new_file
from highcard.store.opening import open_store
from highcard.store.stored import StoredStream
from highcard.system.ruleset_files import load_catalog
from highcard.system.stages import Progress, Stage, unwatched
from highcard.text.moments import moment


class Pruned(NamedTuple):
    games: int
    # Those that ratings or tournaments rest on.
    spared: int
    # Why each of the others was left in the database.
    problems: list[str]


class _Archive:
    """Takes the games that pass their audit, and knows what the file must hold."""

    def __init__(self, file: IO[bytes] | gzip.GzipFile) -> None:
        self.ids: list[str] = []
        self.problems: list[str] = []
        self.digest = hashlib.sha256()
        self._file = file
        self._rulesets = load_catalog()

    def add(self, game: StoredStream) -> None:
        game_id = game.raw.id
        try:
            log = read_game(game.raw)
        except CorruptGame as damage:
            self.problems.append(damage.message)
            return
        data = b"\n".join(log.lines()) + b"\n"
        report = audit(parse_archive(data), rulesets=self._rulesets)
        if report.ok:
            self._file.write(data)
            self.digest.update(data)
            self.ids.append(game_id)
        else:
            self.problems.append(f"game {game_id} fails its audit: {report.failure}")


async def prune_games(
    db: str | None, before: str, path: Path, *, bots_only: bool, progress: Progress = unwatched
) -> Pruned:
    """If there is no game to prune, no file is left."""

    def is_wanted(game: Summary) -> bool:
        return not bots_only or bool(game.players and all(seat.bot for seat in game.players))

    until, opener = moment(before), gzip.open if path.suffix == ".gz" else open
    async with open_store(db, write=True, create=False, progress=progress) as store:
        with new_file(path, "db prune") as draft, opener(draft, "wb") as file:
            archive, spared, stage = _Archive(file), 0, Stage(progress, "Archiving")
            async for choice in pruning.choose(store, is_wanted, until):
                for game in (await store.fetch(choice.ids)).values():
                    archive.add(game)
                spared += choice.spared
                stage.advance(len(choice.ids))
        with opener(path, "rb") as written:
            if hashlib.file_digest(written, "sha256").digest() != archive.digest.digest():
                raise HighcardError(f"{path} does not read back as written; nothing was pruned")
        if not archive.ids:
            path.unlink()
        stage = Stage(progress, "Deleting", len(archive.ids))
        pruned = await pruning.delete(store, archive.ids, stage.advance)
    return Pruned(pruned, spared, archive.problems)
