"""Waiting for a run at the command line, with its progress on stderr."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.live import Live
from rich.text import Text
from typer import Exit

from sigtui.cli.output import Output
from sigtui.runs import control
from sigtui.runs.folder import RunFolder
from sigtui.runs.result import Result
from sigtui.runs.status import Status
from sigtui.views.words import plain, progress_bar, standing


def follow(folder: RunFolder, output: Output, prefix: str = "") -> Result:
    """The run's result once it has finished; if it does not, say why and exit.

    Ctrl-C and SIGTERM stop the run. A hang-up ends only this process.
    """
    received: list[int] = []

    def ask_to_stop(number: int, _: object) -> None:
        received.append(number)
        folder.ask("stop")
        signal.signal(number, signal.SIG_DFL)  # A second one leaves without waiting.

    earlier = {n: signal.signal(n, ask_to_stop) for n in (signal.SIGINT, signal.SIGTERM)}
    with _progress(output, f"{prefix}{folder.record().source}  run {folder.id}") as show:
        status = control.wait(folder, show)
    for number, handler in earlier.items():
        signal.signal(number, handler)
    if status.status == "finished" and not received:
        return Result(folder)
    if output.as_json:
        output.result(Result(folder))
    ended = f"Run {folder.id} {status.status} at {int(status.progress * 100)}%."
    output.note(" ".join(filter(None, (ended, status.error, f"Go on: sigtui resume {folder.id}"))))
    raise Exit(130 if signal.SIGINT in received else 1)


@contextmanager
def _progress(output: Output, label: str) -> Iterator[Callable[[Status], None]]:
    if not sys.stderr.isatty():
        output.note(label)
        noted = [0.0]

        def log(status: Status) -> None:
            if status.seconds >= noted[-1] + 30:
                noted.append(status.seconds)
                output.note(standing(status).plain)

        yield log
        return
    with Live(console=Console(stderr=True), auto_refresh=False, transient=True) as live:
        shown = [Text()]

        def draw(status: Status) -> None:
            bar = progress_bar(status.progress, 20)
            line = Text.assemble(bar, "  ", standing(status), "  ", plain(label, "dim"))
            if line != shown[0]:
                shown[0] = line
                live.update(output.fit(line), refresh=True)

        yield draw
