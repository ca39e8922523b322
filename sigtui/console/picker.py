"""A list to choose one row from."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual.app import ComposeResult

from sigtui.console.pane import Pane
from sigtui.console.widgets import Rows
from sigtui.views.words import plain


class Picker(Pane):
    keys = "Choice"

    def __init__(self) -> None:
        super().__init__()
        self._table = Rows()
        self._names: list[str] = []
        self._take: Callable[[str], object] = str

    def compose(self) -> ComposeResult:
        yield self._table

    def offer(
        self,
        header: Sequence[str],
        rows: Sequence[Sequence[str]],
        current: str,
        take: Callable[[str], object],
    ) -> None:
        """`take` gets the first column of the chosen row."""
        self._names, self._take = [row[0] for row in rows], take
        self._table.cursor = self._names.index(current) if current in self._names else 0
        self._table.show(
            header, len(rows), lambda at: [plain(rows[at][0], "cyan"), *map(plain, rows[at][1:])]
        )
        self._table.caption(Text(f"Choose a {header[0]}"))
        self.console.action_go("Choice")

    def action_move(self, by: int) -> None:
        self._table.move(by)

    def action_choose(self) -> None:
        self.console.action_go("Run")
        self._take(self._names[self._table.cursor])

    def on_rows_clicked(self) -> None:
        self.action_choose()
        self.console.redraw()
