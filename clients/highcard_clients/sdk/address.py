"""Where a server is, from what a user typed or copied out of the browser."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from ipaddress import ip_address
from typing import Final
from urllib.parse import parse_qs, urlsplit

from highcard.errors import BadInput
from highcard.protocol.messages import DEFAULT_HOST, DEFAULT_PORT, PATH
from highcard.streams.finding import is_link, pasted
from highcard.streams.stream import is_game_id

DEFAULT_SERVER: Final = f"{DEFAULT_HOST}:{DEFAULT_PORT}"

_IS_SECURE: Final = {"http": False, "ws": False, "https": True, "wss": True}
# A page, or one of the files beneath it.
_PAGE: Final = re.compile(r"(.*)/(games|tournaments)/([^/]+)(?:/[a-z]+\.[a-z-]+)?")


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    secure: bool = False
    # The path under which a proxy offers the server, such as "/cards".
    prefix: str = ""
    # The game or tournament that the user named along with the server.
    game: str | None = None
    turn: int | None = None
    is_tournament: bool = False
    # The secret in the fragment of a link that an organiser made.
    key: str | None = field(default=None, repr=False)
    # An embedded server has a new port each time, and the names of the usual server.
    stands_in_for: "Address | None" = None

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Read `host`, `host:port`, an http(s) or ws(s) URL, or a link to one of its pages."""
        text = pasted(text)
        has_scheme = "://" in text
        try:
            url = urlsplit(text if has_scheme else f"http://{text}")
            host, port = url.hostname, url.port
            (host or "").encode("idna")
        except ValueError as error:
            raise _not_an_address(text, str(error)) from None
        if url.username is not None:
            raise BadInput("a server's address cannot hold a user name or a password")
        if url.scheme not in _IS_SECURE:
            raise _not_an_address(text, "it starts with neither http(s):// nor ws(s)://")
        if not host:
            raise _not_an_address(text, "it has no host")
        if " " in text or not text.isprintable():
            raise _not_an_address(text, "it holds a space or a control character")
        secure = _IS_SECURE[url.scheme]
        if port is None:
            port = _usual_port(secure) if has_scheme else DEFAULT_PORT
        path = url.path.rstrip("/")
        page = _PAGE.fullmatch(path)
        if not page:
            return cls(host, port, secure, path.removesuffix(PATH))
        turn = parse_qs(url.query).get("turn", [""])[0]
        number = int(turn) if re.fullmatch("[0-9]{1,9}", turn) else None
        prefix = page[1].removesuffix("/api")
        key = parse_qs(url.fragment).get("key", [""])[0] or None
        return cls(host, port, secure, prefix, page[3], number, page[2] == "tournaments", key)

    @property
    def http_url(self) -> str:
        return f"{'https' if self.secure else 'http'}://{self.location}{self.prefix}"

    @property
    def websocket_url(self) -> str:
        return f"{'wss' if self.secure else 'ws'}://{self.location}{self.prefix}{PATH}"

    @property
    def is_loopback(self) -> bool:
        with suppress(ValueError):
            address = ip_address(self.host)
            return address.is_loopback or address.is_unspecified
        return self.host == "localhost" or self.host.endswith(".localhost")

    def link(self, game: str) -> str:
        return f"{self.http_url}/games/{game}"

    def tournament_link(self, tournament: str) -> str:
        return f"{self.http_url}/tournaments/{tournament}"

    @property
    def token_host(self) -> str:
        """Whom a token made for this server may be shown to, since any server can claim any id."""
        # This machine's servers count as one, since an embedded server has a new port each time.
        return "localhost" if self.is_loopback else self.http_url

    @property
    def location(self) -> str:
        """The host, with its port unless that is the usual one, as a browser spells it."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == _usual_port(self.secure) else f":{self.port}"
        return f"{host}{port}"

    def __str__(self) -> str:
        return self.http_url


def _usual_port(secure: bool) -> int:
    return 443 if secure else 80


def _not_an_address(text: str, reason: str) -> BadInput:
    return BadInput(f"{text!r} is not a server's address, such as {DEFAULT_SERVER}: {reason}")


def locate(game: str, server: str | None = None) -> tuple[Address, str]:
    """Return the server to ask, and the game or tournament to ask it for. A link names both."""
    if not is_link(game):
        address, game = Address.parse(server or DEFAULT_SERVER), pasted(game)
        return replace(address, game=game) if is_game_id(game) else address, game
    address = Address.parse(game)
    if address.game is None:
        raise BadInput(f"{game} is not a link to a game, such as {address.link('ID')}")
    return address, address.game
