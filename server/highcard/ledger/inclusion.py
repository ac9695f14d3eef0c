"""Holding a record to its entry, and to the proof that the entry is in the ledger."""

from collections.abc import Collection

from highcard.ledger.entries import GameSealed, Sealing, listed_id, ref
from highcard.ledger.proofs import Proof
from highcard.streams.log import RawLog
from highcard.streams.report import Check, passed
from highcard.streams.stream import is_game_id


def check_proof(proof: Proof, raw: RawLog, keys: Collection[str] = ()) -> Check:
    """`keys` may have signed the checkpoint. Without any, the key of the log's seal must have."""
    head = raw.rows[-1][2] if raw.rows else b""
    signers = keys or ([raw.seal.key] if raw.seal else [])
    if fault := proof_fault(proof, raw.id, head, signers):
        return Check("ledger", "failed", fault)
    origin, size, _ = proof.checkpoint.head
    return passed("ledger", f"entry {proof.position:,} of {size:,} in {origin}")


def proof_fault(proof: Proof, record_id: str, head: bytes, keys: Collection[str]) -> str | None:
    if not (entry := proof.sealing_of(record_id)):
        return "the proof is not this game's"
    if entry.head != head.hex():
        return "the ledger holds another game under this id"
    if not proof.leads_to_root():
        return "the proof does not lead to the root of its checkpoint"
    if proof.checkpoint.signer_among(keys):
        return None
    if proof.checkpoint.names_any(keys):
        return "the signature of the proof's checkpoint does not fit it"
    return (
        "another key signed the proof's checkpoint, as after an import or a change of key; "
        "give both keys with --key"
    )


def entry_fault(entry: Sealing) -> str | None:
    record_id = listed_id(entry)
    if record_id is None or (is_game_id(record_id) and entry.ref == ref(record_id)):
        return None
    return "its id does not fit its ref"


def kind_of(entry: Sealing) -> str:
    return "game" if isinstance(entry, GameSealed) else "tournament"


def named(entry: Sealing) -> str:
    kind, record_id = kind_of(entry), listed_id(entry)
    return f"{kind} {record_id}" if is_game_id(record_id) else f"an unlisted {kind}"
