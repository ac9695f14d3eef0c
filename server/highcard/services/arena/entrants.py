"""From the user's words to named entrants. Their files are parsed here, and never run."""

import ast
import os
import re
import shlex
import shutil
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import Final, NamedTuple

from highcard.errors import BadInput
from highcard.game.names import checked_name
from highcard.game.ruleset import Ruleset
from highcard.rulesets.highcard.ruleset import HIGHCARD
from highcard.services.strategy_names import COMMAND, labels, numbered, short_names
from highcard.system.reading import read_limited
from highcard.tournaments.limits import MAX_ENTRANTS, MIN_ENTRANTS

_USUAL_NAME: Final = "strategy"
_MAX_SOURCE_BYTES: Final = 2**22
_NOT_ENTERED: Final = (".", "_", "test_")


class Program(NamedTuple):
    """What an entrant's process runs, and where: a command, or else a Python strategy."""

    folder: str
    command: list[str] | None = None
    strategy: str = ""


class Entrant(NamedTuple):
    name: str
    # As the user gave it, and as a log has it: without the folders that lead to it.
    spec: str
    label: str
    # A built-in strategy has none.
    program: Program | None = None


def read_entrants(
    words: Sequence[str], warn: Callable[[str], None], ruleset: Ruleset = HIGHCARD
) -> list[Entrant]:
    given: list[tuple[str | None, str]] = []
    by_file: set[str] = set()
    for word in words:
        named = None if os.path.exists(word) else re.fullmatch(r"([^=:/]*)=(.*)", word, re.DOTALL)  # noqa: PTH110
        name, text = (checked_name(named[1]), named[2]) if named else (None, word)
        specs = _specs(text, ruleset.strategies, warn)
        if name and len(specs) > 1:
            raise BadInput(f"{text} holds {len(specs)} strategies, so it cannot be named {name}")
        if name and any(name == other for other, _ in given):
            raise BadInput(f"two entrants are named {name}")
        given += [(name, spec) for spec in specs]
        by_file.update(spec for spec in specs if spec != text)
    if len(given) == 1 and ruleset is not HIGHCARD:
        given.append((None, ruleset.usual_strategy))
    if not MIN_ENTRANTS <= len(given) <= MAX_ENTRANTS:
        raise BadInput(
            f"an arena takes {MIN_ENTRANTS} to {MAX_ENTRANTS} entrants, not {len(given)}"
        )
    taken = {name for name, _ in given if name}
    unnamed = [spec for name, spec in given if not name]
    defaults = iter(short_names(unnamed, taken, by_file))
    entrants = []
    for (name, spec), label in zip(given, labels([spec for _, spec in given]), strict=True):
        name = name or numbered(next(defaults), taken)
        entrants.append(
            Entrant(name, spec, label, None if spec in ruleset.strategies else _program(spec))
        )
        taken.add(name)
    return entrants


def _program(spec: str) -> Program:
    if spec.startswith(COMMAND):
        return _command(spec)
    source, _, function = spec.rpartition(":")
    if not source.endswith(".py"):
        return Program(str(Path.cwd()), strategy=spec)
    file = Path(source).expanduser().resolve()
    return Program(str(file.parent), strategy=f"{file}:{function}")


def _command(spec: str) -> Program:
    """Its folder is that of the first file that it names, an installed program aside."""
    try:
        words = shlex.split(spec.removeprefix(COMMAND))
    except ValueError as error:
        raise BadInput(f"cannot read the command in {spec!r}: {error}") from None
    if not words:
        raise BadInput(f"a command must follow {COMMAND}")
    is_own = "/" in words[0] and not shutil.which(Path(words[0]).name)
    files = filter(os.path.isfile, words[1:] + words[:is_own])
    folder = next((Path(file).resolve().parent for file in files), Path.cwd())
    if folder != Path.cwd():
        for at, word in enumerate(words):
            if (at or "/" in word) and os.path.exists(word):  # noqa: PTH110 - pathlib's can raise
                words[at] = str(Path(word).absolute())
    return Program(str(folder), words)


def _specs(text: str, built_in: Collection[str], warn: Callable[[str], None]) -> list[str]:
    if text.startswith(COMMAND) or text in built_in:
        return [text]
    path = Path(os.path.expanduser(text))  # noqa: PTH111 - pathlib's can raise
    if text and os.path.isdir(path):  # noqa: PTH112
        if specs := list(_strategies_in(path, warn)):
            return specs
        raise BadInput(f"there is no strategy file in {text}")
    if text.endswith(".py"):
        return [f"{text}:{_function_in(path)}"]
    source, _, function = text.rpartition(":")
    if not (source and function.isidentifier()):
        raise BadInput(
            f"there is no strategy or folder {text!r}: name one of {', '.join(built_in)}, "
            "or give file.py:function, module:function or cmd:COMMAND"
        )
    return [text]


def _strategies_in(top: Path, warn: Callable[[str], None]) -> Iterator[str]:
    """Yield `file.py:function` for each strategy file in a folder and in those below it."""
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if _may_hold_entrants(Path(folder, name)))
        files = [Path(folder, name) for name in sorted(names) if name.endswith(".py")]
        trees = {file: _parsed(file) for file in files}
        for file, tree in trees.items():
            if file.name.startswith(_NOT_ENTERED):
                continue
            is_helper = any(
                file.stem in _imports(other)
                for path, other in trees.items()
                if other and path != file and not path.name.startswith(_NOT_ENTERED)
            )
            if tree is None or _defines(tree, _USUAL_NAME):
                yield f"{file}:{_USUAL_NAME}"
            elif is_helper or not _candidates(tree):
                why = "another file imports it" if is_helper else "no function in it takes a view"
                warn(f"{file} is not entered: {why}")
            else:
                yield f"{file}:{_function_in(file)}"


def _function_in(file: Path) -> str:
    """Where no one function stands out, give the usual name, and let the loading say so."""
    tree = _parsed(file)
    names = _candidates(tree) if tree and not _defines(tree, _USUAL_NAME) else []
    return names[0] if len(names) == 1 else _USUAL_NAME


def _may_hold_entrants(folder: Path) -> bool:
    marks = (folder / name for name in ("__init__.py", "pyvenv.cfg"))
    return not folder.name.startswith(_NOT_ENTERED) and not any(map(os.path.exists, marks))


def _parsed(file: Path) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(read_limited(file, _MAX_SOURCE_BYTES)) if file.is_file() else None
    except (BadInput, OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _defines(tree: ast.Module, name: str) -> bool:
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name == name:
            return True
        if isinstance(node, ast.Assign) and name in map(ast.unparse, node.targets):
            return True
    return False


def _candidates(tree: ast.Module) -> list[str]:
    """Return the public functions of one argument, less those that another of them uses."""
    functions = [
        node
        for node in tree.body
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        and not node.name.startswith("_")
        and len(node.args.posonlyargs + node.args.args) - len(node.args.defaults) == 1
    ]
    used = {
        node.id
        for function in functions
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and node.id != function.name
    }
    return [*{function.name: None for function in functions if function.name not in used}]


def _imports(tree: ast.Module) -> set[str]:
    modules: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.add(node.module)
    return modules
