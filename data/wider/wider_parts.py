"""The study's score, and its strategies that alnb lacks. docs/wider.md says why each is here.

BADGE, CLUE and TypiClust pick the rows that scikit-activeml's do, but from the model that the loop
has fitted already, and with no array of rows by classes by columns.
"""

from typing import Any

import numpy as np
from scipy.special import entr, softmax
from sklearn.cluster import KMeans
from sklearn.metrics import average_precision_score, pairwise_distances

from alnb.learning.pool import Pool

NEIGHBOURS = 5  # whose mean distance says how typical a row is


def score(model: Any, X: Any, y: np.ndarray) -> float:
    """Accuracy; or with two classes, of which one is rare here, average precision for that one."""
    if len(model.classes_) > 2:
        return float(np.mean(model.predict(X) == y))
    is_second, values = y == model.classes_[1], model.decision_function(X)
    if is_second.mean() > 0.5:
        return average_precision_score(~is_second, -values)
    return average_precision_score(is_second, values)


def _points(pool: Pool) -> np.ndarray:
    return pool.points.astype(np.float32)  # in which k-means is quicker


def _clustering(n_clusters: int, pool: Pool) -> KMeans:
    return KMeans(n_clusters, random_state=int(pool.rng.integers(2**31)))


def badge(pool: Pool) -> np.ndarray:
    """Rows whose loss gradients are large and unlike each other, by k-means++ seeding.

    A gradient is the outer product of a row and its residual, so the inner product of two is
    that of the rows times that of the residuals (Ash et al., 2020).
    """
    X, residuals = pool.points[pool.unlabelled], pool.probabilities().copy()
    residuals[np.arange(len(X)), residuals.argmax(axis=1)] -= 1
    squares = (X**2).sum(axis=1) * (residuals**2).sum(axis=1)
    batch, gaps = [squares.argmax()], squares  # the origin is a centre too, as in the library
    while len(batch) < pool.batch_size:
        products = (X @ X[batch[-1]]) * (residuals @ residuals[batch[-1]])
        gaps = np.minimum(gaps, np.maximum(squares - 2 * products + squares[batch[-1]], 1e-12))
        gaps[batch] = 0
        if not gaps.any():  # a forest can be sure of all the rest
            gaps = np.isin(np.arange(len(X)), batch, invert=True).astype(float)
        batch.append(pool.rng.choice(len(X), p=gaps / gaps.sum()))
    return pool.unlabelled[batch]


def clue(pool: Pool) -> np.ndarray:
    """The row nearest each centre of a k-means that weighs by entropy (Prabhu et al., 2021)."""
    weights = entr(pool.probabilities()).sum(axis=1) + 1e-12  # a forest can be sure of every row
    X, batch = _points(pool)[pool.unlabelled], []
    for distances in _clustering(pool.batch_size, pool).fit_transform(X, sample_weight=weights).T:
        distances[batch] = np.inf
        batch.append(distances.argmin())
    return pool.unlabelled[batch]


def typiclust(pool: Pool) -> np.ndarray:
    """The most typical row of each large cluster that has no label yet (Hacohen et al., 2022)."""
    X, n_clusters = _points(pool), len(pool.labelled) + pool.batch_size
    cluster = _clustering(n_clusters, pool).fit_predict(X)
    sizes = np.bincount(cluster, minlength=n_clusters) + pool.rng.random(n_clusters)  # for ties
    sizes[cluster[pool.labelled]] = 0
    batch = []
    for chosen in np.argsort(-sizes)[: pool.batch_size]:
        members = np.flatnonzero(cluster == chosen)
        nearest = np.sort(pairwise_distances(X[members]), axis=1)[:, : NEIGHBOURS + 1]
        batch.append(members[nearest.sum(axis=1).argmin()])
    return np.array(batch)


def _in_turns(pool: Pool, scores: np.ndarray) -> np.ndarray:
    """The best row of each predicted class, then the second best of each, and so on."""
    predicted, order = pool.probabilities().argmax(axis=1), np.argsort(-scores)
    turn = np.empty(len(order))
    for code in np.unique(predicted):
        turn[order[predicted[order] == code]] = np.arange(np.sum(predicted == code))
    return pool.top(-turn)


def entropy_in_turns(pool: Pool) -> np.ndarray:
    """Entropy, kept from crowding into a few classes."""
    return _in_turns(pool, entr(pool.probabilities()).sum(axis=1))


def random_in_turns(pool: Pool) -> np.ndarray:
    """Its control: what taking turns does by itself."""
    return _in_turns(pool, pool.rng.random(len(pool.unlabelled)))


def _logits(pool: Pool) -> np.ndarray:
    values = pool.decision()
    return np.c_[-values, values] / 2 if values.ndim == 1 else values


def _rescaled(pool: Pool) -> np.ndarray:
    logits = _logits(pool)
    spread = logits.std(axis=1, keepdims=True)
    return entr(softmax(logits / spread * np.median(spread), axis=1)).sum(axis=1)


def entropy_rescaled(pool: Pool) -> np.ndarray:
    """Entropy once every row's logits have the same spread, so that faint rows lose their edge."""
    return pool.top(_rescaled(pool))


def entropy_both(pool: Pool) -> np.ndarray:
    """Both mends at once. It was added after their results were seen."""
    return _in_turns(pool, _rescaled(pool))


def faintest(pool: Pool) -> np.ndarray:
    """The rows whose logits differ least over all the classes, however close the best two are."""
    return pool.top(-_logits(pool).std(axis=1))
