"""The labelling loop: fit, score, buy a batch, repeat. It serves the study and users' tables."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from alnb.checks import whole_number
from alnb.classifiers import prepare
from alnb.learners import Learner, Memory
from alnb.metrics import Scorer, check_metric, scorer
from alnb.pool import Pool, Strategy
from alnb.strategies import NEED_PROBABILITIES, resolve


@dataclass(frozen=True)
class Curve:
    """One run of one strategy.

    Attributes
    ----------
    n_labels, scores : arrays of shape (steps + 1,); element 0 is before any query.
    queried : training-row positions, flat, in the order bought.
    tie_share : the share of those picks that a random tie-break decided.
    notes : each fallback that was used, and how many times.
    """

    n_labels: np.ndarray
    scores: np.ndarray
    queried: np.ndarray
    tie_share: float
    notes: dict[str, int]


def learning_curve(
    X_train: Any,
    y_train: Any,
    X_test: Any,
    y_test: Any,
    initial: Iterable[int] = range(20),
    classifier: Any = "logreg",
    strategy: Any = "entropy",
    batch_size: int = 1,
    budget: int | None = None,
    metric: str = "accuracy",
    seed: int = 0,
) -> Curve:
    """Label the training rows a batch at a time, and score the classifier after each batch.

    Parameters
    ----------
    X_train, X_test : arrays, DataFrames or sparse matrices, of shape (n, p) and (m, p).
    y_train, y_test : labels of any type, of shape (n,) and (m,).
    initial : positions of the training rows that are labelled at the start.
    classifier : "logreg", "qda", "rf", "svm", or any scikit-learn classifier or pipeline.
    strategy : "random", "entropy", "margin", "least_confident", "qbc", "qbc_vote", a function of
        a `Pool`, or a scikit-activeml pool strategy.
    batch_size : labels bought at each step; the last batch may be smaller.
    budget : labels to buy in all; None empties the pool.
    metric : "accuracy", "balanced_accuracy", "roc_auc", "f1_macro" or "neg_log_loss".
    seed : decides tie-breaks, random picks, and any `random_state` that the classifier leaves open.
    """
    seed = whole_number("seed", seed)
    select = resolve(strategy)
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
    score = scorer(metric, codes[len(y_train) :], len(classes))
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
    n_labels, scores, queried, n_tied = [], [], [], 0
    while True:
        rows = np.flatnonzero(known)
        memory.last_step = left == 0
        model = learner.fit(rows, labels[rows], memory)
        n_labels.append(len(rows))
        scores.append(score(model))
        if memory.last_step:
            break
        size = min(batch_size, left)
        pool = Pool(learner, model, rows, labels[rows], np.flatnonzero(~known), size, rng, memory)
        batch = _select(strategy, pool, known, size)
        known[batch] = True
        queried.extend(batch.tolist())
        n_tied += pool.n_tied
        left -= size
    return Curve(
        np.array(n_labels),
        np.array(scores),
        np.array(queried, dtype=int),
        n_tied / max(len(queried), 1),
        dict(memory.notes),
    )


def check_strategy(strategy: Strategy, learner: Learner) -> None:
    """Refuse a strategy that needs probabilities which the classifier does not give."""
    needs = strategy in NEED_PROBABILITIES or getattr(strategy, "needs_probabilities", False)
    if needs and not learner.has_probabilities:
        raise ValueError(
            f"The strategy {_name(strategy)!r} needs probabilities, which "
            f"{type(learner.estimator).__name__} does not give. Use 'margin', which reads the "
            "decision function, or wrap it in sklearn.calibration.CalibratedClassifierCV."
        )


def _name(strategy: Strategy) -> str:
    return getattr(strategy, "__name__", type(strategy).__name__)


def _select(strategy: Strategy, pool: Pool, known: np.ndarray, size: int) -> np.ndarray:
    """Call the strategy, and hold it to its contract."""
    name = _name(strategy)
    try:
        batch = np.atleast_1d(strategy(pool))
    except ValueError as error:
        raise ValueError(f"The strategy {name!r} failed: {error}") from error
    except Exception as error:
        error.add_note(f"Raised in the strategy {name!r}.")
        raise
    if batch.shape != (size,):
        fault = f"an array of shape {batch.shape}"
    elif batch.dtype.kind not in "iu":
        fault = f"values that are not integers ({batch})"
    elif batch.min() < 0 or batch.max() >= len(known):
        fault = f"positions outside the training rows ({batch})"
    elif len(set(batch.tolist())) < size:
        fault = f"a row more than once ({batch})"
    elif known[batch].any():
        fault = f"rows that are labelled already ({batch[known[batch]]})"
    else:
        return batch
    raise ValueError(
        f"The strategy {name!r} returned {fault}. It must return {size} different positions from "
        "pool.unlabelled; pool.top(scores) does that."
    )


def _table(X: Any, y: Any, part: str) -> tuple[Any, np.ndarray]:
    """Features whose rows can be taken by position, and their labels."""
    X = X.tocsr() if sparse.issparse(X) else X if hasattr(X, "iloc") else np.asarray(X)
    y = np.asarray(y, dtype=object)
    if X.ndim == 0 or y.shape != X.shape[:1] or not len(y):
        raise ValueError(
            f"X_{part} has shape {X.shape} and y_{part} {y.shape}. "
            "Give one or more rows, and a flat sequence with one label a row."
        )
    if pd.isna(y).any():
        raise ValueError(f"y_{part} has missing labels. Leave those rows out.")
    return X, y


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
