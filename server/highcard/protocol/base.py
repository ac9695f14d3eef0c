"""What every request, reply and push is built on."""

from hashlib import sha256
from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

RequestId = Annotated[int, Meta(ge=-(2**53), le=2**53)] | Annotated[str, Meta(max_length=64)]

# In the reply to a websocket's handshake. Release 0.2.0 sends none.
REVISION_HEADER: Final = "Highcard-Revision"
# It rises with each release that adds an operation or a field.
REVISION: Final = 3
# With 410: `hidden` or `pruned`.
WITHDRAWN_HEADER: Final = "Highcard-Withdrawn"


class BaseRequest(Struct, tag_field="op", forbid_unknown_fields=True, omit_defaults=True):
    id: RequestId


class Done(Struct):
    """The reply to a request that gives nothing back, and the start of every other."""

    id: RequestId
    ok: Literal[True]


class BasePush(Struct, tag_field="push"):
    pass


def token_hash(scope: str, token: str) -> str:
    """Return what is stored of a token. Its scope, a game's or a tournament's id, is the salt."""
    return sha256(f"{scope}\n{token}".encode()).hexdigest()
