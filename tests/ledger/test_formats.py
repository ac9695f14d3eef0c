"""The tree against RFC 6962's own recursion, and the texts against C2SP's."""

from base64 import b64decode, b64encode
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import given
from hypothesis import strategies as st

from highcard.errors import BadInput
from highcard.ledger.batches import Packed, pack, unpack
from highcard.ledger.checkpoints import Checkpoint, verifier_key
from highcard.ledger.entries import decode_entry, encode_entry, game_sealed
from highcard.ledger.proofs import Proof
from highcard.ledger.tiles import Tile
from highcard.ledger.tree import Frontier, TreeHead, includes, inclusion_path, leaf_hash
from highcard.streams.signing import Seal, Signer
from highcard.system.checkpoint_files import read_checkpoint

SIGNER = Signer(Ed25519PrivateKey.from_private_bytes(bytes(32)))
LEAVES = [b"%d" % number for number in range(70)]
AT = "2026-01-02T03:04:05.000000Z"


def root_of(leaves):
    if len(leaves) < 2:
        return sha256(b"".join(b"\0" + leaf for leaf in leaves)).digest()
    split = 1 << (len(leaves) - 1).bit_length() - 1
    return sha256(b"\1" + root_of(leaves[:split]) + root_of(leaves[split:])).digest()


def path_of(index, leaves):
    if len(leaves) == 1:
        return []
    split = 1 << (len(leaves) - 1).bit_length() - 1
    if index < split:
        return [*path_of(index, leaves[:split]), root_of(leaves[split:])]
    return [*path_of(index - split, leaves[split:]), root_of(leaves[:split])]


class Leaves(list):
    async def hashes(self, subtrees):
        return self.roots(subtrees)

    def roots(self, subtrees):
        return [root_of(self[number << level : number + 1 << level]) for level, number in subtrees]


def head_of(leaves):
    return TreeHead("example/1", len(leaves), root_of(leaves))


def test_a_growing_tree_has_the_roots_of_the_definition():
    frontier = Frontier()
    for size, leaf in enumerate(LEAVES):
        assert frontier.root == root_of(LEAVES[:size])
        frontier.append(leaf_hash(leaf))


@pytest.mark.parametrize("size", [1, 2, 3, 7, 8, 9, 21])
def test_a_path_proves_its_own_entry_at_its_own_place_only(size):
    leaves = Leaves(LEAVES[:size])
    head = head_of(leaves)
    for index, leaf in enumerate(leaves):
        path = inclusion_path(leaves.roots, index, size)
        assert path == path_of(index, leaves)
        assert [at for at in range(-1, size + 2) if includes(head, at, leaf, path)] == [index]
        assert not includes(head, index, b"another", path)
        assert not includes(head, index, leaf, [*path, head.root])


async def test_only_the_true_start_of_a_tree_leads_to_its_root():
    leaves = Leaves(LEAVES[:21])
    for size in range(22):
        assert await (await Frontier.of(leaves, size)).leads_to(head_of(leaves), leaves)
        for changed in range(size):
            forged = Leaves([*leaves[:changed], b"forged", *leaves[changed + 1 :]])
            assert not await (await Frontier.of(forged, size)).leads_to(head_of(leaves), forged)
    assert not await (await Frontier.of(leaves, 21)).leads_to(head_of(leaves[:20]), leaves)


@pytest.mark.parametrize(
    ("path", "tile"),
    [
        ("0/000", Tile(0, 0, 256)),
        ("1/x001/x234/067.p/8", Tile(1, 1234067, 8)),
        ("entries/x001/000.p/255", Tile(None, 1000, 255)),
        *((path, None) for path in ("0/0", "0/x000/001", "0/000.p/0", "0/000.p/256", "00/000")),
        *(
            (path, None)
            for path in ("0/000.p/01", "0/001/002", "8/0/000", "0/000\n", "0/\u0660" * 3)
        ),
    ],
)
def test_a_tile_has_one_spelling(path, tile):
    assert Tile.parse(path) == tile


def test_a_checkpoint_is_a_signed_note():
    checkpoint = Checkpoint.sign(head_of([]), SIGNER)
    body, signature = checkpoint.text.split("\n\n")
    assert body == "example/1\n0\n47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU="
    key = b"\1" + bytes.fromhex(SIGNER.public_key)
    key_id = sha256(b"example/1\n" + key).digest()[:4]
    dash, name, signed = signature.split(" ")
    assert (dash, name, b64decode(signed)[:4]) == ("\u2014", "example/1", key_id)
    name, hexed, encoded = verifier_key("example/1", SIGNER.public_key).split("+", 2)
    assert (name, hexed, b64decode(encoded)) == ("example/1", key_id.hex(), key)


def test_a_checkpoint_may_bear_other_signatures_and_no_change():
    text = Checkpoint.sign(head_of(LEAVES), SIGNER).text
    keys = ["not a key", "0" * 64, SIGNER.public_key]
    assert Checkpoint.parse(f"{text}\u2014 witness AAAAAAAA\n").signer_among(keys) == keys[2]
    changed = Checkpoint.parse(text.replace("\n70\n", "\n71\n"))
    assert changed.names_any(keys) and not changed.signer_among(keys)


def signed_note(body, signer=SIGNER, name="example/1"):
    key_id = sha256(name.encode() + b"\n\1" + bytes.fromhex(signer.public_key)).digest()[:4]
    return f"{body}\n\u2014 {name} {b64encode(key_id + signer.sign(body.encode())).decode()}\n"


BODY = f"example/1\n0\n{b64encode(sha256().digest()).decode()}\n"


@pytest.mark.parametrize("extension", ["more \n", " \n", "a\u2028b\n", "one\ntwo\u00a0\n"])
def test_an_extension_line_is_signed_as_it_is(extension):
    note = signed_note(BODY + extension)
    proof = Proof(b"entry", 0, [], Checkpoint.parse(note))
    for checkpoint in (proof.checkpoint, Proof.parse(proof.text.replace("\n", "\r\n")).checkpoint):
        assert checkpoint.text == note and checkpoint.signer_among([SIGNER.public_key])


@pytest.mark.parametrize(
    "note",
    [
        signed_note(BODY) + "\u2014 w\x01 AAAAAAAA\n",
        signed_note(BODY) + "\u2014 w\u00a0x AAAAAAAA\n",
        signed_note(BODY) + "\u2014 witness AAAAAA==\n",
        signed_note(BODY + "a\tb\n"),
        signed_note(BODY + "\nmore\n"),
        signed_note(BODY.replace("\n0\n", "\n05\n")),
        BODY,
    ],
)
def test_a_malformed_note_is_refused(note):
    with pytest.raises(BadInput):
        Checkpoint.parse(note)


def test_a_false_signature_by_a_known_key_spoils_a_true_one():
    false = signed_note(BODY + "other\n").splitlines(keepends=True)[-1]
    body, _, true = signed_note(BODY).partition("\n\n")
    for signatures in (true + false, false + true):
        assert not Checkpoint.parse(f"{body}\n\n{signatures}").signer_among([SIGNER.public_key])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_checkpoint_is_read_however_a_shell_saved_it(tmp_path, encoding):
    checkpoint = Checkpoint.sign(head_of(LEAVES), SIGNER)
    (tmp_path / "kept").write_text(
        checkpoint.text.replace("\n", "  \n").rstrip(), encoding, newline="\r\n"
    )
    assert read_checkpoint(tmp_path / "kept") == checkpoint


@given(st.data())
def test_a_damaged_proof_is_refused_or_fails(data):
    proof = Proof(LEAVES[5], 5, path_of(5, LEAVES), Checkpoint.sign(head_of(LEAVES), SIGNER))
    assert Proof.parse(proof.text) == proof
    start = data.draw(st.integers(0, len(proof.text) - 2))
    text = proof.text[:start] + proof.text[start + data.draw(st.integers(1, 60)) :]
    try:
        damaged = Proof.parse(text)
    except BadInput:
        return
    assert not (damaged.leads_to_root() and damaged.checkpoint.signer_among([SIGNER.public_key]))


def test_an_entry_is_canonical_and_an_unknown_type_is_skipped():
    entry = game_sealed("a" * 16, AT, bytes(32), unlisted=True)
    ref = sha256(b"\0\0\0\x0fhighcard ref v1\0\0\0\x10" + b"a" * 16).hexdigest()
    spelled = f'{{"at":"{AT}","head":"{"0" * 64}","ref":"{ref}","type":"game_sealed"}}'
    assert encode_entry(entry) == spelled.encode()
    assert decode_entry(b'{"at":"","type":"of_a_later_release"}') is None
    for malformed in (
        b'{"at":"","type":"game_sealed"}',
        b"[]",
        b"{",
        b'{"at":"\xff","type":"later"}',
    ):
        with pytest.raises(ValueError):
            decode_entry(malformed)


def test_a_batch_that_is_cut_short_is_refused():
    logs = {7: Packed(b'{"seq":1}\n{"seq":2}', Seal("0" * 64, "0" * 128))}
    assert unpack(pack(logs, 9)) == (logs, 9)
    with pytest.raises(ValueError):
        unpack(pack(logs, 9)[:-1])
