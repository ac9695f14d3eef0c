import ctypes
import platform
from collections import Counter
from itertools import islice, permutations
from math import sqrt

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from highcard.cards import shuffles
from highcard.cards.shuffles import MAX_SEED, glibc_rand, mix, msvc_rand, seeded_shuffle


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="the C library here is not glibc")
@given(st.integers(1, 2**31 - 1) | st.integers(2**31, MAX_SEED))
@example(0)
@example(1)
@example(2**31 - 1)
@example(2**31)
@example(2**31 + 1)
@example(MAX_SEED)
def test_the_gcc_generator_is_the_c_librarys_own(seed):
    libc = ctypes.CDLL("libc.so.6")
    libc.srand(ctypes.c_uint(seed))
    assert list(islice(glibc_rand(seed), 400)) == [libc.rand() for _ in range(400)]


def test_the_msvc_generator_gives_microsofts_well_known_first_numbers():
    assert list(islice(msvc_rand(1), 5)) == [41, 18467, 6334, 26500, 19169]


def shuffled(method, size, times):
    """Seeds are scattered: the old generators give neighbouring seeds related numbers."""
    for trial in range(times):
        items = list(range(size))
        seeded_shuffle(items, method, int.from_bytes(mix(str(trial))[:4]))
        yield items


def deviations(counts, cells, freedom):
    """How many standard deviations the chi-squared statistic lies from what chance gives."""
    expected = counts.total() / len(cells)
    statistic = sum((counts[cell] - expected) ** 2 / expected for cell in cells)
    return (statistic - freedom) / sqrt(2 * freedom)


def unevenness_of_places(method):
    places = Counter(place for cards in shuffled(method, 52, 4000) for place in enumerate(cards))
    return deviations(places, [(i, j) for i in range(52) for j in range(52)], 51 * 52)


def unevenness_of_orders(method):
    orders = Counter(map(tuple, shuffled(method, 4, 6000)))
    return deviations(orders, list(permutations(range(4))), 23)


@pytest.mark.parametrize("unevenness", [unevenness_of_places, unevenness_of_orders])
def test_chi_squared_passes_the_fair_shuffle_and_catches_msvc(unevenness):
    assert abs(unevenness("fair")) < 3
    assert unevenness("msvc") > 10


def test_the_fair_shuffle_rejects_words_that_would_favour_low_positions(monkeypatch):
    def order(*words):
        monkeypatch.setattr(shuffles, "fair_words", lambda _: iter(words))
        items = [0, 1, 2]
        shuffles.fair_shuffle(items, b"")
        return items

    # 2**32 leaves 1 over when divided by 3, so only the very last word is rejected.
    assert order(2**32 - 1, 1, 1) == order(1, 1) == [0, 2, 1]
    assert order(2**32 - 2, 1) == [0, 1, 2]


@pytest.mark.parametrize("method", ["gcc", "msvc", "fair"])
@given(size=st.integers(0, 312), seed=st.integers(1, MAX_SEED))
def test_a_seeded_shuffle_loses_nothing_and_repeats(method, size, seed):
    first, second = list(range(size)), list(range(size))
    seeded_shuffle(first, method, seed)
    seeded_shuffle(second, method, seed)
    assert first == second
    assert sorted(first) == list(range(size))
