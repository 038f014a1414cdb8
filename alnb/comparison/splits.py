"""Random splits in which every class is tested, trained on and labelled from the start."""

from dataclasses import dataclass

import numpy as np

FEWEST_ROWS = 3
"""Of a class: one to test on, and two to start from."""


@dataclass(frozen=True)
class Split:
    """Row positions: `train` and `test` in the table, `initial` among the training rows."""

    train: np.ndarray
    test: np.ndarray
    initial: np.ndarray


def held_out(class_sizes: np.ndarray, test_share: float) -> np.ndarray:
    """How many rows of each class are test rows."""
    return np.clip(np.round(class_sizes * test_share).astype(int), 1, class_sizes - 2)


def draw_split(
    codes: np.ndarray, test_share: float, n_initial: int, rng: np.random.Generator
) -> Split:
    """Hold out the same share of each class, and label `n_initial` of the other rows.

    The initial set has two rows of each class (one, if it has no room for two) and is otherwise
    random. What the classes are called makes no difference to the draw. The training rows come
    shuffled, so a strategy that favours early rows gains nothing from a sorted table.
    """
    sizes = np.bincount(codes)
    order = rng.permutation(len(codes))
    is_test = _rank_in_class(codes[order]) < held_out(sizes, test_share)[codes[order]]
    train = rng.permutation(order[~is_test])
    is_assured = _rank_in_class(codes[train]) < min(2, n_initial // len(sizes))
    initial = np.argsort(~is_assured, kind="stable")[:n_initial]
    return Split(train, np.sort(order[is_test]), np.sort(initial))


def _rank_in_class(codes: np.ndarray) -> np.ndarray:
    """For each row, the number of earlier rows of its class."""
    order = np.argsort(codes, kind="stable")
    ranks = np.empty(len(codes), dtype=int)
    ranks[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return ranks
