"""Solve the two-class SVM exactly, from any feasible start, by an active-set method.

The problem: minimise b'Kb/2 - y'b over weights b with sum(b) = 0 and 0 <= y_i b_i <= C. The
decision value is Kb + intercept. Rows *on the margin* have a decision value equal to their label.
One row at a time that breaks the optimality conditions is driven until it reaches the margin or a
bound, while the weights of the rows on the margin adjust to keep them there. Five new labels then
cost a few dozen such moves, where libsvm would begin again.

K must hold a constant feature (add 1 to any kernel: sum(b) = 0 cancels it), so that its block for
the rows on the margin stays positive definite. That block is kept as a Cholesky factor.
"""

import numpy as np

from alnb.classifiers.compiled import dot, kernel

TOLERANCE = 1e-6  # on decision values; libsvm's default is 1e-3
FLAT = 1e-10  # below this share of K[j, j], row j depends linearly on those on the margin
MAX_SWEEPS = 1000


def solve(
    K: np.ndarray, rows: np.ndarray, signs: np.ndarray, cost: float, weights: np.ndarray
) -> float:
    """Make `weights` optimal for the given rows, in place, and return the intercept.

    `signs` (labels as -1.0 or 1.0) and `weights` have one entry for each row of K. The weights
    must be feasible, and zero outside `rows`.
    """
    low, high = np.minimum(signs, 0) * cost, np.maximum(signs, 0) * cost
    intercept = _solve(K, rows, signs, low, high, weights)
    if np.isnan(intercept):
        raise RuntimeError(
            f"The SVM did not converge on {len(rows)} rows at C = {cost}. Look for extreme "
            "outliers, or pass sklearn.svm.SVC(kernel='poly') as the classifier."
        )
    return intercept


@kernel
def _solve(
    K: np.ndarray,
    rows: np.ndarray,
    signs: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    weights: np.ndarray,
) -> float:
    n = len(rows)
    factor = np.empty((n, n))
    margin = np.empty(n, np.int64)  # the first m entries are the rows on the margin
    work = np.empty((3, n))
    m, intercept = 0, 0.0
    for j in rows:
        if low[j] < weights[j] < high[j]:
            m, intercept = _drive(
                j, K, signs, low, high, weights, factor, margin, work, m, intercept
            )

    wanted = np.empty(n)  # the intercept that would put each row on the margin
    breach = np.empty(n)
    for _ in range(MAX_SWEEPS):
        least, most = -np.inf, np.inf
        for i, j in enumerate(rows):
            wanted[i] = signs[j] - dot(K[j], weights)
            breach[i] = _breach(wanted[i] - intercept, weights[j], low[j], high[j])
            if weights[j] < high[j]:
                least = max(least, wanted[i])
            if weights[j] > low[j]:
                most = min(most, wanted[i])
        if least - most <= 2 * TOLERANCE:
            return (least + most) / 2  # libsvm's choice, where the intercept is not unique
        broken = np.flatnonzero(breach > TOLERANCE)
        for j in rows[broken[np.argsort(-breach[broken])]]:
            gap = signs[j] - dot(K[j], weights) - intercept
            if _breach(gap, weights[j], low[j], high[j]) > TOLERANCE:
                for i in range(m):
                    if margin[i] == j:  # rounding has moved it off the margin
                        m = _leave(i, factor, margin, work[0], m)
                        break
                m, intercept = _drive(
                    j, K, signs, low, high, weights, factor, margin, work, m, intercept
                )
    return np.nan


@kernel
def _breach(gap: float, weight: float, low: float, high: float) -> float:
    """How far a row is from the margin, if its weight is free to close the gap."""
    return abs(gap) if (weight < high if gap > 0 else weight > low) else 0.0


@kernel
def _drive(
    j: int,
    K: np.ndarray,
    signs: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    weights: np.ndarray,
    factor: np.ndarray,
    margin: np.ndarray,
    work: np.ndarray,
    m: int,
    intercept: float,
) -> tuple[int, float]:
    """Move row j's weight until the row joins the margin or the weight meets a bound."""
    ones, column, shift = work[0], work[1], work[2]  # the first two, times the factor's inverse
    gap = signs[j] - dot(K[j], weights) - intercept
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
