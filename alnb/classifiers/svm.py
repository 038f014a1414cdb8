"""The polynomial SVM, with C chosen by cross-validation and Platt's probabilities.

Two-class tables whose Gram matrix fits in memory use the warm-started `Solver`. Any other table
uses scikit-learn's `SVC`, which solves the same problem.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import log_expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

from alnb.classifiers.compiled import dot, kernel
from alnb.classifiers.learners import EstimatorLearner, Learner, Memory, Model, Rows, scaled
from alnb.classifiers.logistic import from_log_odds, newton
from alnb.protocol import Protocol

FOLDS = 5
GROWTH = 1.5  # C is chosen anew when the labelled set has grown by this factor
MAX_GRAM_ENTRIES = 40_000_000  # 320 MB
DIGITS = 5  # decision values are rounded to the solver's accuracy, so that ties stay ties
TOLERANCE = 1e-6  # on decision values; libsvm's default is 1e-3
FLAT = 1e-10  # below this share of K[j, j], row j depends linearly on those on the margin
MAX_SWEEPS = 1000

FoldHits = Callable[[np.ndarray, np.ndarray], list[int]]
"""(positions to fit, positions held out) -> the held-out rows predicted rightly, for each C."""


def svm_learner(
    X_train: Any, X_eval: Any, n_classes: int, seed: int, protocol: Protocol
) -> Learner:
    """The SVM that `protocol.svm` names.

    "cubic" has the kernel (x.z / p + 1)^3 on standardised features. "weka" has Weka's defaults:
    a linear kernel on features scaled to [0, 1], and probabilities of 0 or 1.
    """
    train, evaluation = scaled(X_train, X_eval, unit_range=protocol.svm == "weka")
    n, m = train.shape[0], evaluation.shape[0]
    small = n_classes == 2 and not sparse.issparse(train) and n * (n + m) <= MAX_GRAM_ENTRIES
    make = GramLearner if small else LibraryLearner
    return make(train, evaluation, n_classes, seed, protocol)


def choose_cost(
    costs: tuple[float, ...], labels: np.ndarray, seed: int, hits: FoldHits, memory: Memory
) -> float:
    """The C with most held-out rows right; of equals, the smallest."""
    counts = np.bincount(labels)
    folds = min(FOLDS, counts[counts > 0].min())
    if folds < 2:
        memory.notes["a class had one label, too few to cross-validate: the middle C was used"] += 1
        return costs[len(costs) // 2]
    splits = StratifiedKFold(folds, shuffle=True, random_state=seed).split(labels, labels)
    return costs[int(np.sum([hits(*split) for split in splits], axis=0).argmax())]


def _is_due(n_labelled: int, memory: Memory) -> bool:
    """Whether to choose C at this step; if so, the step is remembered."""
    due = memory.last_step or n_labelled >= GROWTH * memory.kept.get("svm_chosen_at", 0)
    if due:
        memory.kept["svm_chosen_at"] = n_labelled
    return due


def platt(values: np.ndarray, positive: np.ndarray) -> tuple[float, float]:
    """The slope and intercept that turn decision values into log-odds.

    They are fitted to the training rows' own values, as Weka does, with Platt's softened targets.
    """
    n_positive, n_negative = positive.sum(), (~positive).sum()
    targets = np.where(positive, (n_positive + 1) / (n_positive + 2), 1 / (n_negative + 2))
    slopes, intercept = newton(values[:, None], targets, 1e-6)  # finite if all values are equal
    return float(slopes[0]), intercept


class GramLearner(Learner):
    """Computes the kernel once, and starts each step from the last step's solution."""

    def __init__(
        self, X_train: Any, X_eval: Any, n_classes: int, seed: int, protocol: Protocol
    ) -> None:
        super().__init__(X_train, X_eval, n_classes, seed)
        self.features, self.costs = X_train, protocol.svm_costs
        self.estimator = PolynomialSVM(variant=protocol.svm)
        self.gram = _gram(X_train, X_train, protocol.svm)
        self.eval_gram = _gram(X_train, X_eval, protocol.svm)
        self._chosen: dict[bytes, float] = {}  # all arms meet the same rows at the last step

    def _fit(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Model:
        signs = np.zeros(len(self.gram))
        signs[rows] = 2.0 * labels - 1
        if _is_due(len(rows), memory):
            key = signs.tobytes()
            cost = self._chosen.get(key) or self._choose(rows, labels, memory)
            if memory.last_step:
                self._chosen = {key: cost}
            solver = Solver(self.gram, cost, np.zeros(len(signs)))
            memory.kept.update(svm_cost=cost, svm=(solver, Expansion(self.eval_gram)))
        solver, on_eval = memory.kept["svm"]
        intercept = solver.solve(rows, signs)
        on_train = (solver.expansion.values + intercept).round(DIGITS)
        return _Margin(self, solver.weights.copy(), intercept, on_train, on_eval, rows, labels)

    def _choose(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> float:
        gram, signs = self.gram[np.ix_(rows, rows)], 2.0 * labels - 1

        def hits(fitted: np.ndarray, held: np.ndarray) -> list[int]:
            weights, previous, counts = np.zeros(len(rows)), 1.0, []
            for cost in self.costs:  # each solution, rescaled, is a feasible start for the next
                weights, previous = weights / previous * cost, cost
                solver = Solver(gram, cost, weights)
                intercept = solver.solve(fitted, signs)
                values = (solver.expansion.values[held] + intercept).round(DIGITS)
                counts.append(int(((values > 0) == labels[held]).sum()))
            return counts

        return choose_cost(self.costs, labels, self.seed, hits, memory)


def _gram(A: np.ndarray, B: np.ndarray, variant: str) -> np.ndarray:
    gram = A @ B.T
    if variant == "weka":
        return gram + 1  # the constant feature that the solver needs; it changes no solution
    for row in gram:  # a row at a time, so that no second matrix is made
        row /= A.shape[1]
        row += 1
        row *= row * row
    return gram


@dataclass
class _Margin(Model):
    learner: GramLearner
    weights: np.ndarray
    intercept: float
    on_train: np.ndarray
    on_eval: "Expansion"
    rows: np.ndarray
    labels: np.ndarray

    def decision(self, rows: Rows = None) -> np.ndarray:
        if rows is None:
            return (self.on_eval.at(self.weights) + self.intercept).round(DIGITS)
        return self.on_train[rows]

    def log_odds(self, rows: Rows = None) -> np.ndarray | None:
        if self.learner.estimator.variant == "weka":
            return None
        slope, intercept = platt(self.decision(self.rows), self.labels == 1)
        return slope * self.decision(rows) + intercept

    def probabilities(self, rows: Rows = None) -> np.ndarray:
        log_odds = self.log_odds(rows)
        return np.eye(2)[self.predict(rows)] if log_odds is None else from_log_odds(log_odds)


class LibraryLearner(EstimatorLearner):
    """The same SVM through scikit-learn, for any number of classes and any size."""

    def __init__(
        self, X_train: Any, X_eval: Any, n_classes: int, seed: int, protocol: Protocol
    ) -> None:
        super().__init__(PolynomialSVM(variant=protocol.svm), X_train, X_eval, n_classes, seed)
        self.costs = protocol.svm_costs

    def _configured(self, rows: np.ndarray, labels: np.ndarray, memory: Memory) -> Any:
        X = self.take(rows)

        def hits(fitted: np.ndarray, held: np.ndarray) -> list[int]:
            machines = [_svc(c, self.estimator.variant, X.shape[1]) for c in self.costs]
            return [
                int((svc.fit(X[fitted], labels[fitted]).predict(X[held]) == labels[held]).sum())
                for svc in machines
            ]

        if _is_due(len(rows), memory):
            memory.kept["svm_cost"] = choose_cost(self.costs, labels, self.seed, hits, memory)
        return clone(self.estimator).set_params(C=memory.kept["svm_cost"])


def _svc(cost: float, variant: str, n_features: int) -> SVC:
    if variant == "weka":
        return SVC(C=cost, kernel="linear")
    return SVC(C=cost, kernel="poly", degree=3, gamma=1 / n_features, coef0=1)


class PolynomialSVM(ClassifierMixin, BaseEstimator):
    """scikit-learn's `SVC` at a fixed C, with Platt probabilities, each class against the rest."""

    def __init__(self, C: float = 1.0, variant: str = "cubic") -> None:
        self.C = C
        self.variant = variant

    def fit(self, X: Any, y: Any) -> "PolynomialSVM":
        self.svc_ = _svc(self.C, self.variant, np.shape(X)[1]).fit(X, y)
        self.classes_ = self.svc_.classes_
        self.training_ = X, np.asarray(y)  # most fits are never asked for probabilities
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        return self.svc_.decision_function(X)

    def predict(self, X: Any) -> np.ndarray:
        return self.svc_.predict(X)

    def predict_proba(self, X: Any) -> np.ndarray:
        if self.variant == "weka":
            return (self.predict(X)[:, None] == self.classes_).astype(float)
        fitted, values = self.decision_function(self.training_[0]), self.decision_function(X)
        members = self.training_[1][:, None] == self.classes_
        if values.ndim == 1:
            slope, intercept = platt(fitted, members[:, 1])
            return from_log_odds(slope * values + intercept)
        slopes, intercepts = np.transpose(list(map(platt, fitted.T, members.T)))
        return softmax(log_expit(slopes * values + intercepts), axis=1)


class Expansion:
    """`weights @ K` for weights that change a few at a time: it reads only those rows of K."""

    def __init__(self, K: np.ndarray) -> None:
        self.K, self.weights, self.values = K, np.zeros(len(K)), np.zeros(K.shape[1])

    def at(self, weights: np.ndarray) -> np.ndarray:
        _follow(self.K, weights, self.weights, self.values)
        return self.values


@kernel
def _follow(K: np.ndarray, weights: np.ndarray, before: np.ndarray, values: np.ndarray) -> None:
    for i in range(len(weights)):
        if weights[i] != before[i]:
            change, row = weights[i] - before[i], K[i]
            before[i] = weights[i]
            for j in range(len(values)):
                values[j] += change * row[j]


class Solver:
    """The SVM at one C on a growing set of K's rows, from feasible `weights`, one for each row.

    An active-set method minimises b'Kb/2 - y'b exactly, with sum(b) = 0 and 0 <= y_i b_i <= C. The
    decision value is Kb + intercept. Rows *on the margin* have a decision value equal to their
    label. One row at a time that breaks the optimality conditions is driven until it reaches the
    margin or a bound, while the weights of the rows on the margin adjust to keep them there. Five
    new labels then cost a few dozen such moves, where libsvm would begin again.

    K must hold a constant feature (add 1 to any kernel: sum(b) = 0 cancels it), so that its block
    for the rows on the margin stays positive definite. That block is kept as a Cholesky factor.
    """

    def __init__(self, K: np.ndarray, cost: float, weights: np.ndarray) -> None:
        self.cost, self.weights, self.expansion = cost, weights, Expansion(K)
        n = len(K)
        self._factor, self._work = np.empty((n, n)), np.empty((3, n))
        self._margin = np.empty(n, np.int64)  # the first m entries are the rows on the margin
        self._state = 0, 0.0  # m, and the intercept that keeps them there

    def solve(self, rows: np.ndarray, signs: np.ndarray) -> float:
        """Make the weights optimal for `rows`, outside which they are zero; return the intercept.

        `signs` are the labels as -1.0 or 1.0, one for each row of K.
        """
        low, high = np.minimum(signs, 0) * self.cost, np.maximum(signs, 0) * self.cost
        sums = self.expansion
        problem = sums.K, signs, low, high, self.weights, self._factor, self._margin, self._work
        intercept, self._state = _solve(problem, rows, sums.weights, sums.values, *self._state)
        if np.isnan(intercept):
            raise RuntimeError(
                f"The SVM did not converge on {len(rows)} rows at C = {self.cost}. Look for "
                "extreme outliers, or pass sklearn.svm.SVC(kernel='poly') as the classifier."
            )
        return intercept


@kernel
def _solve(
    problem: tuple[np.ndarray, ...],
    rows: np.ndarray,
    before: np.ndarray,
    values: np.ndarray,
    m: int,
    intercept: float,
) -> tuple[float, tuple[int, float]]:
    K, signs, low, high, weights, factor, margin, work = problem
    if m == 0:
        for j in rows:
            if low[j] < weights[j] < high[j]:
                gap = signs[j] - dot(K[j], weights) - intercept
                m, intercept = _drive(problem, j, gap, m, intercept)

    breach = np.empty(len(rows))
    for _ in range(MAX_SWEEPS):
        _follow(K, weights, before, values)
        least, most = -np.inf, np.inf
        for i, j in enumerate(rows):
            wanted = signs[j] - values[j]  # the intercept that would put the row on the margin
            breach[i] = _breach(wanted - intercept, weights[j], low[j], high[j])
            if weights[j] < high[j]:
                least = max(least, wanted)
            if weights[j] > low[j]:
                most = min(most, wanted)
        if least - most <= 2 * TOLERANCE:
            return (least + most) / 2, (m, intercept)  # libsvm's choice, if it is not unique
        broken = np.flatnonzero(breach > TOLERANCE)
        for j in rows[broken[np.argsort(-breach[broken])]]:
            gap = signs[j] - dot(K[j], weights) - intercept
            if _breach(gap, weights[j], low[j], high[j]) > TOLERANCE:
                for i in range(m):
                    if margin[i] == j:  # rounding has moved it off the margin
                        m = _leave(i, factor, margin, work[0], m)
                        break
                m, intercept = _drive(problem, j, gap, m, intercept)
    return np.nan, (m, intercept)


@kernel
def _breach(gap: float, weight: float, low: float, high: float) -> float:
    """How far a row is from the margin, if its weight is free to close the gap."""
    return abs(gap) if (weight < high if gap > 0 else weight > low) else 0.0


@kernel
def _drive(
    problem: tuple[np.ndarray, ...], j: int, gap: float, m: int, intercept: float
) -> tuple[int, float]:
    """Move row j's weight until the row joins the margin, `gap` away, or meets a bound."""
    K, _, low, high, weights, factor, margin, work = problem
    ones, column, shift = work[0], work[1], work[2]  # the first two, times the factor's inverse
    way = 1.0 if gap > 0 else -1.0
    while m > 0:
        for i in range(m):
            column[i] = (K[j, margin[i]] - dot(factor[i, :i], column)) / factor[i, i]
        residual = K[j, j] - dot(column[:m], column)
        overlap, norm = dot(ones[:m], column), dot(ones[:m], ones)
        lift = (1 - overlap) / norm  # per unit of weight j: the intercept's change
        for i in range(m):
            shift[i] = -column[i] - lift * ones[i]  # and, once solved, the margin weights'
        for i in range(m - 1, -1, -1):
            shift[i] /= factor[i, i]
            above, row, solved = shift[:i], factor[i, :i], shift[i]
            for k in range(i):
                above[k] -= solved * row[k]

        curvature = residual + lift * lift * norm
        independent = residual > FLAT * K[j, j]
        if not independent and way * gap <= TOLERANCE:
            return m, intercept
        room = high[j] - weights[j] if way > 0 else weights[j] - low[j]
        step = min(room, max(way * gap, 0.0) / curvature) if independent else room
        blocker = -1
        for i in range(m):
            k, rate = margin[i], way * shift[i]
            if abs(rate) > FLAT:
                limit = ((high[k] if rate > 0 else low[k]) - weights[k]) / rate
                if limit < step:
                    step, blocker = limit, i
        for i in range(m):
            k = margin[i]
            weights[k] = _snap(weights[k] + way * step * shift[i], low[k], high[k])
        weights[j] = _snap(weights[j] + way * step, low[j], high[j])
        intercept += way * step * lift
        gap -= way * step * curvature
        if blocker >= 0:
            m = _leave(blocker, factor, margin, ones, m)
        elif step == room:
            return m, intercept
        else:
            factor[m, :m] = column[:m]
            factor[m, m] = np.sqrt(residual)
            margin[m], ones[m] = j, (1 - overlap) / factor[m, m]
            return m + 1, intercept
    # With no row on the margin the intercept is free, and alone closes the gap.
    factor[0, 0] = np.sqrt(K[j, j])
    margin[0], ones[0] = j, 1 / factor[0, 0]
    return 1, intercept + gap


@kernel
def _snap(weight: float, low: float, high: float) -> float:
    """Put a weight that is within rounding of a bound on that bound."""
    near = 1e-13 * (high - low)
    return low if weight < low + near else high if weight > high - near else weight


@kernel
def _leave(at: int, factor: np.ndarray, margin: np.ndarray, ones: np.ndarray, m: int) -> int:
    """Take the row at place `at` off the margin; Givens rotations keep the factor triangular."""
    for i in range(at, m - 1):
        margin[i] = margin[i + 1]
        for k in range(i + 2):
            factor[i, k] = factor[i + 1, k]
    for k in range(at, m - 1):
        length = np.hypot(factor[k, k], factor[k, k + 1])
        cos, sin = factor[k, k] / length, factor[k, k + 1] / length
        for i in range(k, m - 1):
            a, b = factor[i, k], factor[i, k + 1]
            factor[i, k], factor[i, k + 1] = cos * a + sin * b, cos * b - sin * a
        ones[k], ones[k + 1] = cos * ones[k] + sin * ones[k + 1], cos * ones[k + 1] - sin * ones[k]
    return m - 1
