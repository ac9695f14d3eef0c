import pickle

import pytest

from highcard.errors import BadInput, Refusal, StorageFailed, Withdrawn


@pytest.mark.parametrize(
    "error",
    [
        BadInput("no"),
        Refusal("busy", "wait", retry_after=2),
        StorageFailed("it is full"),
        Withdrawn("game g", "hidden"),
    ],
)
def test_an_error_comes_out_of_a_worker_process_whole(error):
    twin = pickle.loads(pickle.dumps(error))
    assert (type(twin), str(twin), vars(twin)) == (type(error), str(error), vars(error))
