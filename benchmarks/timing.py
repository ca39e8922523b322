"""What every benchmark module shares. A module has `def findings() -> Iterator[Finding]`."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    work: str
    ours: str
    baseline: str
    ratio: str
    target: str = ""
    met: bool | None = None


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least CPU time that this process spends on `work`."""

    def once() -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(once() for _ in range(repeats))
