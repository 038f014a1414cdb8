"""Disagreement-based active learning: the disagreement coefficient, CAL and A².

Nothing here depends on the empirical half of the package.
"""

# ruff: noqa: F401  (what is imported here is public)
from alnb.theory.agnostic import (
    BOUNDS,
    Bound,
    a_squared,
    labels_needed,
    passive,
    passive_labels,
    run_a_squared,
)
from alnb.theory.base import Candidates, HypothesisClass, VersionSpace
from alnb.theory.finite import FiniteClass, SampledClass
from alnb.theory.line import Intervals, Thresholds
from alnb.theory.oracle import BoundaryNoise, Oracle, SlabNoise
from alnb.theory.realisable import cal, cal_round_size, run_cal, selective_sampler
from alnb.theory.separators import Separators, witnessed_mass
