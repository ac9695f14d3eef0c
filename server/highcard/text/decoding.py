"""Text from a file or a pipe, however an editor or a shell saved it."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain
from json import detect_encoding
from typing import Literal


def decode_text(data: bytes, errors: Literal["strict", "replace", "ignore"] = "strict") -> str:
    """Read UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, which is dropped.

    Anything else is dealt with as `errors` says. Line ends are left as they are.
    """
    return data.decode(detect_encoding(data), errors)


def as_utf_8(stream: Iterable[bytes]) -> Iterator[bytes]:
    """The same for a file that is too long to hold. UTF-8 is passed on unchecked."""
    chunks = iter(stream)
    encoding = detect_encoding(first := next(chunks, b""))
    chunks = chain([first], chunks)
    is_utf_8 = encoding.startswith("utf-8")
    return chunks if is_utf_8 else map(str.encode, codecs.iterdecode(chunks, encoding))
