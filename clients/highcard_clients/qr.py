"""A link as a QR code, for a phone's camera."""

from io import StringIO
from typing import Final

import segno
from rich.text import Text

from highcard_clients.sdk.address import Address

_ONLY_HERE: Final = "Only this computer can open it. To let phones in: serve --host 0.0.0.0"


def qr_code(link: str) -> list[Text]:
    drawn = StringIO()
    segno.make_qr(link, error="l").terminal(drawn, border=2, compact=True)
    # segno draws the light modules, and a camera needs true white on true black.
    lines = [Text(row, "#ffffff on #000000") for row in drawn.getvalue().splitlines()]
    return lines + [Text(_ONLY_HERE)] * Address.parse(link).is_loopback
