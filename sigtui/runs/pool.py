"""Where tasks run: processes on this machine, or a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Pool:
    executor: Executor
    slots: Callable[[], int]  # How many tasks can run at once, just now.


@contextmanager
def local_pool(workers: int) -> Iterator[Pool]:
    # A fork starts in milliseconds, with the engine loaded. It is safe on Linux only.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    executor = ProcessPoolExecutor(workers, context, initializer=_serve_the_worker_alone)
    try:
        yield Pool(executor, lambda: workers)
    finally:
        # Whatever they are doing is past the last checkpoint, so there is nothing to wait for.
        for child in multiprocessing.active_children():
            child.kill()
        executor.shutdown(cancel_futures=True)


def _serve_the_worker_alone() -> None:
    """A signal to the whole group is the worker's to handle, and its death ends this process."""
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
