"""The three shuffles. Each reorders a list, held bottom first, the same way on every platform."""

import struct
from collections import deque
from collections.abc import Iterator
from hashlib import sha256
from itertools import count, islice
from typing import Final, Literal, TypeVar

ShuffleName = Literal["gcc", "msvc", "fair"]
MAX_SEED: Final = 2**32 - 1

_Item = TypeVar("_Item")
_WORD: Final = 2**32
_EIGHT_WORDS: Final = struct.Struct(">8I")


def glibc_rand(seed: int) -> Iterator[int]:
    """Yield what glibc's ``rand()`` returns after ``srand(seed)``."""
    # glibc keeps the seed in a signed word, and turns 0 into 1.
    word = (seed or 1) - (_WORD if seed >= 2**31 else 0)
    words = [word]
    for _ in range(30):
        word = word * 16807 % (2**31 - 1)
        words.append(word)
    return islice(_additive_feedback(deque(words[3:] + words[:3], maxlen=31)), 310, None)


def _additive_feedback(words: deque[int]) -> Iterator[int]:
    while True:
        word = (words[0] + words[-3]) % _WORD
        words.append(word)
        yield word >> 1


def msvc_rand(seed: int) -> Iterator[int]:
    """Yield what Microsoft's ``rand()`` returns after ``srand(seed)``."""
    while True:
        seed = (seed * 214013 + 2531011) % _WORD
        yield (seed >> 16) & 0x7FFF


def fair_words(key: bytes) -> Iterator[int]:
    """Yield 32-bit words from SHA-256 of the key and a counter."""
    for block in count():
        yield from _EIGHT_WORDS.unpack(sha256(key + block.to_bytes(4)).digest())


def mix(*parts: str) -> bytes:
    """Hash strings into a 256-bit key. Lengths come first, so no part can pose as two."""
    pieces = [len(part).to_bytes(4) + part for part in map(str.encode, parts)]
    return sha256(b"".join(pieces)).digest()


def gcc_shuffle(items: list[_Item], seed: int) -> None:
    for i, word in zip(range(1, len(items)), glibc_rand(seed), strict=False):
        j = word % (i + 1)
        items[i], items[j] = items[j], items[i]


def msvc_shuffle(items: list[_Item], seed: int) -> None:
    for i, word in zip(range(len(items)), msvc_rand(seed), strict=False):
        j = word % len(items)
        items[i], items[j] = items[j], items[i]


def fair_shuffle(items: list[_Item], key: bytes) -> None:
    words = fair_words(key)
    for size in range(len(items), 1, -1):
        # Words past the last whole multiple of `size` would favour the low positions.
        limit = _WORD - _WORD % size
        word = next(words)
        while word >= limit:
            word = next(words)
        i, j = size - 1, word % size
        items[i], items[j] = items[j], items[i]


def seeded_shuffle(items: list[_Item], method: ShuffleName, seed: int) -> None:
    if method == "gcc":
        gcc_shuffle(items, seed)
    elif method == "msvc":
        msvc_shuffle(items, seed)
    elif method == "fair":
        fair_shuffle(items, mix("highcard seed v1", str(seed)))
    else:
        raise ValueError(f"the shuffle is gcc, msvc or fair, not {method!r}")
