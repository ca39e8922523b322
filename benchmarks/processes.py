"""Timing sigtui's commands, and weighing the processes that they start."""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

SIGTUI = [sys.executable, "-m", "sigtui"]


def wall_seconds(command: list[str], repeats: int = 1) -> float:
    def once() -> float:
        began = time.monotonic()
        subprocess.run(command, check=True, capture_output=True)
        return time.monotonic() - began

    return min(once() for _ in range(repeats))


@contextmanager
def peak_megabytes() -> Iterator[list[float]]:
    """The largest resident size of any one process started meanwhile, as the list's only item."""
    peak, done = [0.0], threading.Event()

    def watch() -> None:
        while not done.wait(0.2):
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    peak[0] = max(peak[0], child.memory_info().rss / 1e6)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()
