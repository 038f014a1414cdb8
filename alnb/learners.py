"""What the labelling loop needs from a classifier, and the adapter for scikit-learn's.

A `Learner` is prepared once on the training and evaluation features, without labels. Each call of
`fit` gives a `Model`. Labels are always codes from 0 to `n_classes - 1`.
"""

from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import clone

Rows = np.ndarray | None
"""Positions of training rows; None stands for all the evaluation rows."""


@dataclass
class Memory:
    """What one arm remembers between steps."""

    kept: dict[str, Any] = field(default_factory=dict)
    notes: Counter[str] = field(default_factory=Counter)  # fallbacks, and how often each was used
    last_step: bool = False


class Model(ABC):
    """A classifier fitted to some labelled rows."""

    learner: "Learner"

    @abstractmethod
    def predict(self, rows: Rows = None) -> np.ndarray:
        """Class codes, of shape (m,)."""

    @abstractmethod
    def probabilities(self, rows: Rows = None) -> np.ndarray:
        """Shape (m, n_classes); a class that has not been seen gets 0."""

    def decision(self, rows: Rows = None) -> np.ndarray:
        """Scores that rise with a class's plausibility: (m,) for two classes, else (m, k)."""
        p = self.probabilities(rows)
        return p[:, 1] - p[:, 0] if p.shape[1] == 2 else p

    def log_odds(self, rows: Rows = None) -> np.ndarray | None:
        """Two-class log-odds of shape (m,), if the model has them more exactly than log(p/q)."""
        return None


class Learner(ABC):
    """A classifier prepared on one training set and one evaluation set.

    Attributes
    ----------
    X : the training features as given.
    classes : the label that `estimator` knows each class code by.
    estimator, features : an equivalent scikit-learn estimator, unfitted, and the training features
        in the form that it takes.
    """

    estimator: Any
    features: Any
    has_probabilities = True

    def __init__(self, X_train: Any, X_eval: Any, n_classes: int, seed: int) -> None:
        self.X, self.n_eval, self.n_classes, self.seed = X_train, X_eval.shape[0], n_classes, seed
        self.classes = np.arange(n_classes)

    def fit(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Model:
        """Fit to the training rows at the ascending positions `rows`."""
        if (labels == labels[0]).all():
            memory.notes["only one class was labelled, so it was predicted everywhere"] += 1
            return _OneClass(self, int(labels[0]))
        return self._fit(rows, labels, memory)

    @abstractmethod
    def _fit(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Model:
        """Fit to rows that hold at least two classes."""


@dataclass
class _OneClass(Model):
    learner: Learner
    code: int

    def predict(self, rows: Rows = None) -> np.ndarray:
        return np.full(self.learner.n_eval if rows is None else len(rows), self.code)

    def probabilities(self, rows: Rows = None) -> np.ndarray:
        return np.eye(self.learner.n_classes)[self.predict(rows)]


def seeded(estimator: Any, seed: int) -> Any:
    """An unfitted copy in which every `random_state` left unset, however nested, is `seed`."""
    copy = clone(estimator)
    for name, value in copy.get_params().items():
        if name.rpartition("__")[2] == "random_state" and value is None:
            copy.set_params(**{name: seed})
        elif hasattr(value, "get_n_splits") and getattr(value, "random_state", seed) is None:
            value.random_state = seed  # shuffled folds, which set_params does not reach
    return copy


class EstimatorLearner(Learner):
    """Any scikit-learn classifier or pipeline. The caller's estimator is never changed."""

    def __init__(
        self, estimator: Any, X_train: Any, X_eval: Any, n_classes: int, seed: int
    ) -> None:
        super().__init__(X_train, X_eval, n_classes, seed)
        self.features, self.eval_features = X_train, X_eval
        self.estimator = seeded(estimator, seed)
        self.has_probabilities = hasattr(self.estimator, "predict_proba")

    def take(self, rows: Rows) -> Any:
        """The features of some training rows, by position, or of the evaluation rows."""
        if rows is None:
            return self.eval_features
        return getattr(self.features, "iloc", self.features)[rows]

    def _configured(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Any:
        """The unfitted estimator for this step."""
        return clone(self.estimator)

    def _fit(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Model:
        estimator = self._configured(rows, labels, memory)
        estimator.fit(self.take(rows), self.classes[labels])
        return _EstimatorModel(self, estimator)


@dataclass
class _EstimatorModel(Model):
    learner: EstimatorLearner
    fitted: Any

    def predict(self, rows: Rows = None) -> np.ndarray:
        return self._codes(self.fitted.predict(self.learner.take(rows)))

    def probabilities(self, rows: Rows = None) -> np.ndarray:
        return self._aligned(self.fitted.predict_proba(self.learner.take(rows)), 0.0)

    def decision(self, rows: Rows = None) -> np.ndarray:
        if not hasattr(self.fitted, "decision_function"):
            if not self.learner.has_probabilities:
                raise ValueError(
                    f"{type(self.fitted).__name__} gives neither probabilities nor decision "
                    "values. Use another classifier, or the strategy 'qbc' with 'accuracy'."
                )
            return super().decision(rows)
        values = self.fitted.decision_function(self.learner.take(rows))
        if self.learner.n_classes == 2:
            return values
        return self._aligned(np.c_[-values, values] if values.ndim == 1 else values, -np.inf)

    def log_odds(self, rows: Rows = None) -> np.ndarray | None:
        last = self.fitted.steps[-1][1] if hasattr(self.fitted, "steps") else self.fitted
        if self.learner.n_classes == 2 and type(last).__name__ in _DECIDE_BY_LOG_ODDS:
            return self.decision(rows)
        return None

    def _aligned(self, columns: np.ndarray, unseen: float) -> np.ndarray:
        aligned = np.full((len(columns), self.learner.n_classes), unseen)
        aligned[:, self._codes(self.fitted.classes_)] = columns
        return aligned

    def _codes(self, labels: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.learner.classes, np.ravel(labels))


_DECIDE_BY_LOG_ODDS = {
    "LinearDiscriminantAnalysis",
    "LogisticRegression",
    "LogisticRegressionCV",
    "QuadraticDiscriminantAnalysis",
    "RidgeQDA",
}
