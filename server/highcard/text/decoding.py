"""Text from a file, however an editor or a shell saved it."""

from json import detect_encoding
from typing import Literal


def decode_text(data: bytes, errors: Literal["strict", "replace"] = "strict") -> str:
    """Read UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, which is dropped.

    Raise UnicodeDecodeError for anything else, unless `errors` says to replace it.
    Line ends are left as they are.
    """
    return data.decode(detect_encoding(data), errors)
