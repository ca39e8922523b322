"""A line of text being typed.

Textual's Input takes keys through a queue of its own, so keys that arrive in a burst, as they do
over a slow link, can overtake a change of focus and land in the wrong place. Here the app hands
every key out itself, in order.
"""

from rich.cells import cell_len
from rich.text import Text

from sigtui.views.words import fitted, plain


class Editor:
    def __init__(self, text: str) -> None:
        self.text, self._cursor = text, len(text)
        # Until the cursor moves, typing replaces the whole text.
        self._selected = True

    def insert(self, typed: str) -> None:
        if self._selected:
            self.set("")
        self._splice(self._cursor, self._cursor, typed)

    def set(self, text: str) -> None:
        self._splice(0, len(self.text), text)

    def press(self, key: str, character: str | None) -> None:
        at, end = self._cursor, len(self.text)
        moves = {"left": at - 1, "right": at + 1, "home": 0, "ctrl+a": 0, "end": end, "ctrl+e": end}
        cuts = {"backspace": (at - 1, at), "delete": (at, at + 1), "ctrl+u": (0, at)}
        if key in moves:
            self._cursor, self._selected = min(max(moves[key], 0), end), False
        elif key in cuts:
            start, stop = cuts[key]
            self._splice(max(start, 0), stop, "")
        elif character and character.isprintable():
            self.insert(character)

    def _splice(self, start: int, stop: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[stop:]
        self._cursor, self._selected = start + len(text), False

    def line(self, width: int, suggestion: str = "") -> Text:
        """The part of the text around the cursor, with a suggested ending in faint type."""
        before, after = self.text[: self._cursor][-width:], self.text[self._cursor :]
        while before and cell_len(before) > width - 2:
            before = before[1:]
        rest = after or suggestion
        line = Text.assemble(
            plain(before, "reverse" if self._selected else "bold"),
            plain(rest[:1] or " ", "" if self._selected and self.text else "reverse"),
            plain(rest[1:], "bold" if after else "dim"),
        )
        line = fitted(line, width)
        line.stylize("underline")
        return line
