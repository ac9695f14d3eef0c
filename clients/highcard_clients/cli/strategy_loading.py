"""Finding the strategy that a user names."""

import inspect
import sys
from hashlib import sha256
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import cast

from highcard.bots.strategies import STRATEGIES
from highcard.errors import BadInput
from highcard.rules.seat_view import Strategy


def load_strategy(spec: str) -> Strategy:
    """Return a built-in strategy, or the user's `module:function` or `file.py:function`."""
    if spec in STRATEGIES:
        return STRATEGIES[spec]
    # The last colon, since a Windows path has one of its own.
    source, _, name = spec.rpartition(":")
    if not source or not name.isidentifier():
        raise BadInput(
            f"there is no strategy {spec!r}: name one of {', '.join(STRATEGIES)}, "
            "or your own as module:function or file.py:function"
        )
    try:
        module = _run_file(Path(source)) if source.endswith(".py") else _import(source)
    except BadInput:
        raise
    except (Exception, SystemExit) as error:
        raise BadInput(f"loading {source} raised {type(error).__name__}: {error}") from error
    strategy = getattr(module, name, None)
    if not callable(strategy):
        raise BadInput(f"{source} has no function {name!r}")
    if inspect.iscoroutinefunction(strategy):
        raise BadInput(f"{spec} is async; a strategy is a plain function that returns a slot")
    return cast(Strategy, strategy)


def _import(name: str) -> ModuleType:
    _search(Path.cwd())
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise BadInput(f"there is no module {name!r} in this folder or installed") from None


def _run_file(given: Path) -> ModuleType:
    path = given.expanduser().resolve()
    # Named by its path, so that a file called random.py replaces no other module.
    name = f"highcard_strategy_{sha256(bytes(path)).hexdigest()[:16]}"
    if name in sys.modules:
        return sys.modules[name]
    found = spec_from_file_location(name, path)
    if not (path.is_file() and found and found.loader):
        raise BadInput(f"there is no file {given}")
    _search(path.parent)
    module = sys.modules[name] = module_from_spec(found)
    try:
        found.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _search(folder: Path) -> None:
    # Last, so that a user's files hide nothing that the program imports later.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
