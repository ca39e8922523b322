"""The one place that turns a file's bytes into text, and delimited text into rows."""

import csv
from pathlib import Path

from engine.errors import InputError


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    found = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if found is None:
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(found)


def read_numbers(path: Path) -> list[list[str]]:
    """The cells of a table of numbers."""
    return [row for row in csv.reader(read_text(path).splitlines()) if row]
