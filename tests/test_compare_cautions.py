"""Tables and models on which a bare verdict would mislead, through `alnb.compare`."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris, make_classification
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import alnb
from alnb.answers.trial import SPLIT, stream
from alnb.learning.strategies import STRATEGIES
from alnb.tables import encoding
from alnb.tables.splits import draw_split

X, Y = make_classification(150, 4, n_redundant=0, class_sep=1.5, random_state=1)
X[:, 0] += X[:, 1]  # or that column alone would give the label away
FRAME = pd.DataFrame(X, columns=list("abcd"))
RARE, IS_RARE = make_classification(300, 12, weights=[0.95], class_sep=0.7, random_state=3)
ANSWERS = np.where(IS_RARE, "yes", "no")
QUICK = {"repeats": 3, "budget": 4, "n_jobs": 1}

WORDS = np.array([["tea", "jam", "butter", "kettle"], ["prize", "claim", "winner", "cash"]])
_rng = np.random.default_rng(0)
TEXTS = [" ".join(_rng.choice([*WORDS[c], *WORDS[c], "the", "today", "please"], 6)) for c in Y]


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr("alnb.answers.comparison.RESAMPLES", 20)


def test_losing_to_the_constant_answer_comes_first():
    result = alnb.compare(RARE, ANSWERS, "logreg", "entropy", 10, 10, 40, 8, "accuracy", n_jobs=1)
    assert result.scores["entropy"][:, -1].mean() < result.constant_score
    for shown in (repr(result).partition("\n")[0], result.to_dict()["headline"]):
        assert (
            f"end below the accuracy of always answering 'no' ({result.constant_score:.3f})"
            in shown
        )
    assert result.verdicts["entropy"] == result.headline


def test_the_default_score_does_not_reward_the_constant_answer():
    given = {"n_informative": 2, "n_redundant": 0, "weights": [0.88], "class_sep": 0.5}
    features, labels = make_classification(600, 10, **given, random_state=0)
    run = features, labels, "logreg", "entropy", 10, 4, 40, 12
    fooled = alnb.compare(*run, metric="accuracy", n_jobs=1)
    row = fooled.summary.iloc[0]
    assert row.verdict == "better" and row.end_score < fooled.constant_score + 0.01
    result = alnb.compare(*run, n_jobs=1)
    assert (result.settings.metric, result.constant_score) == ("balanced_accuracy", 0.5)
    assert result.summary.gain["entropy"] < 0 and "is better" not in result.headline
    for metric, classifier in (("auto", "linear_balanced"), ("accuracy", "linear")):
        result = alnb.compare(features, labels, metric=metric, **QUICK)
        assert result.settings.classifier == classifier


@pytest.mark.parametrize(
    "metric", ["accuracy", "neg_log_loss", "average_precision", "roc_auc", "matthews_corrcoef"]
)
def test_the_constant_score_is_scikit_learns_dummy(metric):
    split = draw_split(IS_RARE, 0.4, 10, stream(0, SPLIT, 1))
    dummy = DummyClassifier().fit(RARE[split.train], IS_RARE[split.train])
    expected = metrics.get_scorer(metric)(dummy, RARE[split.test], IS_RARE[split.test])
    result = alnb.compare(RARE, ANSWERS, "qda", metric=metric, **QUICK)
    assert result.constant_score == pytest.approx(expected)


def test_a_scorer_of_ones_own_that_has_no_value_for_a_constant():
    def separation(model, features, labels):
        values = model.decision_function(features)
        return np.corrcoef(values, labels)[0, 1] if np.ptp(values) else np.nan

    result = alnb.compare(X, Y, "qda", metric=separation, **QUICK)
    assert result.to_dict()["constant_score"] is None and "no score to set" in repr(result)
    assert "separation" in result.headline and "always answering" not in result.headline


def test_rows_found_are_counted_by_class():
    def seeker(pool):
        return pool.top(pool.unscaled[pool.unlabelled, 0])

    given = np.c_[IS_RARE, RARE]  # the strategy can see the class, so it buys every rare row left
    result = alnb.compare(given, ANSWERS, "qda", seeker, 4, 20, 20, 3, keep=0, n_jobs=1)
    left = IS_RARE.sum() - round(0.4 * IS_RARE.sum()) - 2
    assert result.found.loc["seeker"].to_dict() == {"no": 20 - left, "yes": left}
    assert result.found.sum(axis=1).tolist() == pytest.approx([20, 20])


def test_a_small_trial_beside_many_unlabelled_rows():
    many = np.r_[X, np.zeros((2000, 4))], [*Y, *[None] * 2000]
    assert "4 labels from a pool of 80 tells little" in repr(alnb.compare(*many, "qda", **QUICK))


def test_a_stray_word_among_numbers_is_a_gap_and_is_named():
    spoilt, clean = FRAME.astype(object), FRAME.copy()
    spoilt.loc[7, "b"], clean.loc[7, "b"] = "?", np.nan
    results = [alnb.compare(frame, Y, "qda", **QUICK) for frame in (spoilt, clean)]
    pd.testing.assert_frame_equal(*(result.summary for result in results))
    assert "Column 'b' holds numbers, but for 1 cell such as '?' at index 7" in repr(results[0])
    commas = FRAME.assign(b=[str(value).replace(".", ",") for value in X[:, 1]])
    assert "'b' was read as 150 categories" in encoding.code(commas).notes[0]


def test_texts_give_one_answer_in_every_form(tmp_path):
    frame = pd.DataFrame({"message": TEXTS})
    frame.assign(kind=Y).to_csv(tmp_path / "t.csv", index=False)
    files = [alnb.read_table(tmp_path / "t.csv", "kind", keep=keep) for keep in ([], ["message"])]
    forms = [(frame, Y), (TEXTS, Y), *((table, None) for table in files)]
    found = [
        alnb.compare(*form, model, **QUICK).scores["margin"]
        for form in forms
        for model in (MultinomialNB(), make_pipeline(TfidfVectorizer(), MultinomialNB()))
    ]
    assert np.min(found) > 0.7 and np.array_equal(found[2:], found[:-2])  # for each model
    with pytest.raises(ValueError, match="takes one column of text"):
        alnb.compare(FRAME.assign(t=TEXTS), Y, make_pipeline(TfidfVectorizer(), MultinomialNB()))


@pytest.mark.parametrize("model", ["logreg", make_pipeline(TfidfVectorizer(), MultinomialNB())])
def test_texts_with_every_strategy(model):
    from skactiveml.pool import CoreSet, UncertaintySampling

    strategies = [*STRATEGIES, CoreSet(), UncertaintySampling()]
    given = {"repeats": 2, "budget": 6, "batch_size": 6, "n_jobs": 1}
    result = alnb.compare(pd.DataFrame({"message": TEXTS}), Y, model, strategies, **given)
    assert len(result.summary) == len(strategies) and result.summary["end_score"].min() > 0.8


@pytest.mark.parametrize("library", ["xgboost", "lightgbm"])
def test_boosted_trees_take_any_labels(library):
    module = pytest.importorskip(library)
    if library == "xgboost":
        model = module.XGBClassifier(n_estimators=3, min_child_weight=0)
    else:
        model = module.LGBMClassifier(
            n_estimators=10, min_child_samples=2, min_data_in_bin=1, n_jobs=1
        )
    given = {"repeats": 2, "budget": 20, "batch_size": 20, "n_jobs": 1}
    found = [
        alnb.compare(FRAME, labels, model, **given).scores["margin"]
        for labels in (Y, Y + 1, 2 * Y - 1, np.array(["ham", "spam"])[Y])
    ]
    assert found[0][:, -1].mean() > 0.7 and all(np.array_equal(found[0], each) for each in found)


def test_a_model_that_cannot_learn_from_so_few_rows_says_so_first():
    lightgbm = pytest.importorskip("lightgbm")
    given = {"repeats": 2, "batch_size": 15, "n_jobs": 1}
    for model in (lightgbm.LGBMClassifier(n_jobs=1), HistGradientBoostingClassifier(max_iter=5)):
        result = alnb.compare(X, Y, model, budget=15, **given)
        assert repr(result).startswith("The classifier never learnt: from 10 to 25 labels")
    mended = alnb.compare(X, Y, model, budget=45, **given)
    assert mended.n_labels[[0, -1]].tolist() == [40, 85] and not mended.doubts
    late = alnb.compare(X, Y, model, n_initial=10, budget=45, **given)
    assert late.learns_from == 40 and "n_initial=40" in late.doubts[0]  # two leaves of 20 rows


@pytest.mark.parametrize(
    "model",
    [
        GridSearchCV(LogisticRegression(), {"C": [1]}, cv=8),
        CalibratedClassifierCV(SVC(), cv=8),
        KNeighborsClassifier(15),
    ],
)
def test_too_few_labels_for_the_classifier(model):
    with pytest.raises(ValueError, match="n_initial=[24]0"):
        alnb.compare(X, Y, model, n_initial=10, **QUICK)
    result = alnb.compare(X, Y, model, **QUICK)
    assert result.n_labels[0] in (20, 40) and "cannot learn from 10 labels" in repr(result)


def test_one_against_one_scores_as_one_against_the_rest():
    iris, given = load_iris(return_X_y=True), {"metric": "roc_auc", **QUICK}
    ovo, ovr = (
        alnb.compare(*iris, SVC(decision_function_shape=shape), "margin", **given).random_scores
        for shape in ("ovo", "ovr")
    )
    assert np.allclose(ovo, ovr) and ovo.mean() > 0.85


def test_badge_on_repeated_rows():
    from skactiveml.pool import Badge

    repeated = np.tile(X[:6], (20, 1)), np.tile([0, 1, 0, 1, 0, 1], 20)
    result = alnb.compare(*repeated, strategies=Badge(), batch_size=10, **QUICK | {"budget": 10})
    assert result.found.loc["Badge"].sum() == pytest.approx(10)


def test_strategies_see_standardised_features_whatever_the_classifier():
    seen = []

    def look(pool):
        seen.append(pool.X)
        return pool.unlabelled[:1]

    for model in ("logreg", LogisticRegression()):
        alnb.compare(100 * X + 7, Y, model, look, budget=1, repeats=2, n_jobs=1)
    assert np.allclose(seen[0], seen[2]) and np.allclose(seen[0].std(axis=0), 1)
