"""The wider study's strategies against scikit-activeml's, and its score against scikit-learn's."""

from runpy import run_path
from types import SimpleNamespace

import numpy as np
import pytest
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import Badge, Clue, TypiClust
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, average_precision_score

import alnb
from alnb.resources import data_folder

parts = SimpleNamespace(**run_path(str(data_folder() / "wider" / "wider_parts.py")))
START, BATCH, SEED = 20, 6, 7


def step(seed, **rng):
    """A pool for our strategies, and the same rows, labels and model for the library's."""
    X, y = make_classification(600, 8, n_informative=5, n_classes=4, random_state=seed)
    X, known = X.astype(np.float32).astype(float), np.where(np.arange(600) < START, y, np.nan)
    model = SklearnClassifier(LogisticRegression(), classes=[0, 1, 2, 3]).fit(X, known)
    pool = SimpleNamespace(
        points=X,
        labelled=np.arange(START),
        unlabelled=np.arange(START, 600),
        batch_size=BATCH,
        probabilities=lambda: model.predict_proba(X[START:]),
        rng=SimpleNamespace(integers=lambda most: SEED, **rng),
    )
    return pool, X, known, model


@pytest.mark.parametrize("seed", range(3))
def test_badge_gives_every_row_the_librarys_chance(seed):
    def as_the_library_did(n, p):
        chances.append(p)
        return theirs[len(chances)] - START

    chances, (pool, X, y, model) = [], step(seed, choice=as_the_library_did)
    theirs, due = Badge(random_state=0).query(X, y, model, batch_size=BATCH, return_utilities=True)
    assert parts.badge(pool).tolist() == list(theirs)
    assert np.array(chances) == pytest.approx(np.nan_to_num(due[1:, START:]), abs=1e-9)


def test_badge_fills_its_batch_when_the_model_is_sure_of_every_row():
    pool = step(0, choice=np.random.default_rng(0).choice)[0]
    pool.probabilities = lambda: np.eye(4)[np.arange(580) % 4]
    assert len(set(parts.badge(pool).tolist())) == BATCH


@pytest.mark.parametrize("seed", range(3))
def test_clue_picks_the_librarys_rows(seed):
    pool, X, y, model = step(seed)
    library = Clue(cluster_algo_dict={"random_state": SEED}, random_state=0)
    assert parts.clue(pool).tolist() == library.query(X, y, model, batch_size=BATCH).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_typiclust_picks_among_the_librarys_rows(seed):
    pool, X, y, _ = step(seed, random=np.random.default_rng(0).random)
    libraries = (
        TypiClust(random_state=i, cluster_algo_dict={"random_state": SEED}) for i in range(5)
    )
    batches = [
        set(one.query(X, y, batch_size=BATCH).tolist()) for one in libraries
    ]  # sizes can tie
    assert set(parts.typiclust(pool).tolist()) in batches


def test_the_score_is_accuracy_or_the_rare_class_average_precision():
    X, y = make_classification(300, weights=[0.9], flip_y=0.1, random_state=0)
    for labels in (y, 1 - y):
        model = LogisticRegression().fit(X, labels)
        due = average_precision_score(y, LogisticRegression().fit(X, y).decision_function(X))
        assert parts.score(model, X, labels) == pytest.approx(due)
    model = LogisticRegression().fit(X, three := np.arange(300) % 3)
    assert parts.score(model, X, three) == accuracy_score(three, model.predict(X))


def test_taking_turns_spreads_a_batch_evenly_over_the_predicted_classes():
    def watched(pool):
        batch, p = parts.entropy_in_turns(pool), pool.probabilities()
        chosen, doubt = np.isin(pool.unlabelled, batch), -(p * np.log(p)).sum(axis=1)
        for code in range(4):
            rows = p.argmax(axis=1) == code
            seen.append(
                (chosen[rows].sum(), doubt[rows & chosen].min() > doubt[rows & ~chosen].max())
            )
        return batch

    X, y = make_classification(600, 8, n_informative=5, n_classes=4, random_state=0)
    seen = []
    alnb.learning_curve(X, y, X, y, range(40), strategy=watched, batch_size=12, budget=12)
    assert seen == [(3, True)] * 4
