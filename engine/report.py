"""What a block of work has to show. Reports of blocks join into the report of their cell."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.statistics import Floats

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Curve:
    """A quantity at each sample point `x`, over runs. A point not yet reached has no count."""

    x: Floats
    # Rows: the count of runs, the sum of their values, the sum of their squares.
    sums: Floats

    @property
    def count(self) -> Floats:
        return np.asarray(self.sums[0])

    @property
    def mean(self) -> Floats:
        return self._per_run(self.sums[1])

    @property
    def spread(self) -> Floats:
        """The standard deviation over runs."""
        return np.sqrt(np.maximum(self._per_run(self.sums[2]) - self.mean**2, 0))

    def _per_run(self, total: Floats) -> Floats:
        return total / np.where(self.count > 0, self.count, np.nan)


def tally(values: NDArray[np.floating]) -> Floats:
    """One column of `Curve.sums`, from each run's value. NaN does not count."""
    present = values[~np.isnan(values)].astype(np.float64)
    return np.array([present.size, present.sum(), np.square(present).sum()])


@dataclass(frozen=True)
class Report:
    curves: dict[str, Curve] = field(default_factory=dict)
    # Columns with a row for each game or subnetwork, NaN where not known yet. Every metric is
    # computed from these alone, and they are exported as they stand.
    units: Arrays = field(default_factory=dict)
    # Final weights, with games or dyads on the first axis, and arrays that say whose they are.
    weights: Arrays = field(default_factory=dict)

    @staticmethod
    def join(reports: Sequence["Report"]) -> "Report":
        curves: dict[str, Curve] = {}
        for report in reports:
            for name, curve in report.curves.items():
                earlier = curves[name].sums if name in curves else 0
                curves[name] = Curve(curve.x, earlier + curve.sums)
        units = _stacked([report.units for report in reports])
        return Report(curves, units, _stacked([report.weights for report in reports]))

    def with_weights_within(self, budget: int, at_least: int) -> "Report":
        """This report with the weights of its first runs only, as many as fit `budget` bytes."""
        row_bytes = sum(array[:1].nbytes for array in self.weights.values())
        kept = max(at_least, budget // max(row_bytes, 1))
        return replace(self, weights={k: array[:kept].copy() for k, array in self.weights.items()})


def _stacked(tables: Sequence[Arrays]) -> Arrays:
    filled = [table for table in tables if table]
    names = filled[0] if filled else ()
    return {name: np.concatenate([table[name] for table in filled]) for name in names}
