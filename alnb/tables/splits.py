"""A table's labelled rows and classes, and random splits that keep every class in every part."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from alnb.checks import counted, listed

DRAWS = 200
FEWEST_ROWS = 3
"""Of a class: one to test on, and two to start from."""


def all_rows(X: Any, y: Any, part: str = "") -> tuple[Any, pd.Series, np.ndarray]:
    """Features whose rows can be taken by position, the known labels, and their positions.

    A label that is None, NaN or blank is not known. Messages put `part` after X and y.
    """
    check_aligned(X, y, f"y{part}")
    if sparse.issparse(X):
        X = X.tocsr()
    elif not hasattr(X, "iloc"):
        X = X.to_pandas() if hasattr(X, "to_pandas") else _as_array(X)
    name, labels = getattr(y, "name", None), np.asarray(y, dtype=object)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if not X.ndim or labels.shape != X.shape[:1] or 0 in X.shape:
        raise ValueError(
            f"X{part} has shape {X.shape} and y{part} {labels.shape}. Give a table with rows and "
            "columns, and a flat sequence with one label a row. For a file, see alnb.read_table."
        )
    for position, label in enumerate(labels):
        if not isinstance(label, Hashable):  # as in a multi-label table
            raise ValueError(
                f"y{part} has the {type(label).__name__} {label!r} as the label of row {position}. "
                "Give each row one class, such as a word or a number."
            )
    is_blank = np.array([isinstance(label, str) and not label.strip() for label in labels])
    is_known = ~(pd.isna(labels) | is_blank)
    return X, pd.Series(labels[is_known], name=name).infer_objects(), np.flatnonzero(is_known)


def labelled_rows(X: Any, y: Any) -> tuple[Any, pd.Series]:
    """The features and labels of the rows that have a label."""
    X, y, known = all_rows(X, y)
    return getattr(X, "iloc", X)[known] if len(known) < X.shape[0] else X, y


def check_aligned(X: Any, column: Any, what: str) -> None:
    """Refuse pandas objects whose rows would be matched one way by index and another by place."""
    if not (hasattr(X, "iloc") and hasattr(column, "iloc")) or X.index.equals(column.index):
        return
    if len(X) == len(column) and set(X.index) == set(column.index):
        raise ValueError(
            f"X and {what} have the same index in different orders, so one was sorted or shuffled "
            f"without the other. To match rows by index, pass {what}.loc[X.index]; by position, "
            f"{what}.to_numpy()."
        )


def _as_array(X: Any) -> np.ndarray:
    array = np.asarray(X)
    # NumPy turns a list of numbers and words into words.
    return np.asarray(X, dtype=object) if array.dtype.kind == "U" else array


def class_codes(y: pd.Series, fewest: int = FEWEST_ROWS) -> tuple[np.ndarray, np.ndarray]:
    """Each row's code, and the classes in order; refuses what is not a classification task."""
    what = "The target" if y.name is None else f"Column {y.name!r}"
    codes, classes = pd.factorize(y, sort=True)
    sizes = np.bincount(codes)
    if len(classes) < 2:
        found = f"only one class, {listed(classes.tolist())}" if len(classes) else "no labels"
        raise ValueError(f"{what} has {found}. A classifier needs two or more classes.")
    rare = sizes < FEWEST_ROWS
    is_fractional = y.dtype.kind == "f" and bool((y % 1 != 0).any())
    is_many = len(classes) > 10 if is_fractional else len(classes) > 20 and rare.any()
    if y.dtype.kind in "iufMm" and (is_many or (is_fractional and rare.mean() > 0.5)):
        raise ValueError(
            f"{what} looks continuous: it has {len(classes):,} different values in {len(y):,} "
            "rows. Name a column of classes, or cut this one into a few ranges."
        )
    if (rare := sizes < fewest).any():
        subject = "a class" if rare.sum() == 1 else "classes"
        raise ValueError(
            f"{what} has {subject} too rare to split: {listed(classes[rare].tolist())} "
            f"({'at most ' if rare.sum() > 1 else ''}{counted(sizes[rare].max(), 'row')}). Each "
            f"needs at least {fewest} rows. Mend a misspelling, or set the class aside with "
            f"--unlabelled {str(classes[rare][0])!r} (in Python, make its labels None)."
        )
    return codes, np.asarray(classes)


@dataclass(frozen=True)
class Split:
    """Row positions: `train` and `test` in the table, `initial` among the training rows."""

    train: np.ndarray
    test: np.ndarray
    initial: np.ndarray


def draw_split(
    codes: np.ndarray,
    test_share: float,
    n_initial: int,
    rng: np.random.Generator,
    groups: np.ndarray | None = None,
) -> Split:
    """Hold out the same share of each class, and label `n_initial` of the other rows.

    The initial set has two rows of each class (one, if it has no room for two) and is otherwise
    random. What the classes are called makes no difference to the draw. The training rows come
    shuffled, so a strategy that favours early rows gains nothing from a sorted table.
    Rows with the same code in `groups` stay on one side.
    """
    sizes = np.bincount(codes)
    order = rng.permutation(len(codes))
    if groups is None:
        held_out = np.clip(np.round(sizes * test_share).astype(int), 1, sizes - 2)
        is_test = _rank_in_class(codes[order]) < held_out[codes[order]]
    else:
        is_test = _test_groups(codes, groups, test_share, rng)[groups[order]]
    train = rng.permutation(order[~is_test])
    is_assured = _rank_in_class(codes[train]) < min(2, n_initial // len(sizes))
    initial = np.argsort(~is_assured, kind="stable")[:n_initial]
    return Split(train, np.sort(order[is_test]), np.sort(initial))


def _test_groups(
    codes: np.ndarray, groups: np.ndarray, test_share: float, rng: np.random.Generator
) -> np.ndarray:
    """Which groups to hold out, so that both sides have every class, in about the right share.

    Each group counts towards the rarest class that it holds.
    """
    sizes, rows = np.bincount(codes), np.bincount(groups)
    rarity = np.lexsort((np.unique(codes, return_index=True)[1], sizes)).argsort()
    strata = np.full(len(rows), len(sizes))
    np.minimum.at(strata, groups, rarity[codes])
    for _ in range(DRAWS):
        is_test, order = np.zeros(len(rows), dtype=bool), rng.permutation(len(rows))
        for stratum in np.unique(strata):
            members = order[strata[order] == stratum]
            ends = np.cumsum(rows[members])
            count = np.sum(ends - rng.random() * rows[members] < test_share * ends[-1])
            is_test[members[: np.clip(count, 1, len(ends) - 1) if len(ends) > 1 else count]] = True
        tested = np.bincount(codes[is_test[groups]], minlength=len(sizes))
        if ((tested > 0) & (tested < sizes)).all():
            return is_test
    raise ValueError(
        f"No split of {counted(len(rows), 'group')} of rows has every class on both sides. Label "
        "more groups of the rarest class, or set it aside with --unlabelled. If copies of a row "
        "are different cases, pass --as-is (in Python, as_is=True)."
    )


def _rank_in_class(codes: np.ndarray) -> np.ndarray:
    """For each row, the number of earlier rows of its class."""
    order = np.argsort(codes, kind="stable")
    ranks = np.empty(len(codes), dtype=int)
    ranks[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return ranks


def draw_start(
    draw: Callable[[], tuple[Any, np.ndarray]], n_initial: int, n_classes: int = 2
) -> tuple[Any, np.ndarray]:
    """Call `draw()` for rows and labels until the first `n_initial` hold two rows of each class.

    With a rare class or many classes that may never happen. After `DRAWS` draws, the first two
    rows of each class are therefore moved to the front, as `compare` does with a table's.
    """
    if n_initial < 2 * n_classes:
        raise ValueError(
            f"{n_initial} initial labels cannot hold two rows of each of {n_classes} classes. "
            f"Raise n_initial to {2 * n_classes} or more."
        )
    usable = None
    for _ in range(DRAWS):
        X, y = draw()
        if _has_two_of_each(y[:n_initial], n_classes):
            return X, y
        usable = (X, y) if _has_two_of_each(y, n_classes) else usable
    if usable is None:
        raise ValueError(
            f"In {DRAWS} draws of {len(y):,} rows, none held two rows of each of {n_classes} "
            "classes. Use a larger pool_size, or make the rarest class commoner."
        )
    X, y = usable
    order = np.argsort(_rank_in_class(pd.factorize(y)[0]) >= 2, kind="stable")
    return getattr(X, "iloc", X)[order], y[order]


def _has_two_of_each(y: np.ndarray, n_classes: int) -> bool:
    return int((np.unique(y, return_counts=True)[1] >= 2).sum()) >= n_classes
