"""What can fill the screen between the tabs and the footer."""

from typing import TYPE_CHECKING, ClassVar, cast

from textual.widget import Widget

if TYPE_CHECKING:
    from sigtui.console.app import Console


class Pane(Widget):
    keys: ClassVar[str]  # Its group in the table of keys.

    @property
    def console(self) -> "Console":
        return cast("Console", self.app)

    def situations(self) -> set[str]:
        """Which of the table's keys the footer should list just now."""
        return {"away"}

    def take_key(self, key: str, character: str | None) -> bool:
        """A chance to take a key as text, before the table is consulted."""
        return False

    def paste(self, text: str) -> None:
        """Text that was pasted while this pane is in view."""

    def redraw(self) -> None:
        """Called after every key."""
