"""Tidy CSV files. Each row starts with its cell's number and the parameters that vary."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat

from sigtui.runs.result import Cell, Result
from sigtui.views.words import printable

Row = Sequence[object]


def metrics(result: Result) -> bytes:
    def rows(cell: Cell) -> Iterator[Row]:
        for name, measure in cell.metrics.items():
            yield name, measure.value, measure.low, measure.high

    return _table(result, ("metric", "value", "low", "high"), rows)


def curves(result: Result) -> bytes:
    def rows(cell: Cell) -> Iterator[Row]:
        for name, curve in cell.curves.items():
            columns = curve.x, curve.mean, curve.spread, curve.count.astype(int)
            yield from zip(repeat(name), *(column.tolist() for column in columns))

    return _table(result, ("curve", "x", "mean", "sd", "n"), rows)


def runs(result: Result) -> bytes:
    names = list(dict.fromkeys(name for cell in result.cells for name in cell.units))

    def rows(cell: Cell) -> Iterable[Row]:
        columns = (cell.units[n].tolist() if n in cell.units else repeat(None) for n in names)
        return zip(*columns, strict=False)

    return _table(result, names, rows)


def _table(result: Result, header: Sequence[str], rows: Callable[[Cell], Iterable[Row]]) -> bytes:
    declared, varied = result.experiment.declared, result.experiment.varied
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["cell", *varied, *header])
    for cell in result.cells:
        values = [(name, cell.parameters[name]) for name in varied]
        written = [declared[n].write(v) if isinstance(v, tuple) else v for n, v in values]
        start = [cell.number + 1, *map(_entry, written)]
        writer.writerows([*start, *map(_entry, row)] for row in rows(cell))
    return text.getvalue().encode()


def _entry(value: object) -> object:
    """Empty for NaN; and text can never be taken for a spreadsheet formula."""
    if isinstance(value, str):
        text = printable(value)
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return None if value != value else value
