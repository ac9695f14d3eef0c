import pytest

from highcard.errors import BadInput, UnknownGame
from highcard.streams.finding import find_record, pasted

GAME = "abcdefghijklmnop"
LINK = f"https://cards.example/games/{GAME}"


async def search(prefix, limit):
    ids = [GAME, "abzzzzzzzzzzzzzz"]
    return [game for game in ids if game.startswith(prefix or "")][:limit]


@pytest.mark.parametrize(
    "wrapping",
    ["{}.", "{})", "<{}>", "({}).", '"{}",', "\u201c{}\u201d", "[{}]", "[see]({})!", " {}\n"],
)
async def test_a_link_is_taken_out_of_its_sentence(wrapping):
    assert pasted(wrapping.format(LINK)) == LINK
    assert await find_record(wrapping.format(LINK), search, "here") == GAME


@pytest.mark.parametrize("address", ["http://[::1]", "[::1]:8765", f"[::1]:1/games/{GAME}"])
def test_the_brackets_of_an_address_stay(address):
    assert pasted(address) == address


@pytest.mark.parametrize("text", [GAME.upper(), "abc", "last", f"{LINK}?turn=3", f"{GAME}."])
async def test_a_game_is_found_by_any_of_its_names(text):
    assert await find_record(text, search, "here") == GAME


async def test_a_prefix_must_start_one_id():
    with pytest.raises(BadInput, match="more than one"):
        await find_record("ab", search, "here")
    for text in ("zz", "", "%"):
        with pytest.raises(UnknownGame):
            await find_record(text, search, "here")
