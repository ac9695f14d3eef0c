"""What a log cannot prove, even when every check passes."""

from collections.abc import Collection, Iterator, Sequence
from typing import Final

from highcard.audit.decisions import has_entropy
from highcard.audit.receipts import signing_keys, stopping_points
from highcard.game.receipts import Note
from highcard.game.state import Game
from highcard.streams.report import ProvenSeat, Unproven

NO_KEY: Final = Unproven(
    "no_key", "who sealed it: no key was pinned, and anyone can seal a log with a key of their own"
)
_NOT_ENDED: Final = Unproven(
    "not_ended", "that the log is whole: the game has not ended, so nothing is sealed yet"
)
_NO_RULESET: Final = Unproven(
    "no_ruleset",
    "that the game followed its rules: its ruleset is not at hand; name the file with --ruleset",
)
_SEEDED: Final = Unproven(
    "seeded", "a fair deck: the shuffle was seeded, so whoever knew the seed knew every card"
)
_NO_ENTROPY: Final = Unproven(
    "no_entropy", "a fair deck: no player gave entropy, so the server could have picked its secret"
)
_NO_RECEIPTS: Final = Unproven(
    "no_receipts", "that the players sent this entropy and these plays: only receipts show that"
)
_OTHER_KEY: Final = Unproven(
    "other_key", "that the player's server sealed it: the receipts show another key than the seal"
)
_RECEIPTS_STOP: Final = Unproven(
    "receipts_stop",
    "that the player sent the later plays: the receipts were saved before the game ended",
)
_NAME_HOLDER: Final = Unproven(
    "name_holder", "that a seat's key is the one that held its name: the server's ledger shows that"
)
_BAD_SEAT_PROOF: Final = Unproven(
    "bad_seat_proof", "who sat in a seat whose proof does not hold: it counts as a guest's"
)


def unproven(
    game: Game | None,
    signer: str | None,
    keys: Collection[str],
    notes: Sequence[Note],
    seats: Sequence[ProvenSeat],
    rules_checked: bool,
) -> Iterator[Unproven]:
    if signer and not keys:
        yield NO_KEY
    if signer and signing_keys(notes) - {signer}:
        yield _OTHER_KEY
    if game is None:
        return
    if not rules_checked:
        yield _NO_RULESET
    if not game.ending:
        yield _NOT_ENDED
    if game.created.seed is not None:
        yield _SEEDED
    elif game.turn_began_at and not has_entropy(game):
        yield _NO_ENTROPY
    if not notes and any(entrant and not entrant.bot for entrant in game.entrants):
        yield _NO_RECEIPTS
    if stopping_points(notes):
        yield _RECEIPTS_STOP
    if any(seat.key for seat in seats):
        yield _NAME_HOLDER
    if not all(seat.key for seat in seats):
        yield _BAD_SEAT_PROOF
