"""The labelling loop: fit, score, buy a batch, repeat. It serves the study and users' tables."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from alnb.checks import whole_number
from alnb.classifiers import prepare
from alnb.classifiers.learners import Learner, Memory, resolve_classifier
from alnb.learning.metrics import Scorer, check_metric, scorer
from alnb.learning.pool import Pool, Strategy
from alnb.learning.strategies import check_strategy, name_of, resolve
from alnb.tables.splits import all_rows


@dataclass(frozen=True)
class Curve:
    """One run of one strategy.

    Attributes
    ----------
    n_labels, scores : arrays of shape (steps + 1,); element 0 is before any query.
    queried : training-row positions, flat, in the order bought.
    tie_share : the share of those picks that a random tie-break decided.
    notes : each fallback that was used, and how many times.
    query_seconds : the mean processor time that the strategy took to choose a batch.
    """

    n_labels: np.ndarray
    scores: np.ndarray
    queried: np.ndarray
    tie_share: float
    notes: dict[str, int]
    query_seconds: float


def learning_curve(
    X_train: Any,
    y_train: Any,
    X_test: Any,
    y_test: Any,
    initial: Iterable[int] = range(20),
    classifier: Any = "linear",
    strategy: Any = "margin",
    batch_size: int = 1,
    budget: int | None = None,
    metric: Any = "accuracy",
    seed: int = 0,
) -> Curve:
    """Label the training rows a batch at a time, and score the classifier after each batch.

    Parameters
    ----------
    X_train, X_test : arrays, DataFrames or sparse matrices, of shape (n, p) and (m, p).
    y_train, y_test : labels of any type, of shape (n,) and (m,).
    initial : positions of the training rows that are labelled at the start.
    classifier : "linear", "linear_balanced", "logreg", "qda", "rf", "svm", or any scikit-learn
        classifier or pipeline.
    strategy : a name in `strategies.STRATEGIES`, such as "random", "margin" or "qbc"; a
        function of a `Pool`; or a scikit-activeml pool strategy.
    batch_size : labels bought at each step; the last batch may be smaller.
    budget : labels to buy in all; None empties the pool.
    metric : a name in `metrics.METRICS`, or any scikit-learn scorer, by name or as an object.
    seed : decides tie-breaks, random picks, and any `random_state` that the classifier leaves open.
    """
    seed = whole_number("seed", seed)
    select, classifier = resolve(strategy), resolve_classifier(classifier)
    X_train, y_train = _table(X_train, y_train, "train")
    X_test, y_test = _table(X_test, y_test, "test")
    if X_train.shape[1:] != X_test.shape[1:]:
        raise ValueError(
            f"X_train has shape {X_train.shape} and X_test {X_test.shape}. "
            "Give both the same columns."
        )
    codes, classes = pd.factorize(np.concatenate([y_train, y_test]), sort=True)
    if len(classes) < 2:
        raise ValueError(f"Every label is {classes[0]!r}. A classifier needs two or more classes.")
    score = scorer(metric, codes[len(y_train) :], len(classes), classes)
    learner = prepare(classifier, X_train, X_test, len(classes), seed, classes=classes)
    check_metric(metric, learner)
    rng = np.random.default_rng(seed)
    return run_arm(learner, select, codes[: len(y_train)], score, initial, batch_size, budget, rng)


def run_arm(
    learner: Learner,
    strategy: Strategy,
    labels: np.ndarray,
    score: Scorer,
    initial: Iterable[int],
    batch_size: int,
    budget: int | None,
    rng: np.random.Generator,
) -> Curve:
    """Run one strategy with a prepared learner. `labels` are all the training rows' class codes."""
    known = _initial_mask(initial, len(labels))
    batch_size = whole_number("batch_size", batch_size, 1)
    left = _checked_budget(budget, int((~known).sum()))
    check_strategy(strategy, learner)

    memory = Memory()
    n_labels, scores, queried, n_tied, seconds = [], [], [], 0, 0.0
    while True:
        rows = np.flatnonzero(known)
        memory.last_step = left == 0
        bought = labels[rows]
        model = learner.fit(rows, bought, memory)
        n_labels.append(len(rows))
        scores.append(score(model))
        if memory.last_step:
            break
        pool = Pool(learner, model, known, bought, min(batch_size, left), rng, memory)
        started = time.process_time()
        batch = _batch(strategy, pool, known)
        seconds += time.process_time() - started
        known[batch] = True
        queried.extend(batch.tolist())
        n_tied += pool.n_tied
        left -= len(batch)
    return Curve(
        np.array(n_labels),
        np.array(scores),
        np.array(queried, dtype=int),
        n_tied / max(len(queried), 1),
        dict(memory.notes),
        seconds / max(len(scores) - 1, 1),
    )


def next_rows(
    learner: Learner,
    strategy: Strategy,
    rows: np.ndarray,
    labels: np.ndarray,
    size: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, Counter[str]]:
    """One step alone: fit to the `labels` of the ascending positions `rows`, and pick `size` more.

    Returns their positions, and each fallback that was used with its count.
    """
    check_strategy(strategy, learner)
    memory, known = Memory(), np.isin(np.arange(learner.X.shape[0]), rows)
    pool = Pool(learner, learner.fit(rows, labels, memory), known, labels, size, rng, memory)
    batch = _batch(strategy, pool, known)
    if pool.n_tied:
        memory.notes["a random tie-break decided a pick"] += pool.n_tied
    return batch, memory.notes


def _batch(strategy: Strategy, pool: Pool, known: np.ndarray) -> np.ndarray:
    """Ask a strategy for its batch, and hold it to its contract. `known` marks labelled rows."""
    size = pool.batch_size
    try:
        batch = np.atleast_1d(strategy(pool))
    except ValueError as error:
        raise ValueError(f"The strategy {name_of(strategy)!r} failed: {error}") from error
    except Exception as error:
        error.add_note(f"Raised in the strategy {name_of(strategy)!r}.")
        raise
    picks = batch.tolist()
    if batch.shape != (size,):
        fault = f"an array of shape {batch.shape}"
    elif batch.dtype.kind not in "iu":
        fault = f"values that are not integers ({batch})"
    elif min(picks) < 0 or max(picks) >= len(known):
        fault = f"positions outside the training rows ({batch})"
    elif len(set(picks)) < size:
        fault = f"a row more than once ({batch})"
    elif known[batch].any():
        fault = f"rows that are labelled already ({batch[known[batch]]})"
    else:
        return batch
    raise ValueError(
        f"The strategy {name_of(strategy)!r} returned {fault}. It must return {size} different "
        "positions from pool.unlabelled; pool.top(scores) does that."
    )


def _table(X: Any, y: Any, part: str) -> tuple[Any, np.ndarray]:
    """Features whose rows can be taken by position, and a label for each."""
    X, labels, known = all_rows(X, y, f"_{part}")
    if len(known) < X.shape[0]:
        raise ValueError(f"y_{part} has missing labels. Leave those rows out.")
    return X, labels.to_numpy(object)


def _initial_mask(initial: Iterable[int], n: int) -> np.ndarray:
    rows = np.array(list(initial) if isinstance(initial, Iterable) else [])
    if rows.ndim != 1 or rows.dtype.kind not in "iu" or not len(rows):
        raise ValueError("initial must list one or more row positions, such as range(20).")
    if rows.min() < 0 or rows.max() >= n or len(set(rows.tolist())) < len(rows):
        raise ValueError(f"initial must hold different positions from 0 to {n - 1}.")
    known = np.zeros(n, dtype=bool)
    known[rows] = True
    return known


def _checked_budget(budget: int | None, pool_size: int) -> int:
    if budget is None:
        return pool_size
    if whole_number("budget", budget) > pool_size:
        raise ValueError(
            f"A budget of {budget} is beyond the pool of {pool_size} unlabelled rows. "
            f"Ask for at most {pool_size}."
        )
    return int(budget)
