"""Selection: one contract for every strategy, and each measure against an independent one."""

import numpy as np
import pytest
from scipy import stats
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

import alnb
from alnb.classifiers.committee import committee_probabilities
from alnb.strategies import STRATEGIES, mean_kl_divergence, resolve, vote_entropy

TASK = alnb.make_task("sd2", 0.2)
X, Y = TASK.sample(60, seed=0)
X_TEST, Y_TEST = TASK.sample(80, seed=1)


def run(strategy, y=Y, X_test=X_TEST, y_test=Y_TEST, **settings):
    settings = {"initial": range(10), "batch_size": 5, "budget": 15} | settings
    return alnb.learning_curve(X, y, X_test, y_test, strategy=strategy, **settings)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_picks_are_new_rows_that_depend_on_no_hidden_label_or_test_row(strategy):
    picks = run(strategy).queried
    assert len(set(picks)) == 15 and picks.min() >= 10

    flipped = 1 - Y
    seen = np.r_[0:10, picks[:10]]  # the last batch is chosen before its labels are known
    flipped[seen] = Y[seen]
    blind = run(strategy, y=flipped, X_test=X_TEST * 9 + 4, y_test=1 - Y_TEST)
    assert blind.queried.tolist() == picks.tolist()


@pytest.mark.parametrize(
    ("strategy", "uncertainty"),
    [
        ("entropy", lambda p: stats.entropy(p, axis=1)),
        ("least_confident", lambda p: 1 - p.max(axis=1)),
        ("margin", lambda p: -np.diff(np.sort(p), axis=1)[:, -1]),
    ],
)
@pytest.mark.parametrize("n_classes", [2, 4])
def test_uncertainty_sampling_equals_a_plain_loop(strategy, uncertainty, n_classes):
    y, model = Y + (n_classes - 2) * (np.arange(60) % 3 == 0), LogisticRegression()
    known = list(range(20))
    for _ in range(3):
        rest = np.setdiff1d(range(60), known)
        p = clone(model).fit(X[sorted(known)], y[sorted(known)]).predict_proba(X[rest])
        known += rest[np.argsort(-uncertainty(p))[:5]].tolist()
    assert run(strategy, y, classifier=model, initial=range(20)).queried.tolist() == known[20:]


def test_entropy_still_ranks_when_qdas_probabilities_underflow():
    wide, y = alnb.make_task("sd2", 0.2, dimension=10).sample(200, seed=0)
    seen = []

    def watched(pool):
        seen.append(np.mean(pool.probabilities().max(axis=1) == 1))
        return STRATEGIES["entropy"](pool)

    curve = alnb.learning_curve(wide, y, wide, y, range(10), "qda", watched, 150, 150)
    assert seen[0] > 0.5 and curve.tie_share == 0


def test_tie_share_counts_the_picks_that_chance_decided():
    def two_clear_leaders(pool):
        return pool.top(np.arange(len(pool.unlabelled)) < 2)

    curve = run(two_clear_leaders, budget=5)
    assert sorted(curve.queried[:2]) == [10, 11] and curve.tie_share == 3 / 5


def test_mean_kl_divergence_equals_scipys():
    members = np.random.default_rng(0).dirichlet([0.5] * 3, size=(5, 40))
    expected = np.mean([stats.entropy(m, members.mean(axis=0), axis=1) for m in members], axis=0)
    assert mean_kl_divergence(members) == pytest.approx(expected)


def test_a_vanishing_probability_does_not_make_the_divergence_infinite():
    members = np.array([[[5e-324, 1.0]]] + [[[0.0, 1.0]]] * 4)
    assert mean_kl_divergence(members) == pytest.approx([0])


@pytest.mark.parametrize(
    ("chances", "shares"),
    [([0.9, 0.6, 0.7, 0.1, 0.4], [3, 2]), ([1, 1, 1, 1, 1], [5]), ([0.5, 1, 1, 1, 1], [9, 1])],
)
def test_vote_entropy_is_the_entropy_of_the_vote_shares(chances, shares):
    members = np.array([[[1 - p, p]] for p in chances])
    assert vote_entropy(members) == pytest.approx([stats.entropy(shares)])


def test_the_committee_has_the_papers_five_members():
    seen = []

    def watched(pool):
        seen.append(committee_probabilities(pool))
        return pool.unlabelled[:5]

    run(watched, initial=range(15), budget=5)
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    models = [LogisticRegression(C=1000, tol=1e-9), *map(KNeighborsClassifier, (5, 15))]
    assert seen[0].shape == (5, 45, 2)
    for member, model in zip(seen[0], models, strict=False):
        assert member == pytest.approx(model.fit(Z[:15], Y[:15]).predict_proba(Z[15:]), abs=1e-4)
    assert np.allclose(seen[0][4] * 500, (seen[0][4] * 500).round())  # votes of 500 trees


@pytest.mark.parametrize(
    ("strategy", "message"),
    [("entrpy", "Did you mean 'entropy'"), ("no_such:f", "PYTHONPATH"), (3, "is a function")],
)
def test_an_unknown_strategy_is_refused(strategy, message):
    with pytest.raises(ValueError, match=message):
        resolve(strategy)
