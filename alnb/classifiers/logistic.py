"""Logistic regression: the paper's "logreg", the default "linear", and their compiled Newton fit.

On small fits scikit-learn spends most of its time checking input. Both minimise the same function.
The Newton fit also gives the SVM its Platt probabilities.
"""

from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import solve_triangular
from scipy.special import expit
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.utils.extmath import row_norms

from alnb.classifiers.compiled import dot, kernel
from alnb.classifiers.learners import (
    EstimatorLearner,
    Learner,
    LogitModel,
    Memory,
    Model,
    Rows,
    numeric,
    scaled,
    without_noise,
)
from alnb.protocol import Protocol
from alnb.tables.encoding import MAX_DENSE_CELLS, TEXT_LENGTH

NEWTON_MAX_FEATURES = 50  # beyond this, scikit-learn's quasi-Newton solver is the quicker


def logistic_learner(
    X_train: Any, X_eval: Any, n_classes: int, seed: int, protocol: Protocol
) -> Learner:
    """Logistic regression on standardised features, by the solver that suits their shape."""
    train, evaluation = numeric(X_train, X_eval)
    if n_classes == 2 and isinstance(train, np.ndarray) and train.shape[1] <= NEWTON_MAX_FEATURES:
        return NewtonLearner(train, evaluation, n_classes, seed, protocol)
    return _LibraryLearner(_estimator(protocol), *scaled(train, evaluation), n_classes, seed)


def _estimator(protocol: Protocol) -> LogisticRegression:
    model = LogisticRegression(max_iter=10_000)
    if hasattr(model, "alpha"):  # which replaces C from scikit-learn 1.10
        return model.set_params(alpha=1 / protocol.logreg_c)
    return model.set_params(C=protocol.logreg_c)


class _LibraryLearner(EstimatorLearner):
    """scikit-learn's solver, without the checks at every step of what was checked once."""

    def _configured(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Any:
        return copy(self.estimator)

    def _fit(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Model:
        with config_context(assume_finite=True, skip_parameter_validation=True):
            if self.n_classes > 2:
                return super()._fit(rows, labels, memory)
            fitted = copy(self.estimator).fit(self.features[rows], labels)
        return _TwoClassFit(self, fitted.coef_[0], fitted.intercept_[0])


class NewtonLearner(Learner):
    """The same model for two classes and a few dense features."""

    def __init__(
        self, X_train: Any, X_eval: Any, n_classes: int, seed: int, protocol: Protocol
    ) -> None:
        super().__init__(X_train, X_eval, n_classes, seed)
        self.features, self.eval_features = scaled(X_train, X_eval)
        self.estimator, self.penalty = _estimator(protocol), 1 / protocol.logreg_c

    def _fit(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Model:
        return _TwoClassFit(self, *newton(self.features[rows], labels, self.penalty))

    def _fit_weighted(self, rows: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Model:
        return _TwoClassFit(self, *newton(self.features[rows], labels, self.penalty, weights))


@dataclass
class _TwoClassFit(Model):
    learner: NewtonLearner | _LibraryLearner
    slopes: np.ndarray
    intercept: float

    def log_odds(self, rows: Rows = None) -> np.ndarray:
        if rows is not None and isinstance(self.learner, _LibraryLearner):
            # Scoring every row of a large table is quicker than copying most of them.
            return without_noise((self.learner.features @ self.slopes)[rows] + self.intercept)
        X = self.learner.eval_features if rows is None else self.learner.features[rows]
        return without_noise(X @ self.slopes + self.intercept)

    def decision(self, rows: Rows = None) -> np.ndarray:
        return self.log_odds(rows)

    def probabilities(self, rows: Rows = None) -> np.ndarray:
        return from_log_odds(self.log_odds(rows))


def standardised(X_train: Any, X_eval: Any) -> tuple[Any, Any]:
    """Raw features on the scale that the penalty suits.

    Sparse rows of length 1 are taken for TF-IDF, whose weights standardising would undo.
    """
    if sparse.issparse(X_train):
        tables = [sparse.csr_matrix(X, dtype=float) for X in (X_train, X_eval)]
        lengths = np.concatenate([row_norms(X) for X in tables]).round(4)
        if np.isin(lengths, [0, 1]).all():
            return TEXT_LENGTH * tables[0], TEXT_LENGTH * tables[1]
    return scaled(X_train, X_eval)


class LinearLearner(EstimatorLearner):
    """The default for a user's own data: scikit-learn's `LogisticRegression()`, sooner.

    Its features are already to scale. Each fit starts from the one of the step before.
    """

    def __init__(
        self, X_train: Any, X_eval: Any, n_classes: int, seed: int, protocol: Protocol
    ) -> None:
        super().__init__(LogisticRegression(max_iter=10_000), X_train, X_eval, n_classes, seed)
        self._last_rows, self._last_gram = np.empty(0, int), np.empty((0, 0))

    def _fit_weighted(self, rows: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Model:
        return self._fit(rows, labels, Memory(), weights)

    def _fit(
        self, rows: np.ndarray, labels: np.ndarray, memory: Memory, weights: Any = None
    ) -> "_Fit":
        X, seen = self.features[rows].astype(float), np.unique(labels)
        n, p = X.shape
        if sparse.issparse(X) and n * min(n, p) > MAX_DENSE_CELLS:
            fitted = LogisticRegression(max_iter=10_000).fit(X, labels, weights)
            return _Fit(self, seen, fitted.coef_.T, fitted.intercept_)
        targets = labels == (seen[1:] if len(seen) == 2 else seen)[:, None]
        key = f"linear {seen.tolist()} {p}"
        last = memory.kept.get(key) or (np.zeros((p, len(targets))), np.zeros(len(targets)))
        if p > max(2 * n, NEWTON_MAX_FEATURES):
            memory.kept[key] = _solve_in_span(X, self._gram(rows, X), targets, weights, *last)
        else:
            memory.kept[key] = _solve(X, targets, weights, *last)
        return _Fit(self, seen, *memory.kept[key])

    def _gram(self, rows: np.ndarray, X: Any) -> np.ndarray:
        """The inner products of these rows. Sparse ones are slow, so the last fit's are reused."""
        if not sparse.issparse(X):
            return X @ X.T
        X.sort_indices()  # so that a product is summed in one order, whichever fit finds it
        is_old, gram = np.isin(rows, self._last_rows), np.empty((len(rows), len(rows)))
        before = np.searchsorted(self._last_rows, rows[is_old])
        gram[np.ix_(is_old, is_old)] = self._last_gram[np.ix_(before, before)]
        products = (X @ X[~is_old].T).toarray()
        gram[:, ~is_old], gram[~is_old] = products, products.T
        self._last_rows, self._last_gram = rows.copy(), gram
        return gram


class BalancedLearner(LinearLearner):
    """The same fit, answering as if all classes were equally common, as balanced accuracy asks.

    Each probability is divided by its class's share. The labels that a strategy bought are no
    fair sample, so a share is the class's mean probability over all the training rows.
    """

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self.estimator.set_params(class_weight="balanced")  # scikit-learn's nearest

    def _fit(
        self, rows: np.ndarray, labels: np.ndarray, memory: Memory, weights: Any = None
    ) -> "_Fit":
        fit = super()._fit(rows, labels, memory, weights)
        shift = np.log(fit.probabilities(np.arange(self.X.shape[0])).mean(axis=0)[fit.seen])
        fit.intercepts = fit.intercepts - (np.diff(shift) if len(shift) == 2 else shift)
        return fit


def _solve(
    X: Any, targets: np.ndarray, weights: Any, slopes: np.ndarray, intercepts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The best slopes and intercepts, starting from these. Centred features need fewer steps."""
    X = X.toarray() if sparse.issparse(X) else X
    centre, exact = X.mean(axis=0), len(targets) == 1 and X.shape[1] <= NEWTON_MAX_FEATURES
    start = np.vstack([slopes, intercepts + centre @ slopes]).T
    found = descend(X - centre, targets, 1.0, weights, start, exact).T
    return found[:-1], found[-1] - centre @ found[:-1]


def _solve_in_span(
    X: Any,
    gram: np.ndarray,
    targets: np.ndarray,
    weights: Any,
    slopes: np.ndarray,
    intercepts: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The same for few, wide rows. The best slopes are sums of rows, so n coordinates will do."""
    Z = np.linalg.cholesky(gram + 1e-11 * (1 + gram.max()) * np.eye(len(gram)))
    start = solve_triangular(Z, X @ slopes, lower=True)
    found, intercepts = _solve(Z, targets, weights, start, intercepts)
    return X.T @ solve_triangular(Z, found, lower=True, trans="T"), intercepts


def _times(X: Any, slopes: np.ndarray) -> np.ndarray:
    """Shape (classes, rows), in which numpy is far quicker to sum or compare over the classes."""
    return np.ascontiguousarray(slopes.T.astype(X.dtype) @ X.T)


@dataclass
class _Fit(LogitModel):
    learner: LinearLearner
    seen: np.ndarray
    slopes: np.ndarray  # a column for each class seen, or one for the second of two
    intercepts: np.ndarray

    @cached_property
    def _products(self) -> np.ndarray:
        """Of all training rows: that is quicker than copying most of them."""
        return _times(self.learner.features, self.slopes)

    @cached_property
    def _eval_products(self) -> np.ndarray:
        return _times(self.learner.eval_features, self.slopes)

    def logits(self, rows: Rows) -> np.ndarray:
        products = self._eval_products if rows is None else self._products.take(rows, axis=1)
        values = without_noise(products + self.intercepts[:, None])
        if len(self.seen) == 2:
            values = values * [[-0.5], [0.5]]
        if len(self.seen) == self.learner.n_classes:
            return values.T
        logits = np.full((self.learner.n_classes, values.shape[1]), -np.inf)
        logits[self.seen] = values
        return logits.T


def from_log_odds(log_odds: np.ndarray) -> np.ndarray:
    """Both classes' probabilities, of shape (m, 2)."""
    return expit(np.column_stack([-log_odds, log_odds]))


def newton(
    X: np.ndarray, targets: np.ndarray, penalty: float, weights: np.ndarray | None = None
) -> tuple[np.ndarray, float]:
    """Minimise the log loss plus `penalty * |slopes|^2 / 2`; return the slopes and intercept.

    X has shape (n, p); `targets`, of shape (n,), may be any probabilities. `weights` scale the
    rows' losses.
    """
    start = np.zeros((1, X.shape[1] + 1))
    (coefficients,) = descend(X, targets[None], penalty, weights, start, exact=True)
    return coefficients[:-1], float(coefficients[-1])


def descend(
    X: np.ndarray,
    targets: np.ndarray,
    penalty: float,
    weights: np.ndarray | None,
    start: np.ndarray,
    exact: bool,
) -> np.ndarray:
    """The same for `targets` of shape (k, n): a row for each class, or one row for two classes.

    `start` and the result have shape (k, p + 1), the intercepts last. `exact` steps, for one row
    of targets, solve with the Hessian. The others never form it, which suits many coefficients.
    """
    columns = np.ones((X.shape[1] + 1, len(X)))
    columns[:-1] = X.T
    weights = np.ones(len(X)) if weights is None else weights
    targets, start = (np.ascontiguousarray(part, dtype=float) for part in (targets, start))
    coefficients = _newton(columns, targets, penalty, weights, start, exact)
    if np.isnan(coefficients[0, 0]):
        raise RuntimeError("Logistic regression did not converge. Use a smaller logreg_c.")
    return coefficients


@kernel
def _newton(
    columns: np.ndarray,
    targets: np.ndarray,
    penalty: float,
    w: np.ndarray,
    accepted: np.ndarray,
    exact: bool,
) -> np.ndarray:
    step: np.ndarray = np.zeros_like(accepted)
    gradient, chances, variances = np.empty_like(step), np.empty_like(targets), np.empty(len(w))
    least = np.inf
    for _ in range(500):
        trial = accepted - step
        loss = 0.0
        for row in trial:
            loss += penalty * dot(row[:-1], row) / 2
        if len(trial) == 1:
            for i, z in enumerate(trial[0] @ columns):
                small = np.exp(-abs(z))
                loss += w[i] * (np.log1p(small) + max(z, 0.0) - targets[0, i] * z)
                chances[0, i] = (1.0 if z > 0 else small) / (1 + small)
                variances[i] = w[i] * small / (1 + small) ** 2
        else:
            loss += _softmax_loss(trial @ columns, targets, w, chances)
        if not loss <= least * (1 + 1e-13) + 1e-11:
            step /= 2
            continue
        accepted, least = trial, loss
        errors = w * (chances - targets)
        if exact:
            for j in range(len(columns)):
                gradient[0, j] = dot(errors[0], columns[j])
        else:
            gradient = errors @ columns.T
        gradient[:, :-1] += penalty * accepted[:, :-1]
        if exact:
            step[0] = np.linalg.solve(_hessian(columns, variances, penalty), gradient[0])
        else:
            step = _conjugate_gradients(columns, chances, w, penalty, gradient)
        if dot(step.ravel(), gradient.ravel()) < (1e-10 if exact else 1e-6):
            return accepted - step
    return accepted * np.nan


@kernel
def _softmax_loss(z: np.ndarray, targets: np.ndarray, w: np.ndarray, chances: np.ndarray) -> float:
    """The log loss of the logits `z`, of shape (k, n). Their softmax is put in `chances`."""
    loss = 0.0
    for i in range(len(w)):
        top, total = -np.inf, 0.0
        for c in range(len(z)):
            top = max(top, z[c, i])
        for c in range(len(z)):
            chances[c, i] = np.exp(z[c, i] - top)
            total += chances[c, i]
            loss += w[i] * targets[c, i] * (top - z[c, i])
        for c in range(len(z)):
            chances[c, i] /= total
        loss += w[i] * np.log(total)
    return loss


@kernel
def _hessian(columns: np.ndarray, variances: np.ndarray, penalty: float) -> np.ndarray:
    p, n = columns.shape
    hessian, weighted = np.empty((p, p)), np.empty(n)
    for j in range(p):
        for i in range(n):
            weighted[i] = columns[j, i] * variances[i]
        for k in range(j + 1):
            hessian[j, k] = hessian[k, j] = dot(weighted, columns[k])
        hessian[j, j] += (penalty if j < p - 1 else 0.0) + 1e-12
    return hessian


@kernel
def _conjugate_gradients(
    columns: np.ndarray, chances: np.ndarray, w: np.ndarray, penalty: float, gradient: np.ndarray
) -> np.ndarray:
    """A step whose product with the Hessian is within a tenth of the gradient."""
    (k, p), n = gradient.shape, len(w)
    step, residual, direction = np.zeros(k * p), gradient.flatten(), gradient.flatten()
    size = first = dot(residual, residual)
    for _ in range(k * p):
        if size <= first / 100 + 1e-20:
            break
        change, mean = direction.reshape(k, p) @ columns, np.zeros(n)
        for c in range(k):
            for i in range(n):
                mean[i] += chances[c, i] * change[c, i]
        for c in range(k):
            for i in range(n):
                change[c, i] = w[i] * chances[c, i] * (change[c, i] - mean[i])
        curved = (change @ columns.T).ravel()
        for c in range(k):
            for j in range(p):
                curved[c * p + j] += (penalty if j < p - 1 else 1e-12) * direction[c * p + j]
        length = size / dot(direction, curved)
        for j in range(k * p):
            step[j] += length * direction[j]
            residual[j] -= length * curved[j]
        before, size = size, dot(residual, residual)
        direction = residual + size / before * direction
    return step.reshape(k, p)
