"""Worker processes, for work that needs another core or must not hold this one up; and Ctrl-C."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Final

from highcard.errors import HighcardError

_SET_BY_US: Final = "for a worker"


def usable_cpus() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@contextmanager
def worker_pool(
    jobs: int, doing: str, prepare: Callable[[], object] | None = None
) -> Iterator[Executor]:
    """Start `jobs` processes that ignore Ctrl-C and end with this one, however it ends.

    Each calls `prepare` first. Leaving cancels the tasks that wait, and waits for those that run.
    If a worker is killed, the error says that it was "a process `doing`".
    """
    context = multiprocessing.get_context("spawn")
    with _safe_import_path():
        pool = ProcessPoolExecutor(jobs, context, _start_worker, (prepare,))
    try:
        with _safe_import_path(), _interrupts_held():
            for _ in range(jobs):
                pool.submit(int)
        yield pool
    except BrokenProcessPool:
        raise HighcardError(f"a process {doing} was killed") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def on_interrupt(notice: Callable[[], object]) -> Iterator[None]:
    """Have the first Ctrl-C call `notice`. A second one interrupts as usual."""

    def handle(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        notice()

    usual = signal.getsignal(signal.SIGINT)
    # A program that was started with Ctrl-C ignored, as a background job is, leaves it so.
    if callable(usual):
        signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


@contextmanager
def _safe_import_path() -> Iterator[None]:
    """Or a file in the user's folder, such as select.py, would replace the library's module."""
    with ExitStack() as undo:
        if not os.environ.get("PYTHONSAFEPATH"):
            os.environ["PYTHONSAFEPATH"] = _SET_BY_US
            undo.callback(os.environ.pop, "PYTHONSAFEPATH")
        yield


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit the mask, so Ctrl-C cannot reach them while they start."""
    with ExitStack() as undo:
        if os.name == "posix":
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def _start_worker(prepare: Callable[[], object] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What the worker starts in turn should get the user's own environment.
    if os.environ.get("PYTHONSAFEPATH") == _SET_BY_US:
        del os.environ["PYTHONSAFEPATH"]
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if prepare:
        prepare()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
