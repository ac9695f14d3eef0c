import os
import signal

import pytest

from highcard.errors import HighcardError
from highcard.system.workers import worker_pool


def test_a_worker_keeps_the_users_environment_and_its_death_is_named(monkeypatch):
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    killed = pytest.raises(HighcardError, match="a process of the test was killed")
    with killed, worker_pool(1, "of the test") as pool:
        assert pool.submit(os.getenv, "PYTHONSAFEPATH").result() is None
        pool.submit(signal.raise_signal, signal.SIGINT).result()
        pool.submit(os._exit, 1).result()
