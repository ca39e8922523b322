"""The console's dealings with runs, on a thread of their own, so that a slow disk holds no key."""

import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue

from textual.message import Message

from engine.errors import InputError
from sigtui.console.draft import Draft
from sigtui.experiment.experiment import Experiment
from sigtui.runs import control, store
from sigtui.runs.folder import RunFolder
from sigtui.runs.result import Result

_POLL_SECONDS = {"running": 0.05, "paused": 0.25, "finished": None}
# Someone else may resume a run that has stopped.
_POLL_SECONDS_AT_REST = 2.0


class Seen(Message):
    """The watched run has changed, or another is watched now."""

    def __init__(self, result: Result | None) -> None:
        super().__init__()
        self.result = result


class Said(Message):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text


class Problem(Message):
    def __init__(self, error: Exception) -> None:
        super().__init__()
        self.error = error


class Session:
    """Jobs are done in the order asked, so `s` straight after `r` stops the new run."""

    def __init__(self, resources: control.Resources, post: Callable[[Message], object]) -> None:
        self._resources, self._post = resources, post
        self._jobs: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._watched: Result | None = None
        self._own: RunFolder | None = None
        self._thread.start()

    def do(self, job: Callable[[], object]) -> None:
        self._jobs.put(job)

    def watch(self, draft: Draft) -> None:
        self.do(lambda: self._watch(draft.run))

    def start(self, draft: Draft, experiment: Experiment) -> None:
        def job() -> None:
            # The earlier run is stopped only once the new one is known to be sound.
            draft.run = control.start(draft.source, experiment, self._resources)
            earlier, self._own = self._own, draft.run
            self._watch(draft.run)
            if earlier and earlier.path.exists() and earlier.status().live:
                earlier.ask("stop")

        self.do(job)

    def pause_or_resume(self) -> None:
        def job() -> None:
            folder = self._watched_folder()
            if folder.status().live and not folder.asked("pause"):
                folder.ask("pause")
            else:
                control.resume(folder, self._resources)

        self.do(job)

    def stop(self) -> None:
        def job() -> None:
            if (folder := self._watched_folder()).status().live:
                folder.ask("stop")

        self.do(job)

    def close(self) -> list[RunFolder]:
        """Finish what was asked, and return the runs that go on."""
        self._jobs.put(None)
        self._thread.join(timeout=5)
        folders = dict.fromkeys((self._own, self._watched.folder if self._watched else None))
        return [
            folder
            for folder in folders
            if folder and store.entry(folder).status.live and not folder.asked("stop")
        ]

    def _watched_folder(self) -> RunFolder:
        if self._watched is None:
            raise InputError("There is no run yet. Press r to start one.")
        return self._watched.folder

    def _watch(self, folder: RunFolder | None) -> None:
        self._watched = None
        try:
            self._watched = Result(folder) if folder else None
        finally:
            self._post(Seen(self._watched))

    def _poll(self) -> None:
        before, self._watched = self._watched, None  # A run that cannot be read is let go.
        if before:
            self._watched = before.refreshed()
            if self._watched.state != before.state:
                self._post(Seen(self._watched))

    def _serve(self) -> None:
        while True:
            status = self._watched.status if self._watched else "finished"
            try:
                job = self._jobs.get(timeout=_POLL_SECONDS.get(status, _POLL_SECONDS_AT_REST))
            except Empty:
                job = self._poll
            if job is None:
                return
            try:
                job()
                if job != self._poll and status != "finished":
                    self._poll()
            except Exception as error:  # The app shows bad input, and raises anything else.
                self._post(Problem(error))
