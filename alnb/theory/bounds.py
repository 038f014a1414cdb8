"""Legal confidence bounds on the error, with explicit constants.

A bound is legal when, for any distribution and with probability 1 - δ over m labelled points, the
true error of every hypothesis of the class lies between its lower and upper bound.
"""

import math
from abc import ABC, abstractmethod
from typing import Any

from scipy.optimize import brentq

from alnb.checks import one_of
from alnb.theory.base import HypothesisClass
from alnb.theory.line import Intervals, Thresholds


class Bound(ABC):
    """The sample error plus and minus a radius. To plug in a bound, subclass and give `radius`."""

    @abstractmethod
    def radius(
        self, hypotheses: HypothesisClass, m: int, delta: float, ceiling: float = 1.0
    ) -> float:
        """How far a bound can lie from the sample error, while both are at most `ceiling`."""

    def lower(self, hypotheses: HypothesisClass, error: float, m: int, delta: float) -> float:
        """LB for a hypothesis that errs on the share `error` of m points. It rises with `error`."""
        return max(error - self.radius(hypotheses, m, delta), 0.0)

    def upper(self, hypotheses: HypothesisClass, error: float, m: int, delta: float) -> float:
        """UB for a hypothesis that errs on the share `error` of m points. It rises with `error`."""
        return min(error + self.radius(hypotheses, m, delta), 1.0)


class VCBound(Bound):
    """√(8·(d·ln(2em/d) + ln(4/δ))/m), for any class of VC dimension d; no information below d."""

    def radius(
        self, hypotheses: HypothesisClass, m: int, delta: float, ceiling: float = 1.0
    ) -> float:
        d = hypotheses.vc_dimension
        if m < d:
            return math.inf
        return math.sqrt(8 * (d * math.log(2 * math.e * m / d) + math.log(4 / delta)) / m)


class DKWBound(Bound):
    """c·√(ln(2/δ)/(2m)), with c = 2 for thresholds and 5 for intervals.

    Put T = x where y = 1 and T = x - 1 where y = 0. A hypothesis's error is then a signed sum of c
    values of T's distribution function, and the Dvoretzky-Kiefer-Wolfowitz inequality with
    Massart's constant bounds all of those at once.
    """

    def radius(
        self, hypotheses: HypothesisClass, m: int, delta: float, ceiling: float = 1.0
    ) -> float:
        if not isinstance(hypotheses, Thresholds | Intervals):
            raise ValueError(
                f"The bound 'dkw' holds for thresholds and intervals, not for {hypotheses!r}. "
                "Use 'chernoff', 'hoeffding' or 'vc'."
            )
        values = 2 if isinstance(hypotheses, Thresholds) else 5
        return values * math.sqrt(math.log(2 / delta) / (2 * m))


class HoeffdingBound(Bound):
    """√(ln(2N/δ)/(2m)) + s: Hoeffding's inequality, united over N brackets of slack s."""

    def radius(
        self, hypotheses: HypothesisClass, m: int, delta: float, ceiling: float = 1.0
    ) -> float:
        level, slack = _level(hypotheses, m, delta)
        return math.sqrt(level / 2) + slack


class ChernoffBound(Bound):
    """All errors e with KL(sample error ‖ e) ≤ ln(2N/δ)/m, widened by the brackets' slack s.

    It is never wider than Hoeffding's, and far narrower for small errors, whose variance is small.
    """

    def radius(
        self, hypotheses: HypothesisClass, m: int, delta: float, ceiling: float = 1.0
    ) -> float:
        level, slack = _level(hypotheses, m, delta)
        top = min(ceiling, 0.5)  # KL(q ‖ e) ≥ (q - e)²/(2v), if x(1 - x) ≤ v between q and e
        return math.sqrt(2 * top * (1 - top) * level) + slack

    def lower(self, hypotheses: HypothesisClass, error: float, m: int, delta: float) -> float:
        return 1 - self.upper(hypotheses, 1 - error, m, delta)

    def upper(self, hypotheses: HypothesisClass, error: float, m: int, delta: float) -> float:
        level, slack = _level(hypotheses, m, delta)
        top = 1 - 1e-15
        if error >= top or _divergence(error, top) <= level:
            return 1.0
        root = brentq(lambda e: _divergence(error, e) - level, error, top, xtol=1e-16, maxiter=500)
        return min(root + slack, 1.0)


BOUNDS: dict[str, Bound] = {
    "vc": VCBound(),
    "dkw": DKWBound(),
    "hoeffding": HoeffdingBound(),
    "chernoff": ChernoffBound(),
}


def resolve_bound(bound: Any) -> Bound:
    """Return `bound` if it is a `Bound`, else the bound of that name."""
    return bound if isinstance(bound, Bound) else BOUNDS[one_of("bound", bound, BOUNDS)]


def _level(hypotheses: HypothesisClass, m: int, delta: float) -> tuple[float, float]:
    log_count, slack = hypotheses.brackets(m)
    return (log_count + math.log(2 / delta)) / m, slack


def _divergence(q: float, e: float) -> float:
    """KL(q ‖ e) of two coins, for q ≤ e < 1."""
    return (1 - q) * math.log1p((e - q) / (1 - e)) - (q * math.log1p((e - q) / q) if q else 0)
