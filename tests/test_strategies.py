"""Selection: one contract for every strategy, and each measure against an independent one."""

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.base import clone
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import alnb
from alnb.classifiers.learners import EstimatorLearner
from alnb.learning.committee import committee_probabilities
from alnb.learning.curves import next_rows
from alnb.learning.strategies import STRATEGIES, mean_kl_divergence, name_of, resolve, vote_entropy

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


UNEVEN = X * [1000, 0.01] + 7
STANDARD = stats.zscore(X)


@pytest.mark.parametrize("classifier", ["rf", LogisticRegression()])
def test_k_centre_equals_brute_force_whatever_the_features_units(classifier):
    known, distances = list(range(10)), cdist(STANDARD, STANDARD)
    for _ in range(15):
        known.append(distances[:, known].min(axis=1).argmax())
    curve = alnb.learning_curve(UNEVEN, Y, UNEVEN, Y, range(10), classifier, "k_centre", 5, 15)
    assert curve.queried.tolist() == known[10:] and curve.tie_share == 0


def test_k_centre_takes_one_of_each_repeated_row_first_and_counts_its_ties():
    rows = sparse.csr_matrix(np.tile(np.eye(6), (10, 1)))
    curve = alnb.learning_curve(rows, Y, rows, Y, [0, 6, 12, 18], "logreg", "k_centre", 4, 12)
    assert sorted(curve.queried[:5] % 6) == [1, 2, 3, 4, 5] and curve.tie_share == 1


@pytest.mark.parametrize("model", [LogisticRegression(), SVC()])
@pytest.mark.parametrize("beta", [1, 3])
def test_density_weighting_equals_its_formula(model, beta):
    density = np.exp(-cdist(STANDARD, STANDARD, "sqeuclidean") / 2).mean(axis=1)
    log_odds = clone(model).fit(X[:10], Y[:10]).decision_function(X[10:])
    if isinstance(model, SVC):
        log_odds = stats.percentileofscore(abs(log_odds), abs(log_odds))
    p = expit(-abs(log_odds))
    expected = 10 + np.argsort(-stats.entropy([p, 1 - p]) * density[10:] ** beta)[:20]
    strategy = resolve("density_weighted", {"beta": beta})
    picks = run(strategy, classifier=model, batch_size=20, budget=20).queried
    assert picks.tolist() == expected.tolist() != (10 + np.argsort(abs(p - 0.5))[:20]).tolist()


@pytest.mark.parametrize("n_classes", [2, 10])
def test_density_weighting_beats_random_labels_with_a_classifier_of_no_probabilities(n_classes):
    rows, digit = load_digits(return_X_y=True)
    data = rows[:800], digit[:800] % n_classes, rows[800:1200], digit[800:1200] % n_classes
    ours, chance = (
        alnb.learning_curve(*data, range(30), SVC(), strategy, 10, 100)
        for strategy in ("density_weighted", "random")
    )
    assert ours.scores.mean() > chance.scores.mean()
    assert "ranked its decision values" in next(iter(ours.notes))


class Sharp(SVC):
    """Its probabilities round to 0 and 1 everywhere."""

    decides_by_log_odds = True

    def decision_function(self, X):
        return 1e9 * super().decision_function(X)

    def predict_proba(self, X):
        return expit(np.outer(self.decision_function(X), [-1, 1]))


def test_a_classifier_that_declares_its_log_odds_keeps_its_order_of_doubt():
    sharp, plain = (run("margin", classifier=model) for model in (Sharp(), SVC()))
    assert sharp.queried.tolist() == plain.queried.tolist() and sharp.tie_share == 0


def test_a_large_tables_density_is_estimated_from_a_sample():
    rows, y = TASK.sample(2500, seed=2)
    kept = []

    def watched(pool):
        kept.append(pool.memory.kept)
        return STRATEGIES["density_weighted"](pool)

    alnb.learning_curve(rows, y, X_TEST, Y_TEST, strategy=watched, budget=1)
    exact = np.exp(-cdist(*[stats.zscore(rows)] * 2, "sqeuclidean") / 2).mean(axis=1)
    assert kept[0]["density"] == pytest.approx(exact, abs=0.04)  # four standard errors


@pytest.mark.parametrize("strategy", ["random", "entropy", "k_centre"])
def test_one_step_alone_is_the_loops_first_step(strategy):
    learner, rng = EstimatorLearner(LogisticRegression(), X, X[:1], 2, 0), np.random.default_rng(0)
    batch, notes = next_rows(learner, resolve(strategy), np.arange(10), Y[:10], 5, rng)
    assert batch.tolist() == run(strategy, classifier=LogisticRegression()).queried[:5].tolist()
    assert not notes


def from_the_end(pool, skip):
    return pool.unlabelled[::-1][skip : skip + pool.batch_size]


class FromTheEnd:
    def __init__(self, skip):
        self.skip = skip

    def __call__(self, pool):
        return from_the_end(pool, self.skip)


@pytest.mark.parametrize("strategy", [from_the_end, FromTheEnd])
def test_a_function_or_a_class_takes_arguments(strategy):
    made = resolve(strategy, {"skip": 2})
    assert run(made, budget=5).queried.tolist() == [57, 56, 55, 54, 53]
    assert name_of(made) == strategy.__name__
    with pytest.raises(ValueError, match=f"{strategy.__name__}.*'skip'"):
        resolve(strategy)
    with pytest.raises(ValueError, match="'skipp'"):
        resolve(strategy, {"skip": 1, "skipp": 2})


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ("entrpy", "Did you mean 'entropy'"),
        ("no_such:f", "PYTHONPATH"),
        ("a b:f", "module:attribute"),
        (3, "is a function"),
        (lambda X, y, model: 0, "cannot be called with a pool alone.*'y'.*one argument"),
        (lambda: 0, "cannot be called with a pool alone"),
        ("mistyped:f", r"SyntaxError.*mistyped.py, line 2.*Mend its module"),
        ("crashing:f", "NameError: name 'np' is not defined"),
    ],
)
def test_an_unusable_strategy_is_refused_in_one_line(strategy, message, tmp_path, monkeypatch):
    (tmp_path / "mistyped.py").write_text("x = 1\ndef f(pool)\n    return 1\n")
    (tmp_path / "crashing.py").write_text("x = np.ones(3)\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ValueError, match=message) as caught:
        resolve(strategy)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("classifier", ["logreg", LogisticRegression(C=1000, tol=1e-9)])
def test_a_strategys_weights_reach_the_fit_as_scikit_learns_sample_weight(classifier):
    weights, models = np.random.default_rng(0).exponential(size=45), []

    def weighing(pool):
        models.append((pool.features, pool.labelled, pool.labels, pool.log_odds(), pool.unlabelled))
        pool.weigh(weights)
        return pool.unlabelled[: pool.batch_size]

    sizes = {"pool_size": 20, "steps": 2, "test_size": 50, "n_random": 2, "optimum_sets": 0}
    alnb.run_experiment("sd10", classifier=classifier, methods=[weighing], **sizes)
    X, rows, y, log_odds, rest = models[1]
    expected = LogisticRegression(C=1000, tol=1e-9).fit(X[rows], y, weights[rows])
    assert log_odds == pytest.approx(expected.decision_function(X[rest]), abs=1e-3)
    with pytest.raises(ValueError, match="RidgeQDA takes no weights"):
        alnb.run_experiment("sd10", classifier="qda", methods=[weighing], **sizes)
