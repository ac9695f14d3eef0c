from tests.support.background import start  # noqa: F401
from tests.support.clients import client, closed_port, other, relay, relayed, url  # noqa: F401
