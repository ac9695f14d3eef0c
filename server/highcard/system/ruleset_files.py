"""Loading rulesets from the files that a user names, and from installed packages."""

import sys
from collections.abc import Iterable, Iterator
from functools import cache, partial
from hashlib import sha256
from importlib.metadata import entry_points
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Final

from highcard.engine.cards import Mistake
from highcard.errors import BadInput
from highcard.game.ruleset import Ruleset
from highcard.rulesets.catalog import BUILT_IN, Catalog, declared_in

_ENTRY_POINTS: Final = "highcard.rulesets"


def is_ruleset_file(spec: str) -> bool:
    return spec.lower().endswith(".py")


def load_catalog(files: Iterable[str | Path] = ()) -> Catalog:
    """Return the built-in rulesets, the installed ones and those of these files."""
    paths = tuple(dict.fromkeys(Path(file).resolve() for file in files))
    catalog = Catalog(partial(_installed_and, paths))
    if paths:
        # A mistake in a file is to be reported now, and not when it is first played.
        list(catalog)
    return catalog


def load_ruleset(spec: str) -> Ruleset:
    """Return the ruleset with this name, or the one in this file."""
    if not is_ruleset_file(spec):
        return load_catalog().named(spec)
    return load_catalog([spec]).named(_from_file(Path(spec).resolve())[-1].name)


def _installed_and(paths: tuple[Path, ...]) -> Iterator[Ruleset]:
    for entry in entry_points(group=_ENTRY_POINTS):
        try:
            loaded = entry.load()
        except Exception as error:
            raise BadInput(f"the installed ruleset {entry.name} fails: {error!r}") from error
        module = sys.modules[entry.module]
        found = [loaded] if isinstance(loaded, Ruleset) else declared_in(module)
        yield from _marked(found, Path(module.__file__ or "").read_bytes())
    for path in paths:
        yield from _from_file(path)


def _from_file(path: Path) -> list[Ruleset]:
    try:
        return _run(path, path.read_bytes())
    except OSError as error:
        raise BadInput(f"cannot read the ruleset {path}: {error.strerror}") from None


@cache
def _run(path: Path, source: bytes) -> list[Ruleset]:
    """Run the very bytes that are hashed, and never a compiled copy that may be older."""
    module = ModuleType(f"ruleset_{sha256(source).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except SyntaxError as error:
        raise BadInput(f"{path}, line {error.lineno or 1}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        lines = [one.lineno for one in extract_tb(error.__traceback__) if one.filename == str(path)]
        cause = error if isinstance(error, Mistake) else repr(error)
        raise BadInput(f"{path}, line {lines[-1] if lines else 1}: {cause}") from error
    if found := _marked(declared_in(module), source):
        return found
    raise BadInput(f"{path} declares no @ruleset; `highcard ruleset new NAME` writes one that does")


def _marked(rulesets: list[Ruleset], source: bytes) -> list[Ruleset]:
    # A built-in one that the file has only imported stays what it is.
    own = [one for one in rulesets if not BUILT_IN.has(one)]
    for ruleset in own:
        ruleset.sha256 = sha256(source).hexdigest()
    return own
