"""A labelled sample on the line, drawn only in as much detail as is looked at.

A² asks for up to billions of labels at once. The learner needs only to know how many 1s and 0s
lie in each cell of a partition, and needs small cells only near a minimum or a cut. Given a
cell's counts, those of its parts are multinomial, so splitting cells on demand gives exactly the
distribution of the full sample.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from alnb.theory.base import Array

NARROWEST = 1e-15  # a cell this narrow is a point, as far as floating point can tell
MOST_CELLS = 5_000_000


class Survey:
    """The counts of 0s and 1s in the cells between `edges`.

    Parameters
    ----------
    edges : array (cells + 1,)
    sampled : bool array (cells,)
        The cells from which the points are drawn.
    k : int
        The number of points.
    label_mass : function
        From arrays of starts and stops to P(x in the cell, y = 0 or 1); shape (2, ...).
    rng : Generator
    """

    def __init__(
        self,
        edges: Array,
        sampled: Array,
        k: int,
        label_mass: Callable[[Array, Array], Array],
        rng: Generator,
    ) -> None:
        self._label_mass, self._rng = label_mass, rng
        self.edges = edges
        mass = label_mass(edges[:-1], edges[1:]) * sampled
        possible = mass > 0
        self.counts = np.zeros(mass.shape, dtype=np.int64)
        self.counts[possible] = rng.multinomial(k, mass[possible] / mass.sum())
        self.split(sampled)

    @property
    def zeros(self) -> Array:
        """The number of points labelled 0 in each cell."""
        return self.counts[0]

    @property
    def ones(self) -> Array:
        """The number of points labelled 1 in each cell."""
        return self.counts[1]

    def within(self, pieces: Array) -> Array:
        """For each cell, whether it lies in one of `pieces`, whose ends must be among the edges."""
        return np.searchsorted(np.ravel(pieces), self.edges[:-1], side="right") % 2 == 1

    def split(self, wanted: Array) -> bool:
        """Divide the wanted cells that hold a point. Return whether there were any."""
        widths = np.diff(self.edges)
        cells = np.flatnonzero(wanted & (widths > NARROWEST) & self.counts.any(axis=0))
        if not len(cells):
            return False
        parts = min(max(512 // len(cells), 4), 128)
        if len(widths) + parts * len(cells) > MOST_CELLS:
            raise ValueError(
                "The labels are too close to coin tosses for a sample of this size to be "
                "searched. Use less noise or a larger epsilon."
            )
        # Random cuts, so that a tie between hypotheses never favours a round number such as 0.5.
        shares = np.append(0.0, (np.arange(parts - 1) + self._rng.uniform(0.5, 1.5)) / parts)
        last = self.edges[cells + 1, None]
        starts = np.minimum(self.edges[cells, None] + widths[cells, None] * shares, last)
        mass = self._label_mass(starts, np.hstack([starts[:, 1:], last])) + 1e-300
        counts = self._rng.multinomial(self.counts[:, cells], mass / mass.sum(-1, keepdims=True))

        copies = np.ones(len(self.edges), dtype=int)
        copies[cells] = parts
        places = (cells + np.arange(len(cells)) * (parts - 1))[:, None] + np.arange(parts)
        self.edges = np.repeat(self.edges, copies)
        self.counts = np.repeat(self.counts, copies[:-1], axis=1)
        self.edges[places], self.counts[:, places] = starts, counts
        return True


def walk(zeros: Array, ones: Array) -> Array:
    """At each edge, the 1s minus the 0s to its left; shape (cells + 1,)."""
    return np.append(0, np.cumsum(ones - zeros))
