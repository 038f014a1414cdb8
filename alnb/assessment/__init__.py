"""From learning curves to numbers: the paper's zone, the area's gain, and labels saved.

Here are the checks of the curves that they all take.
"""

import numpy as np
from numpy.typing import ArrayLike

TIE = 1e-10
"""Differences this close are equal. In floating point 0.8015 - 0.8010 != 0.7505 - 0.7500."""

SHAPES = {1: "one curve, of shape (points,)", 2: "curves of shape (runs, points)"}


def as_curves(what: str, values: ArrayLike, *ndim: int) -> np.ndarray:
    """Return one curve (`ndim` 1) or a run a row (`ndim` 2) as finite floats; else raise."""
    shape = ", or ".join(SHAPES[allowed] for allowed in ndim)
    try:
        curves = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must be {shape}, holding only numbers: {error}") from error
    if curves.ndim not in ndim or curves.shape[-1] < 2 or not curves.size:
        raise ValueError(f"{what} must be {shape} with two or more points, not {curves.shape}.")
    if not np.isfinite(curves).all():
        raise ValueError(f"{what} holds NaN or infinity. Give a finite value at every step.")
    return curves


def method_and_random(
    scores: ArrayLike, random_scores: ArrayLike, seeds: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Return a method's curve and the random runs, if they have the same steps; else raise.

    With `seeds` the method may have several runs too, and comes back with a run a row.
    """
    method = as_curves("scores", scores, *((1, 2) if seeds else (1,)))
    random = as_curves("random_scores", random_scores, 2)
    if random.shape[1] != method.shape[-1]:
        raise ValueError(
            f"scores has {method.shape[-1]} points, but each row of random_scores has "
            f"{random.shape[1]}. Give one random run a row, on the same steps as the method."
        )
    return np.atleast_2d(method) if seeds else method, random


def label_grid(n_labels: ArrayLike, points: int) -> np.ndarray:
    """Return the label counts of curves with this many points, if they rise; else raise."""
    grid = as_curves("n_labels", n_labels, 1)
    if len(grid) != points or (np.diff(grid) <= 0).any():
        raise ValueError(
            f"n_labels must give a rising count of labels for each of the curves' {points} "
            f"points; it has {len(grid)} values, from {grid[0]:g} to {grid[-1]:g}."
        )
    return grid
