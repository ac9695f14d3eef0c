"""Small files in the data folder that only the user can read, shared by running programs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock

from highcard.errors import HighcardError
from highcard.system.files import replace_file, sync
from highcard.system.home import data_folder
from highcard.text.decoding import decode_text

T = TypeVar("T")


def private_path(*parts: str) -> Path:
    """Return a path in the data folder, whose folders now exist."""
    path = data_folder().joinpath(*parts)
    for folder in (data_folder(), path.parent):
        if not folder.is_dir():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            sync(folder.parent)
    return path


def read(name: str, shape: type[T]) -> T:
    path = data_folder() / name
    try:
        return msgspec.json.decode(decode_text(path.read_bytes()), type=shape)
    except FileNotFoundError:
        return shape()
    except ValueError as error:
        raise HighcardError(f"{path} is damaged ({error}); repair it or move it away") from None


@contextmanager
def editing(name: str, shape: type[T]) -> Iterator[T]:
    """Lend out a file's contents, one program at a time, and save them whole or not at all."""
    path = private_path(name)
    with FileLock(private_path("locks", name), mode=0o600):
        contents = read(name, shape)
        before = msgspec.json.encode(contents)
        yield contents
        if (after := msgspec.json.encode(contents)) != before:
            replace_file(path, msgspec.json.format(after) + b"\n")
