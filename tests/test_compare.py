"""`alnb.compare`: its splits, its preprocessing, its comparison and its refusals."""

import json
import re
import warnings
from dataclasses import replace
from html.parser import HTMLParser

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.datasets import load_diabetes, load_iris, make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.multitest import multipletests

import alnb
from alnb.answers import comparison, trial
from alnb.answers.comparison import Settings
from alnb.answers.trial import SPLIT, stream
from alnb.assessment.savings import Savings
from alnb.classifiers.forest import MAX_FEATURES, SlowForestWarning
from alnb.learning.metrics import METRICS
from alnb.tables import encoding
from alnb.tables.splits import draw_split

X, Y = make_classification(150, 4, n_redundant=0, class_sep=1.5, random_state=1)
QUICK = {"repeats": 3, "budget": 4, "n_jobs": 1}
GRID = np.arange(10, 51)


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr(comparison, "RESAMPLES", 100)


def test_splits_are_stratified_disjoint_and_blind_to_class_names():
    rng = np.random.default_rng(0)
    for seed in range(50):
        sizes = rng.integers(3, 60, rng.integers(2, 5))
        codes = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        split, renamed = (
            draw_split(c, 0.4, 2 * len(sizes), np.random.default_rng(seed))
            for c in (codes, codes.max() - codes)
        )
        assert sorted([*split.train, *split.test]) == list(range(len(codes)))
        assert np.abs(np.bincount(codes[split.test]) - 0.4 * sizes).max() < 1
        assert (np.bincount(codes[split.train[split.initial]]) == 2).all()
        assert np.array_equal(split.train[split.initial], renamed.train[renamed.initial])


def test_curves_match_a_plain_scikit_learn_loop():
    result = alnb.compare(X * [1, 10, 100, 1000], Y, LogisticRegression(), seed=5, **QUICK)
    for repeat, scores in enumerate(result.scores["margin"]):
        split = draw_split(Y, 0.4, 10, stream(5, SPLIT, repeat))
        Z, known = StandardScaler().fit(X[split.train]).transform(X), [*split.train[split.initial]]
        for score in scores:
            model = LogisticRegression().fit(Z[known], Y[known])
            assert model.score(Z[split.test], Y[split.test]) == score
            pool = np.setdiff1d(split.train, known)
            known.append(pool[np.abs(model.predict_proba(Z[pool])[:, 1] - 0.5).argmin()])


def test_preprocessing_never_sees_a_test_row():
    frame = pd.DataFrame({"x": X[:, 0], "word": np.array(["a", "b"])[Y]})
    frame.loc[::7, "x"] = np.nan
    spoilt = frame.copy()
    spoilt.loc[100:, ["x", "word"]] = 1e9, "A"
    train, test = np.arange(100), np.arange(100, 150)
    clean, other = (encoding.code(f).encode(train, test, scale=True) for f in (frame, spoilt))
    assert np.array_equal(clean[0], other[0]) and (other[1][:, 2:] == 0).all()
    filled = frame["x"].fillna(frame["x"][:100].median())
    assert np.allclose(
        clean[1][:, 0], ((filled - filled[:100].mean()) / filled[:100].std(ddof=0))[100:]
    )


def test_every_kind_of_column(monkeypatch):
    days = np.arange(150.0)
    frame = pd.DataFrame(
        {
            "a": pd.Timestamp("1970-01-01", tz="UTC") + pd.to_timedelta(days, "D"),
            "b": pd.to_timedelta(days, "D"),
            "c": pd.array([None, *range(1, 150)], dtype="Int64"),
            "d": Y == 1,
            "d2": days.astype(str),
            "e": pd.Categorical(Y * 7),
            "f": [None if i % 3 else f"word {i}" for i in range(150)],
        }
    )
    coded = encoding.code(frame[frame.columns[::-1]])
    assert np.array_equal(
        coded.numbers, np.c_[days, days, [np.nan, *days[1:]], Y, days], equal_nan=True
    )
    dense = coded.encode(slice(None), slice(1), scale=True)[0]
    assert dense.shape == (150, 5 + 1 + 2 + encoding.MAX_CATEGORIES)
    monkeypatch.setattr(encoding, "MAX_DENSE_CELLS", 100)
    large = coded.encode(slice(None), slice(1), scale=True)[0]
    assert sparse.issparse(large) and np.array_equal(large.toarray(), dense)
    assert alnb.compare(frame, Y, as_is=True, **QUICK).n_features == 7


def test_a_pipeline_gets_the_features_as_given():
    seen = []

    def look(pool):
        seen.append(pool.X.mean())
        return pool.unlabelled[:1]

    bare, piped = GaussianNB(), make_pipeline(GaussianNB())
    for model, preprocess in [(bare, "auto"), (piped, True), (piped, "auto"), (bare, False)]:
        alnb.compare(X + 100, Y, model, look, budget=1, repeats=2, n_jobs=1, preprocess=preprocess)
    assert np.round(seen[::2]).tolist() == [0, 0, 100, 100]


@pytest.mark.parametrize("metric", METRICS)
def test_three_classes_under_every_metric(metric):
    result = alnb.compare(*load_iris(return_X_y=True), LogisticRegression(), metric=metric, **QUICK)
    low, high = (-np.log(3), 0) if metric == "neg_log_loss" else (0.6, 1)
    assert low < result.scores["margin"].mean() < high


def test_a_strategy_is_not_changed_by_its_company_and_random_is_not_the_baseline():
    alone = alnb.compare(X, Y, "qda", "random", **QUICK)
    among = alnb.compare(X, Y, "qda", ["margin", "random", "margin"], **QUICK)
    assert list(among.summary.index) == ["margin", "random"]
    assert np.array_equal(alone.scores["random"], among.scores["random"])
    assert np.array_equal(alone.random_scores, among.random_scores)
    assert not np.array_equal(alone.scores["random"], alone.random_scores)


def test_better_and_worse():
    def surest(pool):
        return pool.top(np.abs(pool.decision()))

    result = alnb.compare(X, Y, "qda", ["entropy", surest], repeats=30, budget=40, n_jobs=1)
    assert result.summary["verdict"].to_dict() == {"entropy": "better", "surest": "worse"}
    assert result.summary.loc["entropy", "labels_saved_low"] > 0
    assert result.verdicts["surest"].startswith("'surest' is worse than random")
    left, right = result.plot().axes
    assert np.allclose(left.lines[0].get_ydata(), result.random_scores.mean(axis=0))
    lead = result.scores["surest"] - result.random_scores
    assert np.allclose(right.lines[-1].get_ydata(), lead.mean(axis=0))
    assert repr(result).startswith("'entropy', the best of 2, is better than random")
    row, keys = result.summary.loc["entropy"], [key.get_text() for key in left.legend_.texts]
    assert keys[1] == f"entropy: {row.start_score:.3f} to {row.end_score:.3f}"
    assert f"{result.constant_score:.3f}" in keys[-1]
    plt.close(left.figure)


def test_inference_against_scipy_and_statsmodels():
    rng = np.random.default_rng(0)
    random = rng.normal(0.7, 0.05, (12, 41))
    scores = {
        str(lead): rng.normal(0.7 + lead, 0.05, (12, 41)) for lead in (0.008, 0, -0.02, 0.001)
    }
    summary = comparison.summarise(GRID, scores, random, rng)
    tests = [
        stats.ttest_rel(np.trapezoid(s) / 40, np.trapezoid(random) / 40) for s in scores.values()
    ]
    assert np.allclose(
        summary["p_value"], multipletests([t.pvalue for t in tests], method="holm")[1]
    )
    assert np.allclose(summary[["gain_low", "gain_high"]], [t.confidence_interval() for t in tests])


def answer(method, random, n_rows=500):
    """The comparison that these curves would give."""
    summary = comparison.summarise(GRID, {"m": method}, random, np.random.default_rng(0), n_rows)
    settings = Settings("qda", "", "accuracy", 10, 1, 40, len(random), 200, 0)
    classes = {"no": 300, "yes": 200}
    return alnb.Comparison(
        summary, GRID, {"m": method}, random, n_rows, 2, classes, settings, {}, constant_score=0.4
    )


def line(reached_at):
    return np.tile(np.minimum(0.5 + 0.4 * (GRID - 10) / reached_at, 0.9), (8, 1))


@pytest.mark.parametrize(
    ("method", "random", "saved", "words"),
    [
        (line(20), line(40), 18, "reaches 0.860 with 28 labels against 46"),
        (line(40), line(20), -18, "-18 (-18 to -18)     28"),
        (line(80), line(40), -18, "reaches 0.680 with 46 labels against 28"),
        (line(np.inf), line(40), -4, "never reaches 0.860"),
        (line(20), line(np.inf), np.nan, "undefined"),
        (line(20), line(20), 0, "not clearly better or worse"),
    ],
)
def test_labels_saved_on_straight_lines(method, random, saved, words):
    result = answer(method, random)
    summary = result.summary
    (row,) = summary.itertuples()
    found = [row.labels_saved_low, row.labels_saved, row.labels_saved_high]
    assert found == pytest.approx([saved] * 3, nan_ok=True)
    assert words in repr(result)
    assert row.labels_saved_censored == ("never" in words)


def test_labels_saved_count_the_start_and_the_verdict_comes_once():
    result = answer(line(20), line(40))
    counts = ["labels_needed", "random_labels_needed", "share_saved", "random_labels"]
    assert result.summary.loc["m", counts].tolist() == pytest.approx([28, 46, 18 / 46, 36])
    lines = repr(result).splitlines()
    assert lines[0] == result.headline and len(lines) == 6 and repr(result).count("better") == 1


def test_swapping_the_arms_only_changes_the_sign_of_labels_saved():
    """So a placebo, for which either order is equally likely, saves nothing on average."""
    rng = np.random.default_rng(0)
    for _ in range(200):
        one, other = line(30)[:2] + np.c_[np.zeros(2), rng.normal(0, 0.03, (2, 40))]
        found, swapped = comparison.savings(GRID, one, other), comparison.savings(GRID, other, one)
        assert found.saved == -swapped.saved and found.target == swapped.target
        assert not found.censored


def test_the_headline_in_points_and_labels():
    clear = answer(line(20), line(40))
    assert clear.headline == (
        "'m' is better than random labelling by 10.00 points of accuracy on average, and reaches "
        "0.860 with 28 labels against 46; that should carry to new data like this."
    )
    assert "worse than random labelling by 10.00 points" in answer(line(40), line(20)).headline
    assert "did not help: from 10 to 50" in answer(line(np.inf), line(np.inf)).headline
    assert replace(clear, constant_score=0.9).headline.startswith("Neither 'm' (0.900) nor random")
    level = line(np.inf) + np.resize([0.05, -0.04], (8, 1)) * (GRID == 50)  # it may not even rise
    assert "with 50 labels scores 0.900 against 0.505" in answer(line(20), level).headline
    assert answer(line(20), line(20)).headline.endswith("and the same on every split.")


def test_more_splits_settle_the_verdict_but_not_the_gain_on_new_data():
    random = np.tile(line(40)[0], (2000, 1))
    lead = np.resize([0.022, -0.018], (2000, 1)) * (GRID > 10)
    result = answer(random + lead, random, n_rows=200)
    row, spread = result.summary.loc["m"], np.trapezoid(lead).std(ddof=1) / 40
    half = stats.t.ppf(0.975, 1999) * spread * np.sqrt(1 / 2000 + 0.028 * np.sqrt(50 / 200))
    assert [row.new_data_low, row.new_data_high] == pytest.approx(
        [row.gain - half, row.gain + half]
    )
    assert row.verdict == "better" and "may not carry to new data" in result.headline


def test_the_interval_resamples_splits_in_pairs():
    random = np.array([line(reached)[0] for reached in range(10, 41, 3)])
    summary = comparison.summarise(GRID, {"m": random}, random, np.random.default_rng(0))
    assert summary.loc["m", ["labels_saved_low", "labels_saved_high"]].tolist() == [0, 0]


def test_the_interval_for_labels_saved_is_a_t_interval_where_the_saving_is_a_mean(monkeypatch):
    monkeypatch.setattr(comparison, "RESAMPLES", 20_000)
    leads = stats.norm.ppf((np.arange(12) + 0.5) / 12)
    monkeypatch.setattr(comparison, "savings", lambda _, m, r: Savings(m[0], 1, 1, 1, False))
    found = comparison.savings_with_interval(
        GRID, leads[:, None], leads[:, None], np.random.default_rng(0)
    )
    expected = stats.ttest_1samp(leads, 0).confidence_interval()
    assert [found["labels_saved_low"], found["labels_saved_high"]] == pytest.approx(expected, 0.05)


def test_defaults_fit_small_tables_and_unlabelled_rows_are_set_aside():
    result = alnb.compare(X[:42], [None, np.nan, *Y[2:42]], "qda", repeats=2, n_jobs=1)
    assert result.n_rows == 40 and 10 < result.n_labels[-1] <= 24
    assert "set aside: 2" in repr(result)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["n_rows"] == 40


def test_warnings_are_counted_and_shown():
    def noisy(pool):
        warnings.warn("look out", stacklevel=1)
        return pool.unlabelled[:1]

    assert alnb.compare(X[:, 1:], Y, "qda", noisy, **QUICK).notes == {"UserWarning: look out": 12}


def test_a_slow_forest_is_announced_before_any_work():
    with pytest.raises(SlowForestWarning, match="much slower"):  # warnings are errors here
        alnb.compare(np.random.default_rng(0).random((150, MAX_FEATURES + 1)), Y, "rf")


def test_workers_start_only_for_a_long_run(monkeypatch):
    started = []

    def in_place(workers, **_):
        started.append(workers)
        return lambda tasks: (run(*given) for run, given, _ in tasks)

    monkeypatch.setattr(trial, "Parallel", in_place)
    found = []
    for seconds in (1e9, 0):
        monkeypatch.setattr(trial, "WORKER_START", seconds)
        found.append(alnb.compare(X, Y, "qda", repeats=3, budget=4).to_dict())
        assert len(started) == (seconds == 0)
    assert found[0] == found[1]


def test_progress_bar(capsys):
    alnb.compare(X, Y, "qda", progress=True, **QUICK)
    assert "Splits" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"y": np.zeros(150)}, "only one class"),
        ({"y": X[:, 0]}, "looks continuous"),
        ({"y": load_diabetes().target[:150].astype(int)}, "looks continuous"),
        ({"y": ["odd", *Y[1:]]}, "too rare to split: 'odd' (1 row)"),
        ({"y": Y[1:]}, "one label a row"),
        ({"y": None}, "Give features and labels"),
        ({"X": X[:, 0]}, "not (rows, columns)"),
        ({"X": pd.DataFrame({"v": [np.inf, *X[1:, 0]]})}, "'v' has an infinite value"),
        ({"budget": 81}, "beyond the pool of 80"),
        ({"budget": 0}, "budget must be"),
        ({"n_initial": 90}, "leave no pool"),
        ({"y": np.arange(150) % 5, "n_initial": 4}, "cannot hold all 5 classes"),
        ({"repeats": 1}, "repeats must be"),
        ({"repeats": 10**12}, "at most 100,000"),
        ({"y": [[0], *[[0, 1]] * 149]}, "Give each row one class"),
        ({"strategies": lambda X, y, model: 0}, "function of one argument"),
        ({"batch_size": 0}, "batch_size must be"),
        ({"test_share": 1}, "test_share must be"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"metric": "acuracy"}, "Did you mean 'accuracy'"),
        ({"strategies": ["entrpy"]}, "Did you mean 'entropy'"),
        ({"strategies": []}, "no strategy"),
        ({"classifier": "forest"}, "Unknown classifier"),
        ({"classifier": "sklearn.svm:SVM"}, "Cannot import the classifier"),
        ({"classifier": StandardScaler()}, "scikit-learn classifier"),
    ],
)
def test_refusals(given, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        alnb.compare(**{"X": X, "y": Y} | given)


def test_the_report_stands_alone_and_keeps_names_as_text(tmp_path):
    column, label, strategy = "<script>a()</script>", "<img src=x onerror=b()>", r"<u>$\bad$"
    frame = pd.DataFrame({column: X[:, 0], "y": np.array([label, "&amp;"])[Y]})
    frame.to_csv(tmp_path / "t.csv", index=False)
    table = alnb.read_table(tmp_path / "t.csv", "y")
    result = alnb.compare(table, strategies={strategy: "entropy"}, **QUICK)
    tags, texts, page = [], [], HTMLParser()
    page.handle_starttag, page.handle_data = lambda *tag: tags.append(tag), texts.append
    page.feed(result.write_report(tmp_path / "new" / "r.html").read_text(encoding="utf-8"))
    page.feed(result._repr_html_())
    assert not {"script", "link", "u"} & {name for name, _ in tags}
    sources = [dict(attributes)["src"] for name, attributes in tags if name == "img"]
    assert [source[:22] for source in sources] == ["data:image/png;base64,"]
    assert all(name in "".join(texts) for name in (column, label, "&amp;", strategy))


@pytest.mark.slow
def test_workers_give_the_same_answer_and_pass_errors_back():
    def first(pool):
        return pool.unlabelled[:1]

    one, two = (alnb.compare(X, Y, strategies=first, **QUICK | {"n_jobs": n}) for n in (1, 2))
    assert one.to_dict() == two.to_dict()
    with pytest.raises(ValueError, match="'C' parameter"):
        alnb.compare(X, Y, LogisticRegression(C=-1), **QUICK | {"n_jobs": 2})


@pytest.mark.slow
def test_calibration_of_a_placebo():
    """The bounds hold 99.9% of the time if the rate is 5% and the centre is zero."""
    given = {"repeats": 15, "budget": 40, "batch_size": 8, "n_jobs": 1}
    runs = pd.concat(
        alnb.compare(X, Y, "qda", "random", seed=s, **given).summary for s in range(200)
    )
    low, high = stats.binom.interval(0.999, 200, 0.05)
    assert low <= (runs["verdict"] != "unclear").sum() <= high
    saved = runs["labels_saved"].dropna()
    assert stats.binomtest((saved > 0).sum(), (saved != 0).sum()).pvalue > 0.001
