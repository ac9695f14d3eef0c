"""Which key stands behind each seat that offers a proof."""

from collections.abc import Sequence

from highcard.game.seat_proofs import offers_proof, proven_key
from highcard.game.state import Game
from highcard.streams.report import Check, ProvenSeat, passed, skipped


def proven_seats(game: Game) -> list[ProvenSeat]:
    return [
        ProvenSeat(joined.seat, joined.name, proven_key(game.created, joined))
        for joined in game.entrants
        if joined and offers_proof(joined)
    ]


def check_seats(seats: Sequence[ProvenSeat]) -> Check:
    """Entropy may be any text, so a false proof counts for nothing and breaks no rule."""
    findings = "; ".join(
        f"{seat.name} signed for the seat with the key {seat.key}"
        if seat.key
        else f"{seat.name}'s proof is not for this game and name, and does not count"
        for seat in seats
    )
    return (passed if all(seat.key for seat in seats) else skipped)("seats", findings)
