"""Quadratic discriminant analysis with a ridge, so that it fits 10 rows in 10 dimensions.

scikit-learn's refuses a class with fewer rows than features, even with `reg_param`.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from alnb.classifiers.learners import (
    Learner,
    LogitModel,
    Memory,
    Model,
    Rows,
    decision_from,
    scaled,
)
from alnb.protocol import Protocol

MAX_FEATURES = 2000


class _Gaussian(NamedTuple):
    mean: np.ndarray
    whitening: np.ndarray
    log_weight: float  # the log prior, less half the covariance's log determinant


def _fit_gaussians(X: np.ndarray, codes: np.ndarray, ridge: float) -> dict[int, _Gaussian]:
    gaussians = {}
    for code in np.flatnonzero(np.bincount(codes)):
        members = X[codes == code]
        mean = members.mean(axis=0)
        centred = members - mean
        covariance = centred.T @ centred / max(len(members) - 1, 1)
        root = np.linalg.cholesky(covariance + ridge * np.eye(len(mean)))
        log_weight = np.log(len(members) / len(X)) - np.log(root.diagonal()).sum()
        gaussians[int(code)] = _Gaussian(mean, np.linalg.inv(root), log_weight)
    return gaussians


def _log_joint(gaussians: dict[int, _Gaussian], X: np.ndarray, n_classes: int) -> np.ndarray:
    """log P(x, class) up to a constant, of shape (m, n_classes)."""
    values = np.full((n_classes, len(X)), -np.inf)
    for code, (mean, whitening, log_weight) in gaussians.items():
        white = whitening @ X.T
        white -= (whitening @ mean)[:, None]
        values[code] = log_weight - np.einsum("ij,ij->j", white, white) / 2
    return values.T


class QDALearner(Learner):
    """QDA on standardised features, with `protocol.qda_ridge` added to each covariance."""

    def __init__(
        self, X_train: Any, X_eval: Any, n_classes: int, seed: int, protocol: Protocol
    ) -> None:
        super().__init__(X_train, X_eval, n_classes, seed)
        self.features, self.eval_features = scaled(X_train, X_eval)
        if sparse.issparse(self.features) or self.features.shape[1] > MAX_FEATURES:
            raise ValueError(
                f"QDA needs a dense table of at most {MAX_FEATURES} columns, and this one is "
                f"too large ({self.features.shape}). Use 'logreg', or reduce the columns first."
            )
        self.estimator = RidgeQDA(protocol.qda_ridge)

    def _fit(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Model:
        return _Quadratic(self, _fit_gaussians(self.features[rows], labels, self.estimator.ridge))


@dataclass
class _Quadratic(LogitModel):
    learner: QDALearner
    gaussians: dict[int, _Gaussian]

    def logits(self, rows: Rows) -> np.ndarray:
        X = self.learner.eval_features if rows is None else self.learner.features[rows]
        return _log_joint(self.gaussians, X, self.learner.n_classes)


class RidgeQDA(ClassifierMixin, BaseEstimator):
    """The same model as a scikit-learn estimator, for strategies that fit their own copies."""

    def __init__(self, ridge: float = 0.01) -> None:
        self.ridge = ridge

    def fit(self, X: Any, y: Any) -> "RidgeQDA":
        X, y = validate_data(self, X, y, dtype=float)
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.gaussians_ = _fit_gaussians(X, codes, self.ridge)
        return self

    def _log_joint(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=float, reset=False)
        return _log_joint(self.gaussians_, X, len(self.classes_))

    def decision_function(self, X: Any) -> np.ndarray:
        return decision_from(self._log_joint(X))

    def predict_proba(self, X: Any) -> np.ndarray:
        return softmax(self._log_joint(X), axis=1)

    def predict(self, X: Any) -> np.ndarray:
        best = self._log_joint(X).argmax(axis=1)
        return self.classes_[best]
