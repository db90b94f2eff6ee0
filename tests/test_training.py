"""The parts of training whose faults would only show as slightly worse weights."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from training.batches import training_verbs
from training.clustering import agreement, cluster
from training.words import Words


def test_a_short_sentence_is_shared_by_its_words_and_a_long_one_is_cut_around_each():
    table = pd.DataFrame(
        [
            {"begin": 0, "length": 3, "first": 0, "count": 1},
            {"begin": 0, "length": 3, "first": 1, "count": 2},
            {"begin": 3, "length": 10, "first": 5, "count": 1},
            {"begin": 3, "length": 10, "first": 9, "count": 1},
        ]
    )
    words = Words(pieces=np.arange(100, 113), table=table)

    windows = words.located.windows(np.array([3, 0, 2, 1]), width=3)

    assert windows.pieces.reshape(3, 5).tolist() == [
        [0, 100, 101, 102, 2],
        [0, 107, 108, 109, 2],
        [0, 110, 111, 112, 2],
    ]
    assert windows.pieces[windows.word_pieces()].tolist() == [112, 100, 108, 101, 102]


def test_a_verb_of_a_development_set_is_trained_on_from_no_source():
    rows = [
        ("frenchsemeval_dev", "lire"),
        ("modern_dev", "filer"),
        ("littre", "lire"),
        ("corpus", "filer"),
        ("corpus", "battre"),
    ]
    table = pd.DataFrame(rows, columns=["source", "lemma"]).assign(pos="VERB")
    words = Words(pieces=np.zeros(0, int), table=table)

    assert training_verbs(words, "littre", "corpus")["lemma"].tolist() == ["battre"]


def test_a_stray_line_joins_the_nearest_sense():
    angles = np.array([0.0, 0.1, 1.5, 1.6, 2.6])
    vectors = np.column_stack([np.cos(angles), np.sin(angles)])

    found = cluster(vectors, cuts=[0.2])[0.2]

    assert pd.factorize(found)[0].tolist() == [0, 0, 1, 1, 1]


def test_agreement_is_bcubed_and_the_adjusted_rand_index():
    gold, found = np.array([0, 0, 0, 1, 1]), np.array([1, 1, 2, 2, 2])

    scores = agreement(gold, found)

    assert scores.precision == pytest.approx((1 + 1 + 1 / 3 + 2 / 3 + 2 / 3) / 5)
    assert scores.recall == pytest.approx((2 / 3 + 2 / 3 + 1 / 3 + 1 + 1) / 5)
    assert scores.rand == pytest.approx(adjusted_rand_score(gold, found))
