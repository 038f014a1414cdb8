"""What a run of CAL, of the selective sampler or of A² returns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from alnb.theory.base import Array, Candidates, HypothesisClass, VersionSpace
from alnb.theory.bounds import Bound


@dataclass(frozen=True, eq=False)
class CalRound:
    """One round of CAL. `after` is None if the labels contradict every member of `before`."""

    before: VersionSpace
    X: Array
    y: Array
    after: VersionSpace | None
    unlabelled: float


@dataclass(frozen=True, eq=False)
class ASquaredRound:
    """One sample of A². `cut` is the least upper bound, or None for the final sample."""

    before: Candidates
    sample: Any
    labels: int
    cut: float | None
    after: Candidates
    unlabelled: float


@dataclass(frozen=True, eq=False)
class Run:
    """What every run records.

    Attributes
    ----------
    hypothesis
        The answer, in the form of the target.
    n_labels : int
        The oracle's count.
    excess_error : float
        err(hypothesis) - err(target), exactly. Without noise this is the error itself.
    hypotheses, target
        The problem.
    """

    hypothesis: Any
    n_labels: int
    excess_error: float
    hypotheses: HypothesisClass
    target: Any


@dataclass(frozen=True, eq=False)
class CalRun(Run):
    """A run of CAL with `k` labels a round.

    `outcome` is "converged" (Δ ≤ ε), "budget" (the labels ran out first) or "contradiction" (no
    hypothesis fits the labels; the answer then comes from the last version space that had one).
    `space` is that last version space, and `history` holds the rounds for replay.
    """

    epsilon: float
    k: int
    outcome: str
    space: VersionSpace = field(repr=False)
    history: tuple[CalRound, ...] = field(repr=False)

    @property
    def n_unlabelled(self) -> float:
        """The points drawn from D, labelled or not."""
        return sum(step.unlabelled for step in self.history)

    @cached_property
    def rounds(self) -> pd.DataFrame:
        """A row a round: Δ before and after (with its standard error), and what was spent."""
        steps = self.history
        return _table(
            [len(step.y) for step in steps],
            [step.unlabelled for step in steps],
            mass_before=[step.before.mass for step in steps],
            mass_after=[step.after.mass if step.after else np.nan for step in steps],
            mass_error=[step.after.mass_error if step.after else np.nan for step in steps],
            target_kept=[bool(step.after and step.after.contains(self.target)) for step in steps],
        )


@dataclass(frozen=True, eq=False)
class StreamRun(Run):
    """A run of the selective sampler over the points `X`.

    `queried` marks the points whose labels, `y` in order, were bought. `space` is the last version
    space.
    """

    X: Array = field(repr=False)
    queried: Array = field(repr=False)
    y: Array = field(repr=False)
    space: VersionSpace = field(repr=False)


@dataclass(frozen=True)
class Plan:
    """What A² fixes before it sees a label.

    Attributes
    ----------
    hypotheses, bound, nu, theta, epsilon
        Its inputs.
    most_rounds : int
        N, the halvings that take Δ from 1 to below 8Θν or ε.
    round_delta : float
        δ' = δ/(N + 1), the share of the risk that each sample may take.
    k : int
        Labels in each round of elimination.
    k_final : int or None
        Labels in the final sample; None lets the bound decide once Δ is known.
    """

    hypotheses: HypothesisClass
    bound: Bound
    nu: float
    theta: float
    epsilon: float
    most_rounds: int
    round_delta: float
    k: int
    k_final: int | None

    @property
    def noise_floor(self) -> float:
        """8Θν: below this Δ, noise can hide the difference between good and bad hypotheses."""
        return 8 * self.theta * self.nu if self.nu else 0.0

    def lower(self, mistakes: float, m: int) -> float:
        """LB for a hypothesis with so many mistakes in m labels."""
        return self.bound.lower(self.hypotheses, mistakes / m, m, self.round_delta)

    def upper(self, mistakes: float, m: int) -> float:
        """UB for a hypothesis with so many mistakes in m labels."""
        return self.bound.upper(self.hypotheses, mistakes / m, m, self.round_delta)


@dataclass(frozen=True, eq=False)
class ASquaredRun(Run):
    """A run of A²: its `plan`, the last candidates `space`, and the `history` of its samples."""

    plan: Plan = field(repr=False)
    space: Candidates = field(repr=False)
    history: tuple[ASquaredRound, ...] = field(repr=False)

    @property
    def n_unlabelled(self) -> float:
        """The points drawn from D, labelled or not."""
        return sum(step.unlabelled for step in self.history)

    @cached_property
    def rounds(self) -> pd.DataFrame:
        """A row a sample: its phase ("eliminate" or "final"), Δ before and after, and its cost."""
        steps = self.history
        return _table(
            [step.labels for step in steps],
            [step.unlabelled for step in steps],
            phase=["final" if step.cut is None else "eliminate" for step in steps],
            mass_before=[step.before.mass for step in steps],
            mass_after=[step.after.mass for step in steps],
            target_kept=[step.after.contains(self.target) for step in steps],
        )


def _table(labels: list[int], unlabelled: list[float], **columns: list[Any]) -> pd.DataFrame:
    spent = {"labels": labels, "n_labels": np.cumsum(labels, dtype=int), "unlabelled": unlabelled}
    return pd.DataFrame(columns | spent, index=pd.RangeIndex(1, len(labels) + 1, name="round"))
