"""Keeping apart the imports of strategies from different folders, within one process.

Each folder has its own import path and its own modules, which are put in place whenever one of
its strategies runs. So two files called helper.py never stand in for each other.
"""

import sys
from functools import cache
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import ClassVar, Final

# `python -m` puts the working folder first, where its helper.py would hide everyone's.
_WORKING: Final = [entry for entry in sys.path[:1] if entry == str(Path.cwd())]
_LIBRARIES: Final = sys.path[len(_WORKING) :]


class ImportScope:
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


@cache
def scope_of(folder: Path) -> ImportScope:
    return ImportScope(folder)


def _found_in(module: ModuleType) -> set[Path]:
    """Return the folders in which a module, or a package's own folder, lies."""
    fields = getattr(module, "__dict__", {})
    places = fields.get("__path__") or [fields.get("__file__")]
    return {Path(place).parent.resolve() for place in places if place}
