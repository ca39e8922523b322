"""How a run stands, and whether its worker still lives."""

import socket
import time
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Word = Literal["running", "paused", "stopped", "interrupted", "failed", "finished"]

HEARTBEAT_SECONDS = 2.0
# Long enough for a busy file server, and for clocks that disagree a little.
SILENCE_SECONDS = 45.0


class Status(Struct, frozen=True, kw_only=True):
    status: Word = "running"
    progress: float = 0.0
    seconds: float = 0.0  # Spent working, over all attempts.
    seconds_left: float | None = None
    error: str = ""
    # Rises whenever the results change, so that a watcher reads them only then.
    revision: int = 0
    attempt: int = 0
    pid: int | None = None
    host: str = ""
    heartbeat: float = 0.0

    @property
    def live(self) -> bool:
        return self.status in ("running", "paused")

    def as_it_stands(self, run_id: str) -> "Status":
        """The status, or `interrupted` if the worker that wrote it is gone."""
        if self.live and not self._worker_lives(run_id):
            return replace(self, status="interrupted", seconds_left=None)
        return self

    def _worker_lives(self, run_id: str) -> bool:
        silence = time.time() - self.heartbeat
        if self.host != socket.gethostname():
            return silence < SILENCE_SECONDS
        import psutil

        try:
            process = psutil.Process(self.pid)
            if process.status() == psutil.STATUS_ZOMBIE:
                return False
            # After a reboot the number may be another program's.
            return silence < 2 * HEARTBEAT_SECONDS or run_id in " ".join(process.cmdline())
        except psutil.Error:
            return False
