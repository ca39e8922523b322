"""The games against compiled loops and evoke, the cost of each rule, and growth with the job."""

from collections.abc import Iterator

from benchmarks.timing import Finding


def findings() -> Iterator[Finding]:
    # Imported here, since numba is slow to load.
    from benchmarks.games import against_rivals, costs

    yield from against_rivals.findings()
    yield from costs.findings()
