"""The work of `run`, `deck` and `deal`: one game, played here, stored and printed."""

import asyncio
import random
import sys
from collections.abc import Sequence
from pathlib import Path

from highcard.errors import BadInput
from highcard.game.commands import Settings
from highcard.game.limits import MAX_SEATS
from highcard.game.state import GameLog
from highcard.offline import Bot, deal_out, play_game
from highcard.rulesets.formats import transcript
from highcard.rulesets.highcard.events import Dealing
from highcard.rulesets.highcard.game_file import parse_game_file, parse_number
from highcard.rulesets.highcard.strategies import HIGHEST, highest
from highcard.streams.signing import Signer
from highcard.system.keyfile import load_signer
from highcard.system.reading import NoSuchFile, read_limited
from highcard.text.decoding import decode_text
from highcard_clients.cli.output import note, result


def read_game_file(path: Path, max_bytes: int) -> tuple[list[str], int]:
    """Return the names and the seed."""
    try:
        data = read_limited(path, max_bytes, "--max-file-bytes")
    except NoSuchFile:
        raise BadInput(
            f"there is no file {path}; write two names and a seed in it, or give --players A,B"
        ) from None
    names, seed, warning = parse_game_file(data, str(path))
    if warning:
        note(f"warning: {warning}")
    return list(names), seed


def ask_for_hands() -> int:
    while True:
        print(f"How many hands? (1 - {MAX_SEATS}, please): ", end="", file=sys.stderr, flush=True)
        answer = sys.stdin.buffer.readline() if sys.stdin else b""
        if not answer:
            note("")
            raise BadInput("the input ended before a number of hands; answer, or give --hands")
        try:
            return parse_number(decode_text(answer, "replace").strip(), "that", MAX_SEATS)
        except BadInput as error:
            note(f"Sorry, {error}.")


def run_here(
    settings: Settings, names: Sequence[str], db: str | None, key_file: Path | None
) -> None:
    signer = load_signer(key_file)
    bots = [Bot(name, HIGHEST, highest) for name in names]
    _store_and_print(play_game(settings, bots, signer, random.random), signer, db)


def deal_here(settings: Dealing, db: str | None, key_file: Path | None) -> None:
    signer = load_signer(key_file)
    _store_and_print(deal_out(settings, signer), signer, db)


def _store_and_print(log: GameLog, signer: Signer, db: str | None) -> None:
    # SQLAlchemy takes long to import, and neither bad input nor a question should wait for it.
    from highcard.services.storing import store_game

    if warning := asyncio.run(store_game(db, log, signer)):
        note(f"warning: {warning}")
    try:
        result(transcript(log.events()))
    finally:
        # Last, where a terminal still shows it, and even if the reader left early.
        note(f"game {log.state.id}")
