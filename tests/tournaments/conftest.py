from tests.support.background import start  # noqa: F401
from tests.support.clients import client, other, url  # noqa: F401
