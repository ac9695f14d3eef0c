"""Loading the strategy that a user names."""

import inspect
import sys
from collections.abc import Callable
from functools import cache, wraps
from hashlib import sha256
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import ClassVar, Final

from highcard.engine.view import random
from highcard.errors import BadInput
from highcard.game.ruleset import Ruleset
from highcard.game.strategies import AnyStrategy, place_of
from highcard.rulesets.highcard.ruleset import HIGHCARD

# `python -m` puts the working folder first, where its helper.py would hide everyone's.
_WORKING: Final = [entry for entry in sys.path[:1] if entry == str(Path.cwd())]
_LIBRARIES: Final = sys.path[len(_WORKING) :]


class ImportScope:
    """A folder's own import path and modules, put in place whenever one of its strategies runs.

    So two files called helper.py never stand in for each other.
    """

    _active: ClassVar["ImportScope | None"] = None

    def __init__(self, folder: Path) -> None:
        # After the libraries, so that a user's files hide nothing that the program imports later.
        self._path = [*_LIBRARIES, str(folder), *_WORKING]
        self._modules: dict[str, ModuleType] = {}
        self._modules_at_entry = 0

    def enter(self) -> None:
        active = ImportScope._active
        if active is not self:
            if active:
                active._leave()
            ImportScope._active, sys.path = self, self._path
            sys.modules.update(self._modules)
            self._modules_at_entry = len(sys.modules)

    def _leave(self) -> None:
        # The strategy may have added to the path, as for a subfolder of its own.
        self._path = sys.path
        if len(sys.modules) > self._modules_at_entry:
            folders = {Path(entry).resolve() for entry in self._path if entry not in _LIBRARIES}
            added = dict(islice(sys.modules.items(), self._modules_at_entry, None))
            roots = {name for name, module in added.items() if _found_in(module) & folders}
            roots.update(self._modules)
            self._modules |= {name: added[name] for name in added if name.split(".")[0] in roots}
        for name in self._modules:
            sys.modules.pop(name, None)


_scope_of: Final = cache(ImportScope)


def load_strategy(
    spec: str, warn: Callable[[str], None], ruleset: Ruleset | None = HIGHCARD
) -> AnyStrategy:
    """Return a ruleset's strategy, or the user's `module:function` or `file.py:function`.

    None is a ruleset whose code is not at hand, which `random` can still play.
    """
    built_in = ruleset.strategies if ruleset else {"random": random}
    if spec in built_in:
        return built_in[spec]
    # The last colon, since a Windows path has one of its own.
    source, _, name = spec.rpartition(":")
    if not source or not name.isidentifier():
        raise BadInput(
            f"there is no strategy {spec!r}: name one of {', '.join(built_in)}, "
            "or your own as module:function or file.py:function"
        )
    path = Path(source).expanduser().resolve() if source.endswith(".py") else None
    scope = _scope_of(path.parent if path else Path.cwd())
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
        raise BadInput(f"{spec} is async; a strategy is a plain function that returns its choice")
    if path:
        _warn_of_hidden_files(module, path, warn)

    @wraps(strategy, updated=())
    def scoped(view: object) -> object:
        scope.enter()
        return strategy(view)

    return scoped


def first_line_of(strategy: AnyStrategy) -> str:
    """Name where a strategy starts, for a fault with no line of its own, such as a wrong answer."""
    code = getattr(inspect.unwrap(strategy), "__code__", None)
    return f" ({code.co_filename}, line {code.co_firstlineno})" if code else ""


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


def _warn_of_hidden_files(module: ModuleType, path: Path, warn: Callable[[str], None]) -> None:
    for value in list(vars(module).values()):
        imported = value if isinstance(value, ModuleType) else None
        if inspect.isfunction(value) or inspect.isclass(value):
            imported = sys.modules.get(value.__module__)
        if not imported or imported is module:
            continue
        own = path.with_name(f"{imported.__name__}.py")
        if own != path and own.is_file() and getattr(imported, "__file__", None) != str(own):
            warn(f"warning: {path.name} imports the library's {own.stem}, not {own}; rename that")


def _found_in(module: ModuleType) -> set[Path]:
    """Return the folders in which a module, or a package's own folder, lies."""
    fields = getattr(module, "__dict__", {})
    places = fields.get("__path__") or [fields.get("__file__")]
    return {Path(place).parent.resolve() for place in places if place}
