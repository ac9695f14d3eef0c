import shutil
import stat

import pytest

from highcard.errors import BadInput
from highcard_clients.new_table import NewTable
from highcard_clients.sdk import Client, Refusal, names
from highcard_clients.sdk.address import Address


async def seated(client, name=None, **options):
    """Return the summary of a seat that is taken at a new table."""
    seat = await client.join(await client.create(), name, **options)
    return (await client.get(seat.id)).players[0]


def become_someone_else(home):
    shutil.move(home / "names.json", home / "their-names.json")


async def test_a_claimed_name_is_the_default_and_its_seats_are_verified(client, home):
    assert await client.claim("Zoe\u0308") == await client.claim("Zo\xeb") == "Zo\xeb"
    ours, guest = await seated(client), await seated(client, "Guest")
    assert (ours.name, ours.verified, guest.verified) == ("Zo\xeb", True, False)
    assert stat.S_IMODE((home / "names.json").stat().st_mode) == 0o600


async def test_a_second_claim_is_refused_and_the_first_is_kept(client):
    await client.claim("Ada")
    with pytest.raises(Refusal):
        await client.claim("Bea")
    assert (await seated(client)).name == "Ada"


async def test_a_stranger_is_refused_before_a_table_is_made_or_gets_a_number(client, home):
    await client.claim("Ada")
    become_someone_else(home)
    for take in (client.claim("Ada"), NewTable(seats=2).open(client, "Ada")):
        with pytest.raises(Refusal) as refusal:
            await take
        assert refusal.value.code == "name_taken"
    assert (await client.games()).games == [] and names.claimed_name(client.address) is None
    assert (await seated(client, "Ada", numbered=True)).name == "Ada-2"


async def test_the_line_takes_a_name_to_another_device(client, home):
    await client.claim("Ada")
    line = client.export_name()
    assert line.split()[:3] == ["highcard-name1", client.address.location, "Ada"]
    become_someone_else(home)
    from_a_browser = line.replace("127.0.0.1", "localhost")
    assert client.import_name(f' "{from_a_browser}"\r\n') == "Ada"
    assert (await seated(client)).verified


async def test_a_claim_that_the_server_does_not_know_is_dropped_but_its_key_is_not(client, home):
    client.import_name(f"highcard-name1 {client.address.location} Ada {'7' * 64}")
    guest = await NewTable(["lowest"]).open(client, "Ada")
    assert not (await client.get(guest.id)).players[0].verified
    assert names.claimed_name(client.address) is None
    await client.claim("Ada")
    assert client.export_name().endswith("7" * 64)


async def test_a_key_signs_for_one_server_only(client, relay):
    await client.claim("Ada")
    async with Client(relay.url) as elsewhere:
        with pytest.raises(Refusal, match="Ada"):
            await seated(elsewhere, "Ada")
    assert not relay.sent("join")[0]["entropy"].startswith("seat1:")


@pytest.mark.parametrize(
    "line", ["", f"highcard-name1 a.example Ada {'ab' * 31}", f"highcard-name2 a Ada {'ab' * 32}"]
)
def test_a_damaged_line_is_refused_and_never_quoted(line):
    with pytest.raises(BadInput) as refusal:
        names.import_line(line)
    assert "abab" not in str(refusal.value)


def test_an_import_does_not_overwrite_the_key_of_another_name_unasked():
    first, second = (f"highcard-name1 cards.example {n} {n.lower() * 64}" for n in "AB")
    names.import_line(first)
    with pytest.raises(BadInput, match="export that name first"):
        names.import_line(second)
    assert names.export_line(Address.parse("https://cards.example")) == first
    assert names.import_line(second, replace=True) == ("cards.example", "B")
