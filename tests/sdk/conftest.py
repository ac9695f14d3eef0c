from tests.support.clients import client, closed_port, other, relay, relayed, url  # noqa: F401
