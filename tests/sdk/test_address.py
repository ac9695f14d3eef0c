import pytest

from highcard.errors import BadInput
from highcard_clients.sdk.address import Address, locate

GAME = "fn7vdmedmjivpbmn"


@pytest.mark.parametrize(
    ("typed", "socket"),
    [
        ("cards.example", "ws://cards.example:8765/v1"),
        ("cards.example:9000", "ws://cards.example:9000/v1"),
        (" HTTP://Cards.Example/ ", "ws://cards.example/v1"),
        ("https://cards.example", "wss://cards.example/v1"),
        ("wss://cards.example:8443/v1", "wss://cards.example:8443/v1"),
        ("https://cards.example/club/", "wss://cards.example/club/v1"),
        ("[::1]:9000", "ws://[::1]:9000/v1"),
        (f"https://cards.example/club/games/{GAME}#top", "wss://cards.example/club/v1"),
    ],
)
def test_an_address_is_read_however_it_is_written(typed, socket):
    assert Address.parse(typed).websocket_url == socket


@pytest.mark.parametrize(
    "typed", ["ftp://a.example", "http://", "a.example:x", "a.example:99999", "a b", "[::1", "a..b"]
)
def test_what_is_not_an_address_is_refused(typed):
    with pytest.raises(BadInput, match="is not a server's address"):
        Address.parse(typed)


def test_a_password_in_an_address_is_refused_and_not_repeated():
    with pytest.raises(BadInput) as refusal:
        Address.parse("https://ada:hunter2@cards.example")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("link", ["http://cards.example:9000", "cards.example:9000"])
def test_a_link_names_its_own_server_game_and_turn(link):
    address, game = locate(f"{link}/games/{GAME}?turn=7", "elsewhere.example")
    assert (str(address), game, address.turn) == ("http://cards.example:9000", GAME, 7)


def test_a_link_to_no_game_says_what_one_looks_like():
    with pytest.raises(BadInput, match="/games/ID"):
        locate("https://cards.example/")


@pytest.mark.parametrize("sentence", ["{}.", "({})", "{})", "<{}>", '"{}",', "[here]({})", " {}\n"])
@pytest.mark.parametrize("page", ["games", "tournaments"])
@pytest.mark.parametrize("server", ["http://cards.example:9000", "cards.example:9000"])
def test_a_link_is_taken_out_of_the_sentence_that_it_was_pasted_from(sentence, page, server):
    address, found = locate(sentence.format(f"{server}/{page}/{GAME}?turn=7"))
    assert (str(address), found, address.turn) == ("http://cards.example:9000", GAME, 7)
    assert address.is_tournament == (page == "tournaments")


@pytest.mark.parametrize(
    "path", ["games/{}/review.json", "games/{}/proof.tlog-proof", "api/games/{}"]
)
def test_a_link_to_one_of_a_games_files_names_the_game(path):
    address, found = locate(f"https://cards.example/{path.format(GAME)}")
    assert (str(address), found) == ("https://cards.example", GAME)
