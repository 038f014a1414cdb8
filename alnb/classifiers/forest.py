"""The random forest, with the defaults of R's randomForest, as an estimator and as a learner."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from alnb.checks import one_of, whole_number
from alnb.classifiers.forest_grow import grow
from alnb.classifiers.forest_trees import BLOCK, BYTES_PER_FEATURE, Block, Trees, blocks, vote
from alnb.classifiers.learners import EstimatorLearner, Learner, Memory, Model, Rows, numeric
from alnb.protocol import Protocol

MAX_ROWS = 10_000  # labelled; a node scans a bit for every row, which stops paying beyond this
MAX_FEATURES = 200  # a block of masks takes half a megabyte a feature
MAX_KEPT_BYTES = 128 * 2**20  # larger masks are built anew for each prediction
RULES = {"r": "stop", "sklearn": "redraw"}  # `Protocol.forest` -> `constant_features`


class ForestClassifier(ClassifierMixin, BaseEstimator):
    """A compiled random forest for at most 10,000 rows and 200 dense features.

    Each tree is grown to purity on a bootstrap sample, trying floor(sqrt(p)) features at a
    split. A class's probability is its share of the trees' votes.

    Parameters
    ----------
    n_estimators : the number of trees.
    random_state : an int, a `RandomState` or None, as in scikit-learn.
    constant_features : what a node does if every feature drawn for it is constant there. With
        "redraw" it draws more, as in scikit-learn; with "stop" it is a leaf, as in R.
    min_leaf : the fewest draws of the bootstrap sample in a leaf. Above 1, trees stop short of
        purity.
    """

    def __init__(
        self,
        n_estimators: int = 500,
        random_state: Any = None,
        constant_features: str = "redraw",
        min_leaf: int = 1,
    ) -> None:
        self.n_estimators = n_estimators
        self.random_state = random_state
        self.constant_features = constant_features
        self.min_leaf = min_leaf

    def fit(self, X: Any, y: Any) -> "ForestClassifier":
        """Grow the trees on X, of shape (n, p), and y, of shape (n,)."""
        n_trees = whole_number("n_estimators", self.n_estimators, 1)
        rule = one_of("constant_features", self.constant_features, RULES.values())
        leaf = whole_number("min_leaf", self.min_leaf, 1)
        X, y = validate_data(self, X, y, dtype=float)
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        if reason := _beyond_limits(X, len(X)):
            raise ValueError(f"{reason} Use sklearn.ensemble.RandomForestClassifier.")
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        self.classes_, self.trees_ = classes, grow(X, codes, n_trees, seed, rule == "redraw", leaf)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each class's share of the votes, of shape (m, n_classes)."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=float, reset=False)
        return _shares(vote(self.trees_, blocks(X), len(self.classes_)), self.trees_)

    def predict(self, X: Any) -> np.ndarray:
        """The class with most votes; the first of those that tie."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


def _shares(votes: np.ndarray, trees: Trees) -> np.ndarray:
    return np.column_stack(list(votes)) / (len(trees.starts) - 1)


def _beyond_limits(X: Any, n_labelled: int) -> str:
    """Why the compiled forest cannot fit this; empty if it can."""
    if sparse.issparse(X) or X.shape[1] > MAX_FEATURES:
        return f"The compiled forest takes dense tables of at most {MAX_FEATURES} features."
    if n_labelled > MAX_ROWS:
        return f"The compiled forest takes at most {MAX_ROWS} labelled rows."
    return ""


class ForestLearner(Learner):
    """The compiled forest, which hands a fit beyond its limits to scikit-learn's and says so.

    It keeps the evaluation and training rows' masks from fit to fit.
    """

    def __init__(
        self, X_train: Any, X_eval: Any, n_classes: int, seed: int, protocol: Protocol
    ) -> None:
        X_train, X_eval = numeric(X_train, X_eval)
        super().__init__(X_train, X_eval, n_classes, seed)
        n_trees, self.rule = protocol.n_trees, RULES[protocol.forest]
        self.features, self.eval_features = X_train, X_eval
        library = RandomForestClassifier(n_trees, min_samples_leaf=protocol.min_leaf)
        self.library = EstimatorLearner(library, X_train, X_eval, n_classes, seed)
        self.estimator = ForestClassifier(n_trees, seed, self.rule, protocol.min_leaf)
        self.settings = n_trees, seed, self.rule == "redraw", protocol.min_leaf
        if _beyond_limits(X_train, 0):
            self.estimator = self.library.estimator
        self.has_warned = False

    def _fit(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Model:
        if reason := _beyond_limits(self.features, len(rows)):
            note = f"{reason} 'rf' used scikit-learn's forest, which is much slower."
            if self.rule == "stop":
                note += " It draws more features where R's forest would stop."
            memory.notes[note] += 1
            if not self.has_warned:
                self.has_warned = True
                warnings.warn(note, SlowForestWarning, stacklevel=2)
            return self.library.fit(rows, labels, memory)
        return _Forest(self, grow(self.features[rows], labels, *self.settings))

    def votes(self, trees: Trees, rows: Rows) -> np.ndarray:
        if rows is None:
            return vote(trees, self._eval_blocks or blocks(self.eval_features), self.n_classes)
        if self._train_blocks:
            return vote(trees, self._train_blocks, self.n_classes).take(rows, axis=1)
        return vote(trees, blocks(self.features[rows]), self.n_classes)

    @cached_property
    def _eval_blocks(self) -> list[Block]:
        return _kept_blocks(self.eval_features)

    @cached_property
    def _train_blocks(self) -> list[Block]:
        return _kept_blocks(self.features)


class SlowForestWarning(UserWarning):
    """`"rf"` met a table beyond the compiled forest's limits, and used scikit-learn's."""


def _kept_blocks(X: np.ndarray) -> list[Block]:
    """The blocks of X, or none if they are too large to keep."""
    return list(blocks(X)) if X.size / BLOCK * BYTES_PER_FEATURE <= MAX_KEPT_BYTES else []


@dataclass
class _Forest(Model):
    learner: ForestLearner
    trees: Trees

    def predict(self, rows: Rows = None) -> np.ndarray:
        return self.learner.votes(self.trees, rows).argmax(axis=0)

    def probabilities(self, rows: Rows = None) -> np.ndarray:
        return _shares(self.learner.votes(self.trees, rows), self.trees)
