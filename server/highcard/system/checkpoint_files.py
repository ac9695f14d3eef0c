"""The newest checkpoint of a ledger, kept in a file that running programs share."""

from pathlib import Path

from filelock import FileLock

from highcard.errors import BadInput
from highcard.ledger.checkpoints import MAX_CHECKPOINT_BYTES, Checkpoint
from highcard.system.files import replace_file
from highcard.system.home import data_folder
from highcard.system.reading import read_limited
from highcard.text.decoding import decode_text


def read_checkpoint(path: Path) -> Checkpoint:
    """Raise BadInput, naming the file, if it holds no checkpoint."""
    data = read_limited(path, MAX_CHECKPOINT_BYTES)
    try:
        return Checkpoint.parse(decode_text(data))
    except (BadInput, UnicodeDecodeError) as error:
        raise BadInput(f"cannot read {path}: {error}") from None


def keep_newest(path: Path, checkpoint: Checkpoint) -> None:
    """Write a file in the data folder, unless another program has just written a later one."""
    data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(".lock")):
        if _is_outdated(path, checkpoint):
            replace_file(path, checkpoint.text.encode())


def _is_outdated(path: Path, new: Checkpoint) -> bool:
    try:
        kept = read_checkpoint(path)
    except BadInput:
        return True
    return kept != new and (kept.head.origin != new.head.origin or kept.head.size <= new.head.size)
