"""A study's folds, their word vectors, and how they are cut into blocks of work."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

from engine.corpus import Corpus
from engine.dyad.conditions import ROLES
from engine.dyad.folds import Fold
from engine.dyad.parameters import DyadParameters
from engine.dyad.vectors import WordVectors, bigram_counts, word_vectors
from engine.dyad.wiring import Wiring

# Every step passes over a block's working weights, so they should stay in the processor's cache.
_WEIGHTS_IN_A_BLOCK = 100_000
_VECTOR_ENTRIES_IN_A_BLOCK = 6_000_000


@dataclass(frozen=True)
class Study:
    parameters: DyadParameters  # Fitted to the corpus.
    corpus: Corpus

    @cached_property
    def wiring(self) -> Wiring:
        return Wiring(self.parameters)

    @cached_property
    def tokens(self) -> int:
        return sum(talk.tokens.size for talk in self.corpus.conversations)

    @property
    def folds(self) -> int:
        return self.parameters.folds or 0

    def fold(self, number: int) -> Fold:
        return Fold(self.corpus, self.parameters, number)

    def vectors(self, fold: Fold) -> WordVectors:
        p = self.parameters
        talks = self.corpus.conversations if p.lsa_fit == "all" else fold.talks(fold.training)
        counts = bigram_counts(talks, len(self.corpus.vocabulary))
        return word_vectors(counts, p.dimensions, unit=p.vectors == "unit")

    @cached_property
    def blocks(self) -> list[range]:
        """The folds of each block, as evenly as they divide."""
        most = min(
            _WEIGHTS_IN_A_BLOCK // (self._working_subnetworks * self.wiring.weight_count),
            _VECTOR_ENTRIES_IN_A_BLOCK // self._vector_entries,
        )
        count = ceil(self.folds / max(most, 1))
        edges = [self.folds * block // count for block in range(count + 1)]
        return list(map(range, edges, edges[1:]))

    # Rough seconds on one core. They size strides and weigh progress, and change no result.

    @property
    def preparing_seconds(self) -> float:
        """For one fold's word vectors and baselines."""
        return 0.005 + 1e-7 * self.tokens + 5e-7 * self._vector_entries

    def step_seconds(self, folds: int) -> float:
        wiring = self.wiring
        elements = wiring.weight_count + 8 * (wiring.input_size + wiring.output_size)
        return 1.2e-5 + 5e-10 * folds * self._working_subnetworks * elements

    def block_seconds(self, folds: int) -> float:
        steps = self.tokens * (self.parameters.passes * (self.folds - 1) + 2) / self.folds
        return folds * self.preparing_seconds + steps * self.step_seconds(folds)

    @property
    def _working_subnetworks(self) -> int:
        """In one fold. A control that trains apart has dyads of its own."""
        p = self.parameters
        return len(p.conditions) * len(ROLES) * (2 if p.control == "train" else 1)

    @property
    def _vector_entries(self) -> int:
        return len(self.corpus.vocabulary) * self.parameters.dimensions
