"""The learner and strategies that repair a fit or weigh its rows. See docs/random-tasks.md."""

import numba
import numpy as np
from scipy.special import entr, expit
from sklearn.base import BaseEstimator, ClassifierMixin

from alnb.classifiers.logistic import newton

SEARCHES = 150
UNIFORM_SHARE = 0.2


class ZeroOne(ClassifierMixin, BaseEstimator):
    """The line (degree 1) or conic (degree 2) that misclassifies the fewest rows, or nearly.

    From the logistic fit it searches exactly along random directions of the coefficients. Its
    probabilities only rank rows by their distance from the boundary.
    """

    def __init__(self, degree: int = 1) -> None:
        self.degree = degree

    def terms(self, X: np.ndarray) -> np.ndarray:
        i, j = np.triu_indices(X.shape[1] if self.degree == 2 else 0)
        return np.column_stack([X, X[:, i] * X[:, j], np.ones(len(X))])

    def fit(self, X: np.ndarray, y: np.ndarray) -> "ZeroOne":
        self.classes_, codes = np.unique(y, return_inverse=True)
        terms = self.terms(X)
        start = np.append(*newton(terms[:, :-1], codes, 1.0))
        directions = np.random.default_rng(0).normal(size=(SEARCHES, len(start)))
        self.coef_ = fewest_errors(terms * (2 * codes - 1)[:, None], start, directions)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return expit(np.outer(self.terms(X) @ self.coef_, [-1, 1]))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[(self.terms(X) @ self.coef_ > 0).astype(int)]


@numba.njit
def fewest_errors(signed: np.ndarray, w: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Row i is right where signed[i] @ w > 0. Move w only if that puts more rows right."""
    for turn in range(len(directions)):
        direction = directions[turn]
        w = w / np.sqrt(w @ w + 1e-300)
        margins, slopes = signed @ w, signed @ direction
        crossings = -margins / slopes
        order = np.argsort(crossings)
        right, most, step = (slopes < 0).sum(), (margins > 0).sum(), 0.0
        for k in range(len(order) - 1):
            right += 1 if slopes[order[k]] > 0 else -1
            if right > most and crossings[order[k]] < crossings[order[k + 1]]:
                most, step = right, (crossings[order[k]] + crossings[order[k + 1]]) / 2
        w = w + step * direction
    return w


def soft_entropy(pool, weighted: bool = False) -> np.ndarray:
    """Draw rows one at a time, mostly in proportion to their entropy.

    If `weighted`, the rows get the LURE weights of Farquhar, Gal and Rainforth (2021), under which
    the labelled rows' mean loss is an unbiased estimate of the whole pool's.
    """
    doubt = entr(pool.probabilities()).sum(axis=1) + 1e-12
    chances = (1 - UNIFORM_SHARE) * doubt / doubt.sum() + UNIFORM_SHARE / len(doubt)
    n = len(pool.labelled) + len(doubt)
    # Each draw so far: its row, and its chance over that of a uniform draw. The start is uniform.
    draws = pool.memory.kept.setdefault("draws", [(row, 1.0) for row in pool.labelled])
    for left in range(len(doubt), len(doubt) - pool.batch_size, -1):
        chances /= chances.sum()
        chosen = pool.rng.choice(len(chances), p=chances)
        draws.append((pool.unlabelled[chosen], left * chances[chosen]))
        chances[chosen] = 0
    rows, ratios = map(np.array, zip(*draws, strict=True))
    if weighted:
        weights, turn = np.zeros(n), np.arange(1, len(rows) + 1)
        weights[rows] = 1 + (n - len(rows)) / np.maximum(n - turn, 1) * (1 / ratios - 1)
        pool.weigh(weights)
    return rows[-pool.batch_size :]
