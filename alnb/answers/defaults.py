"""What `compare`, `next` and a campaign do unless told otherwise. docs/defaults.md says why."""

import math
from collections.abc import Collection

CLASSIFIER = "linear"
STRATEGY = "margin"
ROUND_SIZE = 50
"""Rows that a person is asked to label at a time."""


def metric(class_sizes: Collection[float]) -> str:
    """Accuracy, unless the classes are so unequal that it would reward giving the commonest."""
    return "accuracy" if max(class_sizes) <= 1.5 * min(class_sizes) else "balanced_accuracy"


def classifier(metric: object) -> str:
    """The linear model whose answers aim at this score."""
    return "linear_balanced" if metric == "balanced_accuracy" else CLASSIFIER


def n_initial(n_classes: int) -> int:
    """Labels before a strategy is first asked: two of each class, and at least 10."""
    return max(10, 2 * n_classes)


def budget(pool: int, n_classes: int) -> int:
    """Labels to buy: 20 a class, from 100 to 1,000 in all, and at most half the pool's rows."""
    return min(max(100, 20 * n_classes), 1000, math.ceil(pool / 2))


def batch_size(budget: int) -> int:
    """Labels a step, so that the budget is spent in at most 20 steps."""
    return math.ceil(budget / 20)
