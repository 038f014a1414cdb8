"""Check what `compare` was given, before any work."""

from collections.abc import Iterable, Mapping
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from alnb.checks import whole_number
from alnb.comparison.splits import FEWEST_ROWS
from alnb.pool import Strategy
from alnb.strategies import resolve
from alnb.tables.layout import distinct_names
from alnb.tables.spelling import counted, listed

DEFAULT_INITIAL, DEFAULT_BUDGET = 10, 40


def labelled_rows(X: Any, y: Any) -> tuple[Any, pd.Series, int]:
    """The features and labels of the rows that have a label, and the number that have none."""
    if sparse.issparse(X):
        X = X.tocsr()
    elif not hasattr(X, "iloc"):
        X = X.to_pandas() if hasattr(X, "to_pandas") else _as_array(X)
    name, labels = getattr(y, "name", None), np.asarray(y, dtype=object)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if not X.ndim or labels.shape != X.shape[:1] or 0 in X.shape:
        raise ValueError(
            f"X has shape {X.shape} and y {labels.shape}. Give a table with rows and columns, "
            "and a flat sequence with one label a row. For a file, see alnb.read_table."
        )
    known = ~pd.isna(labels)
    if not known.all():
        X = getattr(X, "iloc", X)[np.flatnonzero(known)]
    return X, pd.Series(labels[known], name=name).infer_objects(), int((~known).sum())


def _as_array(X: Any) -> np.ndarray:
    array = np.asarray(X)
    # NumPy turns a list of numbers and words into words.
    return np.asarray(X, dtype=object) if array.dtype.kind == "U" else array


def class_codes(y: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Each row's code, and the classes in order; refuses what is not a classification task."""
    what = "The target" if y.name is None else f"Column {y.name!r}"
    codes, classes = pd.factorize(y, sort=True)
    sizes = np.bincount(codes)
    if len(classes) < 2:
        found = f"only one class, {listed(classes.tolist())}" if len(classes) else "no labels"
        raise ValueError(f"{what} has {found}. A comparison needs two or more classes.")
    rare = sizes < FEWEST_ROWS
    is_fractional = y.dtype.kind == "f" and bool((y % 1 != 0).any())
    is_many = len(classes) > 10 if is_fractional else len(classes) > 20 and rare.any()
    if y.dtype.kind in "iufMm" and (is_many or (is_fractional and rare.mean() > 0.5)):
        raise ValueError(
            f"{what} looks continuous: it has {len(classes):,} different values in {len(y):,} "
            "rows. Name a column of classes, or cut this one into a few ranges."
        )
    if rare.any():
        subject = "a class" if rare.sum() == 1 else "classes"
        raise ValueError(
            f"{what} has {subject} too rare to split: {listed(classes[rare].tolist())} "
            f"({'at most ' if rare.sum() > 1 else ''}{counted(sizes[rare].max(), 'row')}). Each "
            f"needs at least {FEWEST_ROWS} rows: mend a misspelling, merge classes or drop rows."
        )
    return codes, np.asarray(classes)


def label_counts(n_initial: Any, budget: Any, n_classes: int, n_train: int) -> tuple[int, int]:
    """The size of the initial set and the budget, with "auto" and None settled."""
    if n_initial == "auto":
        n_initial = max(DEFAULT_INITIAL, 2 * n_classes)
    if whole_number("n_initial", n_initial, 2) < n_classes:
        raise ValueError(
            f"{n_initial} initial labels cannot hold all {n_classes} classes. "
            f"Ask for at least {n_classes}, and better {2 * n_classes}."
        )
    pool = n_train - n_initial
    if pool < 1:
        raise ValueError(
            f"{n_initial} initial labels leave no pool: there are only {n_train} training rows. "
            "Start with fewer labels, or use a larger table."
        )
    if budget is None or budget == "auto":
        budget = pool if budget is None else min(DEFAULT_BUDGET, pool)
    if whole_number("budget", budget, 1) > pool:
        raise ValueError(
            f"A budget of {budget:,} is beyond the pool of {pool:,} rows ({n_train:,} training "
            f"rows, less {n_initial:,} initial labels). Ask for at most {pool:,}."
        )
    return int(n_initial), int(budget)


def named_strategies(strategies: Any) -> dict[str, Strategy]:
    """Name -> function, from one strategy, a list of them, or a dict that names them."""
    if isinstance(strategies, Mapping):
        names, given = list(map(str, strategies)), list(strategies.values())
    else:
        is_one = isinstance(strategies, str) or not isinstance(strategies, Iterable)
        given = []
        for strategy in [strategies] if is_one else strategies:
            if strategy not in given:
                given.append(strategy)
        names = [_name(strategy) for strategy in given]
    if not given:
        raise ValueError("There is no strategy to compare. Name one, such as 'entropy'.")
    return dict(zip(distinct_names(names), map(resolve, given), strict=True))


def _name(strategy: Any) -> str:
    if isinstance(strategy, str):
        return strategy
    strategy = getattr(strategy, "func", strategy)  # functools.partial
    return getattr(strategy, "__name__", type(strategy).__name__)


def resolved_classifier(classifier: Any) -> Any:
    """The classifier itself, if it was given by an import path to an instance or a class."""
    if not isinstance(classifier, str) or ":" not in classifier:
        return classifier
    try:
        found = resolve_name(classifier)
        return found() if isinstance(found, type) else found
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise ValueError(
            f"Cannot make the classifier {classifier!r}: {error}. Write it as module:attribute, "
            "naming an instance, or a class that needs no arguments."
        ) from error


def preprocessing(classifier: Any, preprocess: Any) -> str:
    """What is done to the features before the classifier sees them: none, encode or scale."""
    if preprocess != "auto" and not isinstance(preprocess, bool):
        raise ValueError(f"preprocess must be 'auto', True or False, not {preprocess!r}.")
    if preprocess is False:
        return "none"
    if not isinstance(classifier, BaseEstimator):
        return "encode"  # a named classifier does its own scaling
    parts = [classifier, *classifier.get_params().values()]
    if preprocess == "auto" and any(isinstance(part, Pipeline) for part in parts):
        return "none"
    return "encode" if get_tags(classifier).input_tags.positive_only else "scale"
