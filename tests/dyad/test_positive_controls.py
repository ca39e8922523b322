"""A link that is not wired gives a null result too. Each has a corpus on which it must help."""

import numpy as np
import pytest

from tests.dyad.corpora import corpus_of, dyad
from tests.playing import play


def measured(corpus, **parameters):
    cell = dyad(corpus, **{"learning_rate": 0.2} | parameters)
    return cell.measure(play(cell).units)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def echoes(rng, talks, turns, words):
    """Each turn opens with the word that closed the one before."""
    said = rng.integers(words, size=(talks, turns + 1))
    return corpus_of(np.lib.stride_tricks.sliding_window_view(said, 2, axis=1))


def test_an_agents_own_links_carry_a_word_across_turns(rng):
    corpus = echoes(rng, talks=16, turns=500, words=6)
    measures = measured(corpus, conditions=("isolated", "forward", "integrated"))
    assert measures["gain_forward"].value == pytest.approx(0.02, abs=0.01)
    assert measures["gain_integrated"].value == pytest.approx(0.045, abs=0.01)
    assert measures["gain_forward"].low > 0.01
    assert measures["gain_integrated"].low > 0.025
    # Comprehension has no link in forward, and so nothing to gain.
    assert abs(measures["gain_forward_a_comprehension"].value) < 0.01
    assert measures["gain_integrated_a_comprehension"].low > 0.02


def test_common_ground_reveals_a_conversations_favourite_word(rng):
    # Short conversations, or the weights themselves would follow each favourite.
    favourites = rng.integers(2, size=(600, 1, 1))
    corpus = corpus_of(np.where(rng.random((600, 3, 12)) < 0.75, favourites, 1 - favourites))
    conditions = ("forward", "common_ground")
    measures = measured(corpus, conditions=conditions, folds=6, dimensions=3, learning_rate=0.05)
    assert measures["gain_common_ground"].low > 0.01


def test_shared_state_tells_the_listener_what_only_the_speaker_remembers(rng):
    corpus = echoes(rng, talks=16, turns=500, words=2)
    measures = measured(corpus, conditions=("forward", "shared_state"), dimensions=3)
    assert measures["gain_shared_state"].low > 0.01
    for agent in "ab":
        assert measures[f"gain_shared_state_{agent}_comprehension"].low > 0.02


def test_the_turn_gate_counts_words_where_the_last_word_says_nothing(rng):
    corpus = corpus_of(rng.integers(6, size=(6, 300, 2)))
    measures = measured(corpus, conditions=("forward",), turn_gate=True)
    assert measures["gate_auc_forward"].low > 0.95
    assert measures["gate_auc_lookup"].value == pytest.approx(0.75, abs=0.03)
    assert measures["gate_shuffled_forward"].value == pytest.approx(0.5, abs=0.03)


def test_a_channel_that_foretells_the_next_word_helps(rng):
    def pitch(words):
        return [[120.0 + 80 * following] for following in words[1:]] + [[np.nan]]

    talks = rng.integers(2, size=(6, 80, 8))
    settings = {"conditions": ("forward",), "dimensions": 3, "learning_rate": 0.05}
    deaf = measured(corpus_of(talks), **settings)["cosine_forward"]
    hearing = measured(corpus_of(talks, pitch), channels=("pitch",), **settings)["cosine_forward"]
    assert hearing.low > deaf.high + 0.15
