"""From an experiment to cells that can run. All bad input is found here, before any work."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

from engine.corpus import CorpusParameters
from engine.errors import InputError
from engine.parameters import Parameters
from sigtui.experiment.experiment import Experiment

if TYPE_CHECKING:
    from sigtui.transcripts import Reading

MAX_CORPORA = 64


@dataclass(frozen=True)
class Plan:
    experiment: Experiment
    readings: list["Reading"]
    # For each cell, the place of its corpus in `readings`. Empty for a model without one.
    corpus_of_cell: list[int]


def plan(experiment: Experiment) -> Plan:
    grid = experiment.grid()
    wanted = [corpus_parameters(cell) for cell in grid]
    distinct = [each for each in dict.fromkeys(wanted) if each is not None]
    if len(distinct) > MAX_CORPORA:
        raise InputError(f"A run may read {MAX_CORPORA} corpora at most.", "corpus")
    readings = [require_conversations(read_corpus(each)) for each in distinct]
    places = [distinct.index(each) for each in wanted if each is not None]
    for number, cell in enumerate(grid):
        try:
            experiment.model_type(cell, readings[places[number]].corpus if places else None)
        except InputError as error:
            raise experiment.in_cell(error, vars(cell)) from None
    return Plan(experiment, readings, places)


def corpus_parameters(cell: Parameters) -> CorpusParameters | None:
    """Those of a cell's values that decide how its corpus is read, if it has one."""
    if not isinstance(cell, CorpusParameters):
        return None
    names = [field.name for field in fields(CorpusParameters) if field.name != "seed"]
    return CorpusParameters(**{name: getattr(cell, name) for name in names})


def read_corpus(parameters: CorpusParameters) -> "Reading":
    from sigtui.transcripts import read  # The games, and the first screen, do without it.

    return read(parameters)


def first_reading(experiment: Experiment) -> "Reading":
    """The corpus of the first cell, whatever is left of it."""
    parameters = corpus_parameters(experiment.grid()[0])
    if parameters is None:
        raise InputError(f"The {experiment.model} model reads no corpus.")
    return read_corpus(parameters)


def require_conversations(reading: "Reading") -> "Reading":
    if not reading.corpus.conversations:
        left_out = reading.summary.left_out
        reasons = "".join(f" {item.source}: {item.reason.rstrip('.')}." for item in left_out[:3])
        more = f" And {len(left_out) - 3} more." if len(left_out) > 3 else ""
        raise InputError(f"No conversation is left in the corpus.{reasons}{more}", "corpus")
    return reading
