"""From the command line's words to named entrants."""

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from highcard.errors import BadInput
from highcard.game.names import checked_name
from highcard.rulesets.highcard.strategies import STRATEGIES
from highcard.tournaments.limits import MAX_ENTRANTS, MIN_ENTRANTS
from highcard_clients.cli.arena.folders import function_in, strategies_in
from highcard_clients.cli.arena.rules import Entrant
from highcard_clients.cli.simulation.names import COMMAND, labels, numbered, short_names


def read_entrants(words: Sequence[str]) -> list[Entrant]:
    given: list[tuple[str | None, str]] = []
    by_file: set[str] = set()
    for word in words:
        named = None if os.path.exists(word) else re.fullmatch(r"([^=:/]*)=(.*)", word, re.DOTALL)  # noqa: PTH110
        name, text = (checked_name(named[1]), named[2]) if named else (None, word)
        specs = _specs(text)
        if name and len(specs) > 1:
            raise BadInput(f"{text} holds {len(specs)} strategies, so it cannot be named {name}")
        if name and any(name == other for other, _ in given):
            raise BadInput(f"two entrants are named {name}")
        given += [(name, spec) for spec in specs]
        by_file.update(spec for spec in specs if spec != text)
    if not MIN_ENTRANTS <= len(given) <= MAX_ENTRANTS:
        raise BadInput(
            f"an arena takes {MIN_ENTRANTS} to {MAX_ENTRANTS} entrants, not {len(given)}"
        )
    taken = {name for name, _ in given if name}
    unnamed = [spec for name, spec in given if not name]
    defaults = iter(short_names(unnamed, taken, by_file))
    entrants = []
    for (name, spec), label in zip(given, labels([spec for _, spec in given]), strict=True):
        entrants.append(Entrant(name or numbered(next(defaults), taken), spec, label))
        taken.add(entrants[-1].name)
    return entrants


def command_of(spec: str) -> list[str]:
    try:
        words = shlex.split(spec.removeprefix(COMMAND))
    except ValueError as error:
        raise BadInput(f"cannot read the command in {spec!r}: {error}") from None
    if not words:
        raise BadInput(f"a command must follow {COMMAND}")
    return words


def _specs(text: str) -> list[str]:
    if text.startswith(COMMAND):
        command_of(text)
        return [text]
    if text in STRATEGIES:
        return [text]
    path = Path(os.path.expanduser(text))  # noqa: PTH111 - pathlib's can raise
    if text and os.path.isdir(path):  # noqa: PTH112
        if specs := list(strategies_in(path)):
            return specs
        raise BadInput(f"there is no strategy file in {text}")
    if text.endswith(".py"):
        return [f"{text}:{function_in(path)}"]
    source, _, function = text.rpartition(":")
    if not (source and function.isidentifier()):
        raise BadInput(
            f"there is no strategy or folder {text!r}: name one of {', '.join(STRATEGIES)}, "
            "or give file.py:function, module:function or cmd:COMMAND"
        )
    return [text]
