import sys
import unicodedata

import pytest
from confusable_homoglyphs.confusables import confusables_data

from highcard.errors import Refusal
from highcard.game.folding import folded, folded_query
from highcard.game.lookalike import look_alike
from highcard.game.names import checked_name, recorded_name
from highcard.text.wording import is_inert

ASSIGNED = [
    char
    for char in map(chr, range(sys.maxunicode + 1))
    if unicodedata.category(char) not in ("Cn", "Co")
]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ada", "Ada\u3164"),
        ("Ada", "Ada\u17b4"),
        ("Ada", "A\uffa0da\U000e0041"),
        ("Carol", "\u03f9arol"),
        ("carol", "\u03f9arol"),
        ("Ian", "lan"),
        ("Lan", "lan"),
        ("bill", "BiII"),
        ("\u0130pek", "ipek"),
        ("Zo\u00eb", "ZOE\u0308"),
    ],
)
def test_a_name_cannot_pass_for_another(one, other):
    assert look_alike(one, other) and look_alike(other, one)


@pytest.mark.parametrize(("one", "other"), [("Lan", "Ian"), ("Lda", "Ida"), ("ian", "lan")])
def test_a_capital_l_is_not_a_capital_i(one, other):
    assert not look_alike(one, other)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("ipek", "\u0130pek"),
        ("IPEK", "\u0130pek"),
        ("\u0131\u015f\u0131k", "I\u015f\u0131k"),
        ("zoe\u0308", "Zo\u00eb"),
        ("STRASSE", "Stra\u00dfe"),
        ("\U0001e922", "\U0001e900"),
    ],
)
def test_a_search_finds_a_name_in_any_case(typed, name):
    assert folded_query(typed) == folded(name)


def test_a_letter_newer_than_unicode_14_is_folded_alike_on_every_python():
    assert folded("\ua7cbAB") == "\ua7cbab"


def test_the_fixed_lists_are_what_the_first_release_took_from_unicode():
    overrides = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
    for char in ASSIGNED[:70_000]:
        active = char in overrides or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
        assert is_inert(char) != active
        if active or char.isspace() or char in "\u180e\u200b\u2060\ufeff":
            with pytest.raises(Refusal):
                recorded_name(f"a{char}b")
        else:
            assert recorded_name(f"a{char}b")


def test_normal_form_and_visibility_are_asked_only_of_a_new_name():
    assert recorded_name("e\u0301") == "e\u0301" != checked_name("e\u0301")
    assert recorded_name("\u0301") == "\u0301"
    with pytest.raises(Refusal, match="no visible character"):
        checked_name("\u0301")


def test_every_pair_of_unicode_s_confusables_looks_alike():
    pairs = {
        frozenset(text.strip("\u200e") for text in (glyph, other["c"]))
        for glyph, others in confusables_data.items()
        for other in others
    }
    assert len(pairs) > 6000
    assert not [ascii(pair) for pair in pairs if not look_alike(*(f"a{one}z" for one in pair))]
