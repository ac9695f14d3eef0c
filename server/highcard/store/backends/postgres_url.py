"""A PostgreSQL URL as libpq reads it and hosts hand it out, turned into asyncpg's arguments.

No message here quotes the URL: in a malformed one, any part may be the password.
"""

import re
import ssl
from pathlib import Path
from typing import Any, Final
from urllib.parse import parse_qsl, quote, unquote, urlencode

from highcard.errors import BadInput

# A password may hold a bare slash, so a port is told from one by being a number.
_URL: Final = re.compile(
    r"[^:]+://(?:([^@/:]*)(?::(?!\d+[/,?])([^@]*))?@)?([^/?]*)(?:/([^?]*))?(?:\?(.*))?"
)
_HOST: Final = re.compile(r"(\[[^\]]+\]|[^:]*)(:\d{1,5})?")
_CONNECT_SECONDS: Final = 5
_FILES: Final = ("sslrootcert", "sslcert", "sslkey", "sslcrl")
# They tune libpq's own sockets, or are notes for other drivers. Every statement has a time limit.
_HARMLESS: Final = frozenset({
    "keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "tcp_user_timeout",
    "fallback_application_name", "load_balance_hosts", "sslcompression", "sslsni",
})  # fmt: skip
# What asyncpg cannot do, so a URL may prefer it but not require it.
_OPTIONAL: Final = ("channel_binding", "gssencmode")


class PostgresUrl:
    def __init__(self, text: str) -> None:
        self.text = text
        parts = _URL.fullmatch(text)
        if not parts:
            raise BadInput("the database URL cannot be read")
        user, password, hosts, database, query = parts.groups("")
        if "@" in hosts + database:
            raise BadInput("the database URL has a second @; in a password, write it as %40")
        self._hosts = hosts.split(",")
        if not all(map(_HOST.fullmatch, self._hosts)):
            raise BadInput("the database URL cannot be read")
        self.name = f"postgresql://{user and f'{user}@'}{hosts}/{database}"
        self._login = _requoted(user) + (password and f":{_requoted(password)}")
        self._database = _requoted(database)
        # To libpq a plus is a plus, and not a space as in a form.
        parameters = dict(parse_qsl(query.replace("+", "%2B")))
        self._options: dict[str, Any] = {"timeout": _take_timeout(parameters)}
        if parameters.get("sslrootcert") == "system":
            del parameters["sslrootcert"]
            _check_files(parameters)
            self._options["ssl"] = _take_system_trust(parameters)
        _check_files(parameters)
        for name in _OPTIONAL:
            if parameters.pop(name, None) == "require":
                raise BadInput(
                    f"the database URL has {name}=require, which Highcard's driver cannot do; "
                    "leave it out, and check the server with sslmode=verify-full"
                )
        if len(self._hosts) > 1:
            # The others are replicas, which take no writes and may lag.
            parameters.setdefault("target_session_attrs", "primary")
        kept = {name: value for name, value in parameters.items() if name not in _HARMLESS}
        self._query = urlencode(kept, quote_via=quote)

    def attempts(self) -> list[dict[str, Any]]:
        """Return the arguments for each host in turn, so that each has the whole timeout."""
        login = self._login and f"{self._login}@"
        return [
            {"dsn": f"postgresql://{login}{host}/{self._database}?{self._query}", **self._options}
            for host in self._hosts
        ]


def _requoted(part: str) -> str:
    return quote(unquote(part), safe="")


def _take_timeout(parameters: dict[str, str]) -> int:
    seconds = parameters.pop("connect_timeout", "0")
    if not seconds.isdecimal():
        raise BadInput("connect_timeout in the database URL must be a whole number of seconds")
    return int(seconds) or _CONNECT_SECONDS


def _check_files(parameters: dict[str, str]) -> None:
    for name in _FILES:
        if name in parameters and not Path(parameters[name]).is_file():
            raise BadInput(f"{name} in the database URL names a file that does not exist")


def _take_system_trust(parameters: dict[str, str]) -> ssl.SSLContext:
    if parameters.pop("sslmode", "verify-full") != "verify-full":
        raise BadInput("sslrootcert=system in the database URL needs sslmode=verify-full")
    context = ssl.create_default_context()
    if "sslcert" in parameters:
        certificate, key = parameters.pop("sslcert"), parameters.pop("sslkey", None)
        context.load_cert_chain(certificate, key, parameters.pop("sslpassword", None))
    return context
