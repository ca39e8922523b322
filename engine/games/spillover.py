"""Franke's (2014) game of atoms and pairs, learned with spill-over and lateral inhibition."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from engine.corpus import Corpus
from engine.figures import Figure, Lines, Series
from engine.games import atoms
from engine.games.chances import Chances
from engine.games.game import Game, Shape
from engine.games.parameters import SpilloverParameters
from engine.games.stepper import GameModel, Phase, weights_in
from engine.model import Metric
from engine.report import Arrays, Report
from engine.statistics import Measure, exact, mean_of, share_of

_ABOUT = """\
States and signals are atoms (A, B, C) and pairs of atoms (AB, AC, BC). A sender and a receiver \
first play with atoms only, and settle on a code: a signal m_X for each state X. Then the pairs \
join the game. Does the sender, in a state XY that it has never seen, send the compositional \
signal m_XY?

A success strengthens the choice made, and spills over to similar states and signals: a pair is \
like each of its atoms by `similarity`. It also weakens, by `inhibition`, the other signals for \
that state and the other states for that signal.

The first plot is the reward that the next round can expect, over all runs. The second is the \
chance, in a state XY, of the compositional signal m_XY and of a part m_X, over the runs with a \
code. The mean field is Franke's limit for m_XY before the full game begins. Bands are one \
standard deviation over runs."""

_METRICS = (
    Metric("p_compositional_unseen", "p(m_XY) in a state XY that was never seen.", headline=True),
    Metric("mean_field", "Franke's limit for p_compositional_unseen.", headline=True),
    Metric("code_rate", "Runs with a code for the atoms after the simple phase.", headline=True),
    Metric("p_part_unseen", "p(m_X) in a state XY that was never seen."),
    Metric("p_compositional_final", "p(m_XY) in state XY after the full phase.", headline=True),
    Metric("p_part_final", "p(m_X) in state XY after the full phase."),
    Metric("expected_success", "The chance that the full game's next round succeeds."),
)


class Spillover(GameModel[SpilloverParameters]):
    name = "spillover"
    family = "RL game"
    preset = "franke-spillover"
    about = _ABOUT
    parameter_type = SpilloverParameters
    curves = ("reward", "p_compositional", "p_part")

    def __init__(self, parameters: SpilloverParameters, corpus: Corpus | None = None) -> None:
        super().__init__(parameters)
        items = parameters.atoms * (parameters.atoms + 1) // 2
        self.shape = Shape(items, items)
        self.runs = parameters.runs
        phases = Phase(parameters.simple_rounds, parameters.atoms), Phase(parameters.full_rounds)
        self.phases = [phase for phase in phases if phase.rounds]

    @property
    def _similarities(self) -> list[float]:
        """Among states, and among signals."""
        given = self.parameters
        own = given.state_similarity, given.signal_similarity
        return [given.similarity if value is None else value for value in own]

    @cached_property
    def game(self) -> Game:
        given = self.parameters
        of_states, of_signals = (atoms.similarity(given.atoms, s) for s in self._similarities)
        return Game(
            self.shape,
            given.initial_weight,
            state_similarity=of_states,
            signal_similarity=of_signals,
            inhibition=given.inhibition,
        )

    @property
    def mean_field(self) -> float | None:
        """The limit of p(m_XY | XY) while a perfect code for the atoms is played."""
        of_states, of_signals = self._similarities
        both = of_states * of_signals
        growth = (self.parameters.atoms - 1) * both + max(of_states - self.parameters.inhibition, 0)
        return both / growth if growth else None

    @classmethod
    def metrics(cls, parameters: SpilloverParameters) -> Sequence[Metric]:
        return _METRICS

    def start(self, block: int) -> Arrays:
        state = super().start(block)
        runs = len(state["run"])
        # What the simple phase ended with, or has reached so far.
        state["code"] = np.full((runs, self.parameters.atoms), atoms.NO_CODE)
        state["unseen"] = np.full((runs, 2), np.nan)
        return state

    @classmethod
    def observe(cls, cells: Sequence[tuple[Self, int]], runs: Arrays, played: int) -> Arrays:
        """Also keeps `code` and `unseen` in `runs` up to date."""
        first = cells[0][0]
        given, weights = first.parameters, weights_in(runs)
        simple = played <= given.simple_rounds
        in_play = Chances.of(weights, given.atoms if simple else None)
        if simple or not given.simple_rounds:
            runs["code"] = atoms.code_of(in_play if simple else Chances.of(weights, given.atoms))
        whole, part = choices = atoms.choices_in_pairs(weights.sender[:, 0], runs["code"])
        if simple:
            runs["unseen"] = choices.T.copy()
        reward = in_play.success(1 / len(in_play.message))
        return {"reward": reward, "p_compositional": whole, "p_part": part}

    def units(self, state: Arrays) -> Arrays:
        weights, code, played = weights_in(state), state["code"], state["played"]
        has_code = code[:, 0] != atoms.NO_CODE
        past_simple = played >= self.parameters.simple_rounds
        final = np.where(past_simple, atoms.choices_in_pairs(weights.sender[:, 0], code), np.nan)
        success = Chances.of(weights).success(1 / self.shape.states)
        return {
            "has_code": np.where(played > 0, has_code, np.nan),
            "p_compositional_unseen": state["unseen"][:, 0].copy(),
            "p_part_unseen": state["unseen"][:, 1].copy(),
            "p_compositional_final": final[0],
            "p_part_final": final[1],
            "expected_success": np.where(past_simple, success, np.nan),
        }

    def measure(self, units: Arrays) -> dict[str, Measure]:
        has_code = np.asarray(units.get("has_code", ()))
        special = {"code_rate": share_of(has_code), "mean_field": exact(self.mean_field)}
        return {
            name: special.get(name)
            or mean_of(np.where(has_code == 1, units.get(name, ()), np.nan), (0, 1))
            for name in (metric.name for metric in _METRICS)
        }

    def plots(self, report: Report) -> Sequence[Figure]:
        simple_rounds, two_phases = self.parameters.simple_rounds, len(self.phases) == 2
        # A log scale would squeeze the second phase into the last few columns.
        rounds = (0, self.rounds) if two_phases else (1, max(self.rounds, 2))
        marks = [(simple_rounds, "full game")] if two_phases else []

        def series(label: str, name: str) -> Series:
            return Series.of(label, self.curve(report, name), (0, 1))

        def lines(title: str, y_label: str, shown: Sequence[Series]) -> Lines:
            return Lines(title, "round", y_label, shown, rounds, (0, 1), not two_phases, marks)

        choices = [series("m_XY", "p_compositional"), series("m_X", "p_part")]
        if self.mean_field is not None and simple_rounds:
            choices.append(Series.level("mean field", self.mean_field, (rounds[0], simple_rounds)))
        return [
            lines("Reward per round", "reward", [series("reward", "reward")]),
            lines("Choice in a complex state", "chance", choices),
        ]
