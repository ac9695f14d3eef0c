from tests.support.clients import client, other, relay, relayed, url  # noqa: F401
