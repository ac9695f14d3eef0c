import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from highcard.game.seat_proofs import (
    is_signed_claim,
    key_of_proof,
    proven_key,
    public_key_of,
    seat_proof,
    sign_claim,
)
from highcard.streams.signing import verifies
from tests.support.forging import GAME, Table, audited

KEY = Ed25519PrivateKey.from_private_bytes(bytes([9] * 32))
PUBLIC = public_key_of(KEY)
COMMITMENT = Table().game.created.commitment
PROOF = seat_proof(KEY, GAME, COMMITMENT, "Ada")


def test_a_claim_is_signed_over_its_name():
    signature = sign_claim(KEY, "Zoë")
    assert verifies(PUBLIC, signature, "highcard claim v1\nZoë".encode())
    assert is_signed_claim("Zoë", PUBLIC, signature)
    assert not is_signed_claim("Zoe", PUBLIC, signature)
    assert not is_signed_claim("Zoë", PUBLIC.upper(), signature)


def test_a_seat_proof_names_its_key():
    game = Table().start(PROOF).game
    assert [proven_key(game.created, joined) for joined in game.entrants] == [PUBLIC, None]
    statement = f"highcard seat v1\n{GAME}\n{COMMITMENT}\nAda".encode()
    assert verifies(*PROOF.split(":")[1:], statement)


@pytest.mark.parametrize(
    "other",
    [
        (PROOF, "b" * 16, COMMITMENT, "Ada"),
        (PROOF, GAME, "0" * 64, "Ada"),
        (PROOF, GAME, COMMITMENT, "ada"),
        (
            PROOF.replace(PUBLIC, public_key_of(Ed25519PrivateKey.generate())),
            GAME,
            COMMITMENT,
            "Ada",
        ),
        (f"{PROOF}\n", GAME, COMMITMENT, "Ada"),
        ("seat1:", GAME, COMMITMENT, "Ada"),
        (None, GAME, COMMITMENT, "Ada"),
    ],
    ids=["game", "commitment", "name", "key", "trailing", "empty", "none"],
)
def test_a_proof_counts_for_nothing_else(other):
    assert key_of_proof(*other) is None


def test_a_key_under_which_anyone_can_sign_proves_nothing():
    neutral = "01" + "00" * 31
    signature = neutral + "00" * 32
    assert key_of_proof(f"seat1:{neutral}:{signature}", GAME, COMMITMENT, "Ada") is None
    assert not is_signed_claim("Ada", neutral, signature)


def test_an_audit_names_the_key_of_each_proof():
    report = audited(Table().start(PROOF).finish().archive())
    (seats,) = (check for check in report.checks if check.name == "seats")
    assert seats.status == "passed" and PUBLIC in seats.message
    assert report.as_json()["seats"] == [{"seat": 0, "name": "Ada", "key": PUBLIC}]


def test_a_proof_from_another_game_does_not_count_and_does_not_fail_the_record():
    report = audited(Table("b" * 16).start(PROOF).finish().archive())
    assert report.ok and [seat.key for seat in report.seats] == [None]
    assert "bad_seat_proof" in [limit.code for limit in report.unproven]
    assert PUBLIC not in str(report.as_json())
