"""Disagreement-based active learning: the disagreement coefficient, CAL and A².

Nothing here depends on the empirical half of the package.
"""

from alnb.theory.agnostic import a_squared, passive, passive_labels, run_a_squared
from alnb.theory.base import Candidates, HypothesisClass, VersionSpace
from alnb.theory.bounds import BOUNDS, Bound
from alnb.theory.finite import FiniteClass
from alnb.theory.line import Intervals, Thresholds
from alnb.theory.montecarlo import labels_needed, witnessed_mass
from alnb.theory.noise import BoundaryNoise, SlabNoise
from alnb.theory.oracle import Oracle
from alnb.theory.realisable import cal, cal_round_size, run_cal, selective_sampler
from alnb.theory.runs import ASquaredRun, CalRun, Plan, Run, StreamRun
from alnb.theory.separators import Separators

__all__ = [
    "BOUNDS",
    "ASquaredRun",
    "Bound",
    "BoundaryNoise",
    "CalRun",
    "Candidates",
    "FiniteClass",
    "HypothesisClass",
    "Intervals",
    "Oracle",
    "Plan",
    "Run",
    "Separators",
    "SlabNoise",
    "StreamRun",
    "Thresholds",
    "VersionSpace",
    "a_squared",
    "cal",
    "cal_round_size",
    "labels_needed",
    "passive",
    "passive_labels",
    "run_a_squared",
    "run_cal",
    "selective_sampler",
    "witnessed_mass",
]
