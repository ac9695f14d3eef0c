"""The browser reads checkpoints as C2SP's signed-note and tlog-checkpoint define them."""

from base64 import b64encode
from hashlib import sha256, sha512
from types import SimpleNamespace

from tests.support.forging import SIGNER, STRANGER
from tests.web import pages

ORIGIN = "cards.example/ledger"
ROOT = b64encode(bytes(32)).decode()
BODY = f"{ORIGIN}\n5\n{ROOT}\n"

ACCEPTS = """async ([notes, key]) => {
    const entry = document.querySelector("script[src$='main.js']").src;
    const load = (name) => import(new URL(`verify/${name}.js`, entry));
    const [{ parseCheckpoint, signerOf }, { Fault }] = [await load("ledger"), await load("fault")];
    const accepted = [];
    for (const [what, note] of Object.entries(notes)) {
        try {
            if ((await signerOf(parseCheckpoint(note), [key])) === key) accepted.push(what);
        } catch (error) {
            if (!(error instanceof Fault)) throw error;
        }
    }
    return accepted;
}"""


def line(body, signer=SIGNER, name=ORIGIN):
    key_id = sha256(f"{name}\n\x01".encode() + bytes.fromhex(signer.public_key)).digest()[:4]
    return f"\u2014 {name} {b64encode(key_id + signer.sign(body.encode())).decode()}\n"


def line_with_a_point_of_order_two():
    """SIGNER's signature as only a verifier that multiplies by the cofactor would take it."""
    order = 2**252 + 27742317777372353535851937790883648493
    scalar = int.from_bytes(sha512(bytes([7] * 32)).digest()[:32], "little") % 2**254 & ~7 | 2**254
    point = (2**255 - 20).to_bytes(32, "little")
    challenge = sha512(point + bytes.fromhex(SIGNER.public_key) + BODY.encode()).digest()
    answer = (int.from_bytes(challenge, "little") * scalar % order).to_bytes(32, "little")
    return line(BODY, SimpleNamespace(public_key=SIGNER.public_key, sign=lambda _: point + answer))


def note(body=BODY, more=""):
    return f"{body}\n{line(body)}{more}"


@pages.in_browser
async def test_only_a_well_formed_note_with_no_false_signature_is_accepted(visit, library):
    good = {
        "plain": note(),
        "an empty tree": note(BODY.replace("\n5\n", "\n0\n")),
        "an extension that ends in a space": note(f"{BODY}more \n"),
        "an extension with a line separator": note(f"{BODY}a\u2028b\n"),
        "15 witnesses": note(more="".join(line(BODY, STRANGER, f"w{n}") for n in range(15))),
        "an unknown key of the same name": note(more=line("other", STRANGER)),
    }
    bad = {
        "a control character in a key's name": note(more=line(BODY, STRANGER, "w\x01")),
        "a wide space in a key's name": note(more=line(BODY, STRANGER, "w\x85")),
        "a plus in a key's name": note(more=line(BODY, STRANGER, "w+")),
        "a tab in an extension": note(f"{BODY}a\tb\n"),
        "a false signature after a true one": note(more=line("other")),
        "a false signature before a true one": f"{BODY}\n{line('other')}{line(BODY)}",
        "a witness's signature that is not base64": note(more="\u2014 w ????????\n"),
        "a key id with no signature": note(more="\u2014 w AAAAAA==\n"),
        "no padding": note().replace("=\n", "\n"),
        "a size of 05": note(BODY.replace("\n5\n", "\n05\n")),
        "a long root": note(BODY.replace(ROOT, "A" * 44)),
        "an empty extension": note(f"{BODY}\nmore\n"),
        "a signature that `audit` refuses": f"{BODY}\n{line_with_a_point_of_order_two()}",
        "only a stranger's signature": f"{BODY}\n{line(BODY, STRANGER)}",
    }
    page = await visit(library.url)
    assert await page.evaluate(ACCEPTS, [good | bad, SIGNER.public_key]) == list(good)
