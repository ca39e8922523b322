"""The two lines at the top, and those at the bottom."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual.events import Click
from textual.message import Message

from sigtui.console.editor import Editor
from sigtui.console.keys import Key
from sigtui.console.widgets import Lined
from sigtui.runs.status import Status
from sigtui.views.words import plain, progress_bar, spread, standing, wrapped

TABS = {"Run": "esc", "Inspect": "i", "Results": "v", "History": "h"}


class Pressed(Message):
    """A click that stands for an action."""

    def __init__(self, action: str) -> None:
        super().__init__()
        self.action = action


class Bar(Lined):
    """One line, written to the terminal only when it changes. Parts of it can be clicked."""

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._parts: tuple[list[tuple[Text, str]], Text] = [], Text()

    def set(self, left: Sequence[tuple[Text, str]], right: Text) -> None:
        """`left` pairs each text with the action of a click on it."""
        if (list(left), right) != self._parts:
            self._parts = list(left), right
            self.refresh()

    def lines(self, width: int, height: int) -> list[Text]:
        left, right = self._parts
        return [spread(Text().join(text for text, _ in left), right, width)]

    def on_click(self, event: Click) -> None:
        column = event.x
        for text, action in self._parts[0]:
            column -= text.cell_len
            if column < 0:
                if action:
                    self.post_message(Pressed(action))
                return


def show_title(bar: Bar, name: str, run: str, status: Status | str) -> None:
    state = plain(status, "bold") if isinstance(status, str) else standing(status)
    left = Text.assemble((" sigtui  ", "bold cyan"), plain(name, "bold"))
    bar.set([(left, "")], Text.assemble(plain(f" {run}  ", "dim"), state, " "))


def show_tabs(bar: Bar, chosen: str, status: Status | str) -> None:
    tabs = [
        (
            Text.assemble(" ", (f" {name} ", "bold reverse"))
            if name == chosen
            else Text.assemble("  ", (key, "cyan"), f" {name} "),
            f"go('{name}')",
        )
        for name, key in TABS.items()
    ]
    unfinished = isinstance(status, Status) and status.status != "finished"
    share = status.progress if isinstance(status, Status) else 0
    bar.set(tabs, progress_bar(share, 24) + " " if unfinished else Text())


def show_keys(bar: Bar, keys: Sequence[Key], width: int) -> None:
    """As many as fit; help and quit, which come last, always do."""
    parts = [
        (Text.assemble(" ", (key.shown, "bold cyan"), f" {key.label} "), key.action) for key in keys
    ]
    while len(parts) > 2 and sum(text.cell_len for text, _ in parts) > width:
        del parts[-3]
    bar.set(parts, Text())


@dataclass(frozen=True)
class Question:
    text: str
    answer: Callable[[str], object]
    editor: Editor | None = None  # Without one, it is answered by y or any other key.

    def line(self, width: int) -> Text:
        asked = plain(f" {self.text}", "bold")
        if self.editor is None:
            return Text.assemble(
                asked, "  ", ("y", "bold cyan"), " yes  ", ("n", "bold cyan"), " no"
            )
        hint = Text.assemble("  ", ("enter", "cyan"), " ok  ", ("esc", "cyan"), " cancel ")
        room = width - asked.cell_len - hint.cell_len - 2
        return Text.assemble(asked, ": ", self.editor.line(room), hint)


class Notice(Lined):
    """A message over the bottom of the screen, until the next key."""

    text = ""

    def say(self, text: str, *, problem: bool = False) -> None:
        self.text, self.display = text, bool(text)
        self.set_class(problem, "problem")
        if text:
            self.styles.height = min(len(self.lines(self.app.size.width - 4, 0)), 10) + 2
            self.refresh()

    def lines(self, width: int, height: int) -> list[Text]:
        return wrapped(self.text, width)


class TooSmall(Lined):
    def lines(self, width: int, height: int) -> list[Text]:
        text = f"Too small: {width}×{height}. sigtui needs 80×24. A run goes on; q quits."
        return wrapped(text, width, "bold")
