"""What strategies are called in logs and reports. Logs are shared, so they hold no whole path."""

import shlex
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePath
from typing import Final

from highcard.game.limits import MAX_STRATEGY_LENGTH
from highcard.game.names import MAX_NAME_LENGTH
from highcard.text.wording import one_line

COMMAND: Final = "cmd:"


def short_names(
    specs: Sequence[str], taken: Collection[str] = (), by_file: Collection[str] = ()
) -> list[str]:
    """Name each strategy by its function, or else by the file or folder that tells it apart.

    One that is given twice gets the same name twice. Those `by_file` were given with no function.
    """
    parts = {spec: _parts(spec)[spec in by_file :] for spec in specs}
    names: dict[str, str] = {}
    # All by the same kind of part if that can be done, as a class's files are by their authors.
    for depth in range(max(map(len, parts.values()), default=0)):
        alike = {spec: own[min(depth, len(own) - 1)] for spec, own in parts.items()}
        if len({*alike.values()} - {*taken}) == len(parts):
            return [alike[spec] for spec in specs]
    for spec, own in parts.items():
        others = {part for other in parts if other != spec for part in parts[other]}
        free = [part for part in own if part not in {*others, *taken}]
        free.append(_as_name(":".join(own[1::-1])))
        names[spec] = numbered(free[0], names.values())
    return [names[spec] for spec in specs]


def numbered(name: str, taken: Collection[str]) -> str:
    suffixes = (f"-{number}" if number > 1 else "" for number in count(1))
    tries = (name[: MAX_NAME_LENGTH - len(suffix)] + suffix for suffix in suffixes)
    return next(name for name in tries if name not in taken)


def labels(specs: Sequence[str]) -> list[str]:
    """Return each as it was given, with as few of its folders as keep it apart from the others."""
    paths = {spec: PurePath(_absolute(spec)).parts for spec in specs}

    def label(spec: str) -> str:
        if spec.startswith(COMMAND):
            return COMMAND + " ".join(PurePath(word).name for word in _words(spec))
        own, others = paths[spec], {*paths.values()} - {paths[spec]}
        depth = next(n for n in count(1) if all(own[-n:] != other[-n:] for other in others))
        return "/".join(own[-depth:])

    return [one_line(label(spec))[-MAX_STRATEGY_LENGTH:] for spec in specs]


def _absolute(spec: str) -> str:
    source, _, function = spec.rpartition(":")
    is_file = source.endswith(".py") and not spec.startswith(COMMAND)
    return f"{Path(source).expanduser().resolve()}:{function}" if is_file else spec


def _parts(spec: str) -> list[str]:
    """Return what a strategy could be called, the most telling first."""
    if spec.startswith(COMMAND):
        words = [PurePath(word) for word in _words(spec)]
        program = next((word for word in reversed(words) if word.suffix[1:].isalpha()), words[0])
        rest = [word.name for word in reversed(words) if word is not program]
        return list(map(_as_name, [program.stem, *reversed(program.parts[:-1]), *rest]))
    source, _, function = _absolute(spec).rpartition(":")
    path = PurePath(source).with_suffix("").parts[1:] if source.endswith(".py") else None
    return list(map(_as_name, filter(None, [function, *reversed(path or source.split("."))])))


def _words(spec: str) -> list[str]:
    with suppress(ValueError):
        return shlex.split(spec.removeprefix(COMMAND)) or ["cmd"]
    return spec.removeprefix(COMMAND).split()


def _as_name(part: str) -> str:
    letters = unicodedata.normalize("NFC", part)
    plain = "".join(char if char.isprintable() and char not in " *" else "_" for char in letters)
    return plain[:MAX_NAME_LENGTH] or "_"
