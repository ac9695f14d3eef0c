"""Finding the strategy that a user names."""

import inspect
import sys
from functools import wraps
from hashlib import sha256
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from highcard.errors import BadInput
from highcard.rulesets.highcard.seat_view import SeatView, Strategy
from highcard.rulesets.highcard.strategies import STRATEGIES, place_of
from highcard_clients.cli.output import note
from highcard_clients.cli.simulation.import_scopes import ImportScope, scope_of


def load_strategy(spec: str) -> Strategy:
    """Return a built-in strategy, or the user's `module:function` or `file.py:function`."""
    if spec in STRATEGIES:
        return STRATEGIES[spec]
    source, name = source_and_function(spec)
    path = Path(source).expanduser().resolve() if source.endswith(".py") else None
    scope = scope_of(path.parent if path else Path.cwd())
    scope.enter()
    # A cached copy is taken for its file if their sizes agree, and their times to the second.
    cached, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        module = _run_file(path, source) if path else _import(source)
    except BadInput:
        raise
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}{place_of(error)}"
        raise BadInput(f"loading {source} raised {cause}") from error
    finally:
        sys.dont_write_bytecode = cached
    strategy = getattr(module, name, None)
    if not callable(strategy):
        raise BadInput(f"{source} has no function {name!r}")
    if inspect.iscoroutinefunction(strategy):
        raise BadInput(f"{spec} is async; a strategy is a plain function that returns a slot")
    if path:
        _warn_of_hidden_files(module, path)
    return _within(scope, strategy)


def source_and_function(spec: str) -> tuple[str, str]:
    # The last colon, since a Windows path has one of its own.
    source, _, name = spec.rpartition(":")
    if not source or not name.isidentifier():
        raise BadInput(
            f"there is no strategy {spec!r}: name one of {', '.join(STRATEGIES)}, "
            "or your own as module:function or file.py:function"
        )
    return source, name


def _within(scope: ImportScope, strategy: Strategy) -> Strategy:
    @wraps(strategy, updated=())
    def scoped(view: SeatView) -> int:
        scope.enter()
        return strategy(view)

    return scoped


def _import(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise BadInput(f"there is no module {name!r} in this folder or installed") from None


def _run_file(path: Path, given: str) -> ModuleType:
    # Named by its path, so that a file called random.py replaces no other module.
    name = f"highcard_strategy_{sha256(bytes(path)).hexdigest()[:16]}"
    if name in sys.modules:
        return sys.modules[name]
    found = spec_from_file_location(name, path)
    if not (path.is_file() and found and found.loader):
        raise BadInput(f"there is no file {given}")
    module = sys.modules[name] = module_from_spec(found)
    try:
        found.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _warn_of_hidden_files(module: ModuleType, path: Path) -> None:
    for value in list(vars(module).values()):
        imported = value if isinstance(value, ModuleType) else None
        if inspect.isfunction(value) or inspect.isclass(value):
            imported = sys.modules.get(value.__module__)
        if not imported or imported is module:
            continue
        own = path.with_name(f"{imported.__name__}.py")
        if own != path and own.is_file() and getattr(imported, "__file__", None) != str(own):
            note(f"warning: {path.name} imports the library's {own.stem}, not {own}; rename that")
