"""The one error that stands for bad input, in every layer."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something the user can correct. The message is complete, and is shown as it is."""

    def __init__(self, message: str, parameter: str | None = None) -> None:
        super().__init__(message)
        # The console shows the message at this parameter's field.
        self.parameter = parameter


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest name, to append to a message; empty if none is near."""
    nearest = get_close_matches(typed.lower(), list(known), n=1)
    return f" Did you mean {nearest[0]}?" if nearest else ""
