"""A run's results as figures, tables and pages."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from engine.figures import Dots, Figure, Lines, Listing, Page, Topic
from engine.statistics import Measure
from sigtui.experiment.verdicts import Verdict
from sigtui.runs.result import Cell, Result
from sigtui.views import sweeps
from sigtui.views.words import estimate


def corpus_line(result: Result, *, brief: bool = False) -> str:
    """What the run learned from. It stands wherever a result from a corpus is shown."""
    lines = []
    for number, summary in enumerate(result.record.corpora):
        path = vars(result.grid[result.record.corpus_of_cell.index(number)])["corpus"]
        name = f"{path.rsplit('/', 1)[-1]} corpus"
        size = "" if brief else f", {summary['words']:,} words"
        left_out = f", {len(summary['left_out'])} left out" if summary["left_out"] else ""
        lines.append(f"{name}, {summary['conversations']:,} conversations{size}{left_out}")
    return "; ".join(lines)


def heading(result: Result) -> str:
    """What the numbers below it are numbers of."""
    what = f"{result.record.source} {result.record.changes}".strip()
    return f"{what}, run {result.id}, {result.status}\n{corpus_line(result)}".strip()


def with_earlier(figure: Figure, earlier: Sequence[Figure]) -> Figure:
    """The plot over a faint copy of the last run's curves, if that had the same plot."""
    if not isinstance(figure, Lines):
        return figure
    faint = [
        replace(series, label="last run", band=None, role="earlier")
        for plot in earlier
        if isinstance(plot, Lines) and (plot.title, plot.x_label) == (figure.title, figure.x_label)
        for series in plot.series
        if series.role == "measured"
    ]
    return replace(figure, series=[*figure.series, *faint])


def metric_table(cell: Cell, extent: Literal["headlines", "main", "explained"] = "main") -> Listing:
    rows = [
        [metric.name, *estimate(cell.metrics.get(metric.name, Measure()))]
        + [metric.help] * (extent == "explained")
        for metric in cell.model.metrics(cell.model.parameters)
        if {"headlines": metric.headline, "main": not metric.detail}.get(extent, True)
    ]
    header = ["metric", "value", "95% interval"] + ["meaning"] * (extent == "explained")
    return Listing("", () if extent == "headlines" else header, rows)


def cell_header(result: Result, metric: str) -> list[str]:
    return [*result.experiment.varied, metric, "95% interval"]


def cell_row(result: Result, cell: Cell, metric: str) -> list[str]:
    declared, given = result.experiment.declared, vars(cell.given)
    values = [declared[n].write(given[n]).rsplit("/", 1)[-1] for n in result.experiment.varied]
    value, interval = estimate(cell.metrics.get(metric, Measure()))
    return [*values, value, interval if cell.progress == 1 else f"{int(cell.progress * 100)}% done"]


def cell_table(result: Result, metric: str) -> Listing:
    rows = [cell_row(result, cell, metric) for cell in result.cells]
    return Listing("", cell_header(result, metric), rows)


def against_published(verdicts: Sequence[Verdict]) -> list[Figure]:
    """For each claim that quotes numbers, those beside the measured ones."""
    figures: list[Figure] = []
    for verdict in verdicts:
        if quoted := [item for item in verdict.evidence if item.published is not None]:
            measured = [Measure(item.value, item.low, item.high) for item in quoted]
            published = [Measure(item.published) for item in quoted]
            labels, quantity = [item.cell for item in quoted], quoted[0].quantity
            rows = [
                [item.cell, estimate(theirs)[0], *estimate(ours)]
                for item, ours, theirs in zip(quoted, measured, published, strict=True)
            ]
            groups = {"measured": measured, "published": published}
            figures += [
                Dots(f"{quantity}, against {verdict.source}", quantity, labels, groups),
                Listing("", ["cell", "published", "measured", "95% interval"], rows),
            ]
    return figures


def claim_table(verdicts: Sequence[Verdict]) -> Listing:
    rows = []
    for verdict in verdicts:
        source = f" ({verdict.source})" if verdict.source else ""
        rows.append([verdict.verdict, verdict.says + source])
        details = {"Paper": verdict.paper, "Ours": verdict.measured, "Why": verdict.why}
        rows += [["", f"{name}: {text}"] for name, text in details.items() if text]
        rows.append(["", ""])
    return Listing("Claims", (), rows[:-1])


def cell_figures(cell: Cell) -> list[Figure]:
    return [*cell.model.plots(cell.report), *cell.model.further_plots(cell.report)]


def run_figures(result: Result, metric: str) -> list[Figure]:
    """The figures that stand for the whole run."""
    published = against_published(result.claims)
    if len(result.cells) == 1:
        return [*cell_figures(result.cells[0]), *published]
    own = [*sweeps.own_figures(result), *published]
    overview = None if own else sweeps.overview(result, metric)
    return [overview] if overview else own


def summary(result: Result, metric: str) -> list[Figure]:
    """The run's numbers and verdicts, without plots."""
    single = len(result.cells) == 1
    table = metric_table(result.cells[0]) if single else cell_table(result, metric)
    return [table, *([claim_table(result.claims)] if result.claims else [])]


def leaves(title: str, figures: Sequence[Figure], text: str = "") -> Topic:
    """A topic with a page for each figure; a table without a title stays with the one before."""
    pages: list[list[Figure]] = []
    for figure in figures:
        if pages and not figure.title:
            pages[-1].append(figure)
        else:
            pages.append([figure])
    return Topic(title, [page[0].title for page in pages], lambda at: Page(text, pages[at]))


def topics(result: Result, cell: Cell, metric: str) -> list[Topic]:
    """Everything about a run, for the console's Results tab."""
    corpus = corpus_line(result)
    found = []
    if figures := run_figures(result, metric):
        found.append(leaves("Figures", figures, corpus))
    if len(result.cells) > 1:
        names = list(dict.fromkeys([metric, *result.experiment.metrics]))

        def swept(at: int) -> Page:
            plot = sweeps.overview(result, names[at])
            return Page(corpus, [*filter(None, [plot]), cell_table(result, names[at])])

        found.append(Topic("Sweep", names, swept))
        found.append(leaves("Chosen cell", cell_figures(cell), f"{cell.label} {corpus}"))

    def metrics(at: int) -> Page:
        return Page(corpus, [metric_table(result.cells[at], "explained")])

    found.append(Topic("Metrics", [each.label for each in result.cells], metrics))
    if result.claims:
        found.append(leaves("Claims", [claim_table(result.claims)]))
    return found
