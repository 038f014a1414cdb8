"""The compiled forest against scikit-learn's trees and against brute force."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_digits, load_wine
from sklearn.ensemble import RandomForestClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import alnb
from alnb.classifiers import compiled, forest, forest_grow_wide, prepare
from alnb.classifiers.forest_grow import ByClass, _best_cut, _count, grow
from alnb.classifiers.forest_trees import BLOCK, LEAF, blocks, vote
from alnb.classifiers.learners import Memory


def sample(n, dimension=2, input_type="continuous", seed=0):
    return alnb.make_task("sd7", 0.2, input_type, dimension).sample(n, seed)


def walk(trees, tree, x):
    """One tree's vote for one row, by walking its preorder nodes."""
    node = trees.starts[tree]
    while trees.feature[node] >= 0:
        goes_right = x[trees.feature[node]] > trees.threshold[node]
        node, open_leaves = node + 1, int(goes_right)
        while open_leaves:
            open_leaves += 1 if trees.feature[node] >= 0 else -1
            node += 1
    return trees.feature[node] - LEAF


@pytest.mark.parametrize(
    ("dimension", "input_type"), [(2, "continuous"), (10, "mixed"), (2, "discretised")]
)
def test_as_near_to_scikit_learn_as_two_of_its_seeds_are(dimension, input_type):
    X, y = sample(150, dimension, input_type)
    queries, _ = sample(400, dimension, input_type, seed=1)

    def library(seed):
        trees = RandomForestClassifier(400, random_state=seed).fit(X, y).estimators_
        p = np.array([tree.predict_proba(queries)[:, 1] for tree in trees])
        return ((p > 0.5) + (p == 0.5) / 2).mean(axis=0)  # votes, as in R's randomForest

    ours = [alnb.ForestClassifier(400, s).fit(X, y).predict_proba(queries)[:, 1] for s in range(4)]
    first, second = library(0), library(1)
    ours_to_library = np.mean([abs(p - q).mean() for p in ours for q in (first, second)])
    slack = 0.006 if input_type == "discretised" else 0.002  # only 25 distinct queries there
    assert ours_to_library < abs(first - second).mean() + slack


@pytest.mark.parametrize(("load", "leaf"), [(load_wine, 1), (load_digits, 1), (load_digits, 6)])
def test_many_classes_are_as_near_to_scikit_learn_as_two_of_its_seeds_are(load, leaf):
    X, y = load(return_X_y=True)
    rows, others = np.split(np.random.default_rng(0).permutation(len(y))[:400], [100])

    def library(seed):
        share = (leaf - 0.1) / len(rows)
        forest = RandomForestClassifier(200, min_weight_fraction_leaf=share, random_state=seed)
        p = np.array([t.predict_proba(X[others]) for t in forest.fit(X[rows], y[rows]).estimators_])
        tied = p == p.max(axis=2, keepdims=True)
        return (tied / tied.sum(axis=2, keepdims=True)).mean(axis=0)

    theirs = np.array([library(seed) for seed in range(3)])
    ours = [alnb.ForestClassifier(200, s, min_leaf=leaf).fit(X[rows], y[rows]) for s in range(4)]
    gap = np.mean([abs(one.predict_proba(X[others]) - theirs).mean() for one in ours])
    assert gap < 1.15 * abs(theirs - theirs[:, None]).mean() * 3 / 2


def test_identical_rows_keep_their_own_labels_and_ties_favour_no_class():
    model = alnb.ForestClassifier(3000, 0).fit(np.zeros((3, 2)), ["a", "b", "c"])
    assert model.predict_proba([[0, 0]])[0] == pytest.approx([1 / 3] * 3, abs=0.03)


@pytest.mark.parametrize("known", [[0, 1], [0, 4], [1, 2, 3]])
def test_rf_gives_no_vote_to_a_class_that_it_has_not_seen(known):
    X, y = np.arange(50.0)[:, None] // 10, np.arange(50) // 10
    rows = np.flatnonzero(np.isin(y, known))
    model = prepare("rf", X, X, 5, 0).fit(rows, y[rows], Memory())
    assert model.predict(rows).tolist() == y[rows].tolist()
    assert model.probabilities()[:, known].sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("dimension", [2, 10])
def test_larger_leaves_are_as_near_to_scikit_learns_as_two_of_its_seeds_are(dimension):
    (X, y), (queries, _) = sample(160, dimension), sample(400, dimension, seed=1)

    def library(seed):  # its weights are the bootstrap's draws
        forest = RandomForestClassifier(400, min_weight_fraction_leaf=7.9 / 160, random_state=seed)
        p = np.array([tree.predict_proba(queries)[:, 1] for tree in forest.fit(X, y).estimators_])
        return ((p > 0.5) + (p == 0.5) / 2).mean(axis=0)

    def gap(leaf):
        ours = [alnb.ForestClassifier(400, seed, min_leaf=leaf).fit(X, y) for seed in range(4)]
        return np.mean([abs(one.predict_proba(queries)[:, 1] - theirs).mean() for one in ours])

    theirs = np.array([library(seed) for seed in range(4)])
    among_theirs = abs(theirs - theirs[:, None]).mean() * 4 / 3  # less each one's gap to itself
    assert gap(8) < among_theirs + 0.002 < gap(1)


@pytest.mark.skipif(not forest_grow_wide.AVAILABLE, reason="The wide kernel needs AVX-512.")
@pytest.mark.parametrize("seed", range(40))
def test_the_wide_kernel_grows_the_same_trees(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    n, p = rng.choice([2, 15, 16, 17, 33, 200, 1024]), rng.choice([1, 2, 5, 30])
    X = (rng.normal(size=(n, p)) * rng.choice([0, 0.3, 2, 1000], p)).round()
    y = rng.random(n) < rng.uniform(0.1, 0.9)
    if seed < 2:  # alternating labels give the deepest trees
        X, y = np.tile(np.arange(1024.0)[:, None], 9), np.arange(1024) % 2
    wide = grow(X, y, 7, seed, redraw=bool(seed % 2))
    monkeypatch.setattr(forest_grow_wide, "AVAILABLE", False)
    for ours, plain in zip(wide, grow(X, y, 7, seed, redraw=bool(seed % 2)), strict=True):
        assert np.array_equal(ours, plain)


@pytest.mark.parametrize("n_classes", [2, 3, 40])
@pytest.mark.parametrize("seed", range(20))
def test_the_cut_has_the_least_gini_impurity(seed, n_classes):
    rng = np.random.default_rng(seed)
    n = rng.integers(3, 200)
    ranks = rng.integers(0, n, (1, n)).astype(np.uint16)
    ranks[0, :2] = 0, 1
    weight, y = rng.integers(1, 4, n), rng.integers(0, n_classes, n)
    drawn = weight + ((weight * y) << 32)
    scratch = np.zeros(n, np.int64), np.zeros(n // 64 + 1, np.uint64)
    zero, rows = np.uint64(0), np.arange(n, dtype=np.uint16)
    words = np.uint64(len(scratch[1]))
    node, counts = (rows, zero, np.uint64(n), drawn), (None, 0)
    if n_classes > 2:
        by_class = ByClass(y.astype(np.uint16), *np.zeros((2, n_classes), np.int64), rows * 0)
        counts = by_class, _count(*node, by_class)
    cut = _best_cut(ranks, zero, *node, drawn.sum(), *scratch, words, 1, *counts)

    def impurity(last_left):
        sides = ranks[0] <= last_left, ranks[0] > last_left
        draws = [np.bincount(y[side], weight[side]) for side in sides]
        return sum(side.sum() * (1 - ((side / side.sum()) ** 2).sum()) for side in draws)

    least = min(map(impurity, np.unique(ranks)[:-1]))
    assert impurity(0xFFFF - (cut & 0xFFFF)) == pytest.approx(least)
    assert not any(array.any() for array in scratch)


@pytest.mark.parametrize("n_classes", [2, 3, 4, 5, 17])
@pytest.mark.parametrize("input_type", ["continuous", "discretised"])
def test_bitwise_votes_equal_walking_each_tree(input_type, n_classes):
    trees = grow(sample(80, 4, input_type)[0], np.arange(80) % n_classes, n_trees=9, seed=0)
    queries, _ = sample(BLOCK + 70, 4, input_type, seed=1)
    checked = np.r_[0:40, BLOCK - 30 : BLOCK + 70]
    walked = [[walk(trees, tree, x) for tree in range(9)] for x in queries[checked]]
    counted = [np.bincount(answers, minlength=n_classes) for answers in walked]
    assert np.array_equal(vote(trees, blocks(queries), n_classes).T[checked], counted)


def test_a_prediction_does_not_depend_on_the_other_rows():
    model = alnb.ForestClassifier(50, random_state=0).fit(*sample(100, 10))
    queries, _ = sample(3000, 10, seed=1)
    together = model.predict_proba(queries)
    assert np.array_equal(model.predict_proba(queries[::-1])[::-1], together)
    assert np.array_equal(model.predict_proba(queries[[2500]]), together[[2500]])


def test_a_tree_is_right_on_the_rows_of_its_bootstrap_sample():
    # With labels that are pure noise, a row is right if drawn, and else by chance.
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(600, 5)), rng.integers(0, 2, 600)
    right = alnb.ForestClassifier(200, random_state=0).fit(X, y).predict_proba(X)[range(600), y]
    assert right.mean() == pytest.approx(1 - np.exp(-1) / 2, abs=0.015)


def test_a_kernel_is_compiled_anew_when_one_that_it_calls_changes(tmp_path):
    shutil.copy(compiled.__file__, tmp_path)
    form = "from compiled import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"
    (tmp_path / "outer.py").write_text(form.format("from inner import g", "f", "g()"))
    command = [sys.executable, "-c", "from outer import f; print(f(), len(f.stats.cache_hits))"]
    for value, from_disk in [(1, 0), (1, 1), (22, 0)]:
        (tmp_path / "inner.py").write_text(form.format("", "g", value))
        assert subprocess.check_output(command, cwd=tmp_path, text=True) == f"{value} {from_disk}\n"


def test_beyond_its_limits_rf_uses_scikit_learn_and_says_so():
    X, y = np.random.default_rng(0).normal(size=(12, forest.MAX_FEATURES + 1)), np.arange(12) % 2
    with pytest.raises(ValueError, match="RandomForestClassifier"):
        alnb.ForestClassifier().fit(X, y)
    with pytest.warns(forest.SlowForestWarning, match="scikit-learn's forest"):
        curve = alnb.learning_curve(X, y, X, y, initial=range(12), classifier="rf")
    assert curve.scores.tolist() == [1.0]
    assert list(curve.notes.values()) == [1]


@parametrize_with_checks([alnb.ForestClassifier(20)])
def test_it_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)
