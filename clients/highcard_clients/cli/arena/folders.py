"""Which functions a folder of strategy files stands for. The files are parsed, and never run."""

import ast
import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from highcard.errors import BadInput
from highcard.system.reading import read_limited
from highcard_clients.cli.output import note

USUAL_NAME: Final = "strategy"
_MAX_SOURCE_BYTES: Final = 2**22
_NOT_ENTERED: Final = (".", "_", "test_")


def strategies_in(top: Path) -> Iterator[str]:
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
            if tree is None or _defines(tree, USUAL_NAME):
                yield f"{file}:{USUAL_NAME}"
            elif is_helper or not _candidates(tree):
                why = "another file imports it" if is_helper else "no function in it takes a view"
                note(f"{file} is not entered: {why}")
            else:
                yield f"{file}:{function_in(file)}"


def function_in(file: Path) -> str:
    """Where no one function stands out, give the usual name, and let the loading say so."""
    tree = _parsed(file)
    names = _candidates(tree) if tree and not _defines(tree, USUAL_NAME) else []
    return names[0] if len(names) == 1 else USUAL_NAME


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
