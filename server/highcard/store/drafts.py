"""New files that appear only once they are complete and on disk."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final

from filelock import FileLock

from highcard.errors import BadInput
from highcard.system.files import sync

_PREFIX: Final = ".highcard-backup-"


@contextmanager
def new_file(path: Path, what: str) -> Iterator[Path]:
    """Give an empty draft that only its owner can read, and put it in place afterwards."""
    _refuse_existing(path, what)
    if not path.parent.is_dir():
        raise BadInput(f"there is no folder {path.parent}")
    _clear_abandoned(path.parent)
    with (
        tempfile.TemporaryDirectory(dir=path.parent, prefix=_PREFIX) as folder,
        FileLock(Path(folder, "lock")),
    ):
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        yield draft
        sync(draft)
        _refuse_existing(path, what)
        draft.replace(path)
    sync(path.parent)


def _refuse_existing(path: Path, what: str) -> None:
    if path.exists():
        raise BadInput(f"{path} exists, and {what} never overwrites anything")


def _clear_abandoned(parent: Path) -> None:
    """A draft may hold secrets. One whose lock is free belongs to a program that was killed."""
    for folder in parent.glob(f"{_PREFIX}*"):
        if folder.is_dir() and not folder.is_symlink():
            with suppress(OSError):
                with FileLock(folder / "lock", blocking=False):
                    pass
                shutil.rmtree(folder)
