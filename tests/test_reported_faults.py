"""Faults that users of other active-learning libraries report: a test for each kind."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_blobs, make_classification
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import alnb
from alnb.learning.strategies import mean_kl_divergence

X, Y = make_classification(120, 4, n_redundant=0, random_state=0)
QUICK = {"repeats": 2, "budget": 3, "n_jobs": 1}


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr("alnb.answers.comparison.RESAMPLES", 20)


def curve(X=X, y=Y, **given):
    """On the first 80 rows, scored on the rest."""
    rows, y = getattr(X, "iloc", X), np.asarray(y)
    given = {"initial": range(10), "budget": 5} | given
    return alnb.learning_curve(rows[:80], y[:80], rows[80:], y[80:], **given)


def spy(seen, what):
    """A random strategy that records `what(pool)` at each step."""

    def spying(pool):
        seen.append(what(pool))
        return pool.top(np.zeros(len(pool.unlabelled)))

    return spying


def test_a_rare_class_is_in_every_start():
    X, y = make_blobs([196, 4], random_state=0)
    seen = []
    strategy = spy(seen, lambda pool: np.bincount(pool.labels, minlength=2).tolist())
    result = alnb.compare(X, y, "qda", [strategy], 10, 1, 1, 40, "accuracy", n_jobs=1)
    assert seen == [[8, 2]] * 40
    assert "One class holds 98%" in repr(result)


def test_a_committee_that_sees_one_class_is_counted():
    result = curve(initial=np.flatnonzero(Y[:80] == 0)[:5], strategy="qbc", budget=1)
    counts = [n for note, n in result.notes.items() if "only one class" in note]
    assert counts[0] >= 6  # five members, and the classifier under test


def test_fallbacks_are_shown():
    result = alnb.compare(X, Y, "svm", n_initial=2, **QUICK)
    ((note, count),) = result.notes.items()
    assert "too few to cross-validate" in note and count >= 4
    assert f"{note} ({count} times)" in repr(result)
    assert f"{note} ({count} times)" in result._repr_html_()


@pytest.mark.parametrize("model", [DummyClassifier(), DecisionTreeClassifier()])
def test_ties_break_at_random_and_by_the_seed(model):
    order = np.r_[np.argsort(Y[:80], kind="stable"), 80:120]
    given = {"classifier": model, "initial": [0, 1, 78, 79], "budget": 20, "batch_size": 20}
    runs = [curve(X[order], Y[order], seed=seed, **given) for seed in (0, 0, *range(1, 20))]
    assert runs[0].queried.tolist() == runs[1].queried.tolist() != runs[2].queried.tolist()
    assert runs[0].tie_share == 1
    assert np.mean([run.queried for run in runs[1:]]) == pytest.approx(39.5, abs=4)


def test_ties_are_reported():
    assert "decided 100% of the picks" in repr(alnb.compare(X, Y, DummyClassifier(), **QUICK))


def test_the_last_batch_is_what_is_left():
    result = curve(initial=range(73), batch_size=5, budget=None)
    assert result.n_labels.tolist() == [73, 78, 80]
    assert sorted(result.queried) == list(range(73, 80))


def test_positions_not_index_labels():
    index = np.resize([7, 7, 9], len(X))
    frame, labels = pd.DataFrame(X, index=index), pd.Series(Y, index=index)
    model = make_pipeline(GaussianNB())
    assert np.array_equal(curve(frame, classifier=model).queried, curve(classifier=model).queried)
    for classifier in (model, "logreg"):
        pd.testing.assert_frame_equal(
            alnb.compare(frame, labels, classifier, **QUICK).summary,
            alnb.compare(X, Y, classifier, **QUICK).summary,
        )


def test_certain_members_that_disagree():
    assert mean_kl_divergence(np.array([[[1.0, 0]], [[0, 1.0]]])) == pytest.approx([np.log(2)])


@pytest.mark.parametrize("classifier", ["logreg", "qda", "svm", GaussianNB()])
def test_columns_stay_aligned_when_a_class_appears(classifier):
    y = np.tile([0, 1, 2], 40)
    X = np.eye(3)[y] * 10 + np.random.default_rng(0).normal(0, 0.01, (120, 3))
    seen = []

    def buy_the_middle_class(pool):
        seen.append((pool.probabilities(), y[pool.unlabelled]))
        return pool.unlabelled[y[pool.unlabelled] == 1][:3]

    given = {"initial": [0, 2, 3, 5], "batch_size": 3, "budget": 6}
    curve(X, y, classifier=classifier, strategy=buy_the_middle_class, **given)
    (before, truth_before), (after, truth_after) = seen
    assert (before[:, 1] == 0).all() and (before[truth_before == 2].argmax(axis=1) == 2).all()
    assert (after.argmax(axis=1) == truth_after).all()


def test_one_seed_one_curve_and_the_callers_estimator_untouched():
    model = make_pipeline(make_pipeline(RBFSampler(n_components=5)), LogisticRegression())
    before = repr(clone(model).get_params())
    first, again, other = (curve(classifier=model, seed=seed).scores for seed in (1, 1, 2))
    assert first.tolist() == again.tolist() != other.tolist()
    results = [alnb.compare(X, Y, model, **QUICK).random_scores for _ in range(2)]
    assert np.array_equal(*results)
    assert repr(model.get_params()) == before and not hasattr(model[-1], "coef_")


@pytest.mark.parametrize(
    "answer",
    [
        lambda pool: pool.unlabelled[[0, 0]],
        lambda pool: pool.labelled[:2],
        lambda pool: [np.nan, np.nan],
        lambda pool: pool.top(np.full(len(pool.unlabelled), np.nan)),
        lambda pool: pool.unlabelled[:1],
        lambda pool: [-1, 10**6],
        lambda pool: None,
    ],
)
def test_a_faulty_strategy_is_named(answer):
    def my_idea(pool):
        return answer(pool)

    with pytest.raises(ValueError, match="'my_idea'"):
        curve(strategy=my_idea, batch_size=2)
    with pytest.raises(ValueError, match="'new idea'"):
        alnb.compare(X, Y, strategies={"new idea": answer}, batch_size=2, **QUICK)


def test_identical_rows_keep_their_own_labels():
    seen = []
    strategy = spy(seen, lambda pool: (pool.labelled, pool.labels))
    result = curve(np.ones((120, 2)), strategy=strategy, budget=None, batch_size=10)
    assert all(np.array_equal(Y[rows], labels) for rows, labels in seen) and len(seen) == 7
    assert sorted(result.queried) == list(range(10, 80))


def test_without_probabilities_margin_uses_the_decision_function():
    values = SVC().fit(X[:10], Y[:10]).decision_function(X[10:80])
    assert curve(classifier=SVC(), strategy="margin").queried[0] == 10 + np.abs(values).argmin()


def test_without_probabilities_entropy_says_so_before_any_work():
    unfittable = SVC(C=-1)  # a fit would fail with another message
    with pytest.raises(ValueError, match="'entropy' needs probabilities"):
        curve(classifier=unfittable, strategy="entropy")
    with pytest.raises(ValueError, match="'entropy' needs probabilities"):
        alnb.compare(X, Y, unfittable, ["margin", "entropy"])


def test_string_labels_reach_the_classifier_as_given():
    words = np.array(["ham", "spam"])[Y]
    named, coded = (LogisticRegression(class_weight={spam: 9}) for spam in ("spam", 1))
    expected = curve(classifier=coded).scores
    assert np.array_equal(curve(y=words, classifier=named).scores, expected)
    assert np.array_equal(
        curve(y=Y - 1, classifier=LogisticRegression(class_weight={0: 9})).scores, expected
    )
    assert np.array_equal(
        alnb.compare(X, words, named, **QUICK).random_scores,
        alnb.compare(X, Y, coded, **QUICK).random_scores,
    )


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.coo_array])
@pytest.mark.parametrize("classifier", ["logreg", "rf", MultinomialNB()])
def test_sparse_input(form, classifier):
    counts = np.maximum(X, 0).round(1)
    assert np.allclose(
        alnb.compare(form(counts), Y, classifier, **QUICK).scores["margin"],
        alnb.compare(counts, Y, classifier, **QUICK).scores["margin"],
    )


def test_gaps_and_text_with_a_pipeline_that_names_its_columns():
    frame = pd.DataFrame({"x": np.where(X[:, 0] > 1, np.nan, X[:, 0] / 100)})
    frame["word"] = np.array(["no", "yes"])[Y]
    columns = make_column_transformer((SimpleImputer(), ["x"]), (OneHotEncoder(), ["word"]))
    model = make_pipeline(columns, LogisticRegression(C=100))
    assert curve(frame, classifier=model).scores[-1] == 1
    result = alnb.compare(frame, Y, model, ["entropy", "qbc"], keep="word", **QUICK)
    assert (result.scores["entropy"] == 1).all() and (result.scores["qbc"] == 1).all()


def test_raw_text_with_a_vectoriser():
    texts = [f"item {i} was {('dull', 'great')[y]}" for i, y in enumerate(Y)]
    model = make_pipeline(TfidfVectorizer(), LogisticRegression(C=1000))
    assert alnb.compare(texts, Y, model, **QUICK).scores["margin"][:, -1].min() > 0.9


@pytest.mark.parametrize("strategy", ["entropy", "random"])
def test_a_classifier_that_cannot_fit_is_an_error(strategy):
    with pytest.raises(ValueError, match="'C' parameter"):
        curve(classifier=LogisticRegression(C=-1), strategy=strategy)
    with pytest.raises(ValueError, match="'C' parameter"):
        alnb.compare(X, Y, LogisticRegression(C=-1), [strategy], **QUICK)


def test_all_curves_share_one_grid_and_one_start():
    names = ["entropy", "margin", "random"]
    result = alnb.compare(X, Y, strategies=names, batch_size=4, budget=10, repeats=3, n_jobs=1)
    assert result.n_labels.tolist() == [10, 14, 18, 20]
    for curves in result.scores.values():
        assert curves.shape == result.random_scores.shape == (3, 4)
        assert np.array_equal(curves[:, 0], result.random_scores[:, 0])
