"""A² (Algorithm 2) and its passive rival, for labels that no hypothesis fits exactly."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from alnb.checks import between, whole_number
from alnb.theory.base import (
    MOST_LABELS,
    Candidates,
    HypothesisClass,
    check_class,
    is_number,
    least_size,
    unlabelled_draws,
)
from alnb.theory.bounds import Bound, resolve_bound
from alnb.theory.noise import check_rate
from alnb.theory.oracle import Oracle
from alnb.theory.runs import ASquaredRound, ASquaredRun, Plan, Run


def run_a_squared(
    V: Candidates, oracle: Oracle, plan: Plan, rng: Generator
) -> tuple[Any, Candidates, list[ASquaredRound]]:
    """Algorithm 2 itself, which never sees the target: the answer, the last V and the rounds."""
    history: list[ASquaredRound] = []
    k, tally = plan.k, rng.spawn(1)[0]  # counting the skipped draws leaves the samples unchanged
    while V.mass >= plan.noise_floor and V.mass > plan.epsilon and len(history) < plan.most_rounds:
        S = V.survey(oracle, k)
        cut = plan.upper(V.best(S)[1], k)  # the least UB in V, not in the whole class
        kept = V.keep(S, _most_mistakes(plan, cut))  # those whose LB is at most the cut
        history.append(ASquaredRound(V, S, k, cut, kept, unlabelled_draws(k, V.mass, tally)))
        V = kept
    if V.mass <= plan.epsilon:  # every member is within ε of every other
        return V.pick(), V, history
    k = plan.k_final or _final_size(
        plan.hypotheses, plan.bound, plan.nu / V.mass, plan.epsilon / V.mass, plan.round_delta
    )
    S = V.survey(oracle, k)
    history.append(ASquaredRound(V, S, k, None, V, unlabelled_draws(k, V.mass, tally)))
    return V.best(S)[0], V, history


def a_squared(
    hypotheses: HypothesisClass,
    target: Any,
    noise: Any,
    epsilon: float,
    delta: float = 0.05,
    seed: Any = 0,
    *,
    bound: str | Bound = "chernoff",
    theta: float | None = None,
    k: int | None = None,
    k_final: int | None = None,
) -> ASquaredRun:
    """Come within `epsilon` of the best error in the class, from noisy labels.

    Parameters
    ----------
    hypotheses : Thresholds, Intervals or FiniteClass
    target
        h*. It sets the oracle's labels; the learner is told only ν and Θ.
    noise : float, BoundaryNoise, SlabNoise or array (points,)
        A number is the chance ν that any label is flipped; see `Oracle`.
    epsilon, delta : float
        The excess error is at most ε with probability at least 1 - δ, for δ below 1/2.
    seed
        Anything that `numpy.random.default_rng` takes.
    bound : "chernoff", "hoeffding", "dkw", "vc" or Bound
    theta : float, optional
        The Θ that the learner is told, at least 1; by default the target's.
    k : int, optional
        Labels in each round of elimination; by default enough to halve Δ. Neither `theta` nor `k`
        affects the guarantee, only its price.
    k_final : int, optional
        Labels in the final sample. Fewer than the default give up the guarantee.

    Returns
    -------
    ASquaredRun
    """
    rng = np.random.default_rng(seed)
    oracle = Oracle(hypotheses, target, noise, rng)
    V, bound = hypotheses.candidates(), resolve_bound(bound)
    epsilon, delta = hypotheses.check_epsilon(epsilon), between("delta", delta, 0, 0.5)
    if theta is None:
        theta = max(hypotheses.disagreement_coefficient(target), 1.0)
    elif not is_number(theta) or not theta >= 1:
        raise ValueError(f"theta must be a number of at least 1, not {theta!r}.")
    nu = oracle.flips.rate
    floor = max(8 * theta * nu, epsilon) if math.isfinite(theta) else math.inf
    most_rounds = math.floor(-math.log2(floor)) + 1 if floor <= 1 else 0
    round_delta = delta / (most_rounds + 1)
    if k is not None:
        k = _size("k", k)
    else:
        k = _round_size(hypotheses, bound, theta, round_delta) if most_rounds else 0
    k_final = None if k_final is None else _size("k_final", k_final)
    plan = Plan(hypotheses, bound, nu, theta, epsilon, most_rounds, round_delta, k, k_final)

    answer, V, history = run_a_squared(V, oracle, plan, rng)
    result = (answer, oracle.n_labels, oracle.excess_error(answer), hypotheses)
    return ASquaredRun(*result, hypotheses.check(target), plan, V, tuple(history))


def passive(
    hypotheses: HypothesisClass, target: Any, noise: Any, n_labels: int, seed: Any = 0
) -> Run:
    """Label `n_labels` random points, and return the hypothesis with the fewest mistakes.

    The other arguments are those of `a_squared`.
    """
    rng = np.random.default_rng(seed)
    oracle = Oracle(hypotheses, target, noise, rng)
    V, n_labels = hypotheses.candidates(), _size("n_labels", n_labels)
    # A label outside DIS(C) costs as much as any other, and counts against all hypotheses alike.
    useful = int(rng.binomial(n_labels, V.mass))
    answer = V.best(V.survey(oracle, useful))[0] if useful else V.pick()
    return Run(answer, n_labels, oracle.excess_error(answer), hypotheses, hypotheses.check(target))


def passive_labels(
    hypotheses: HypothesisClass,
    noise: float,
    epsilon: float,
    delta: float = 0.05,
    bound: str | Bound = "chernoff",
) -> int:
    """The labels after which `bound` guarantees `passive` an excess error of at most `epsilon`.

    `noise` is ν, the error of the best hypothesis. It is A²'s final step, applied to all of D.
    """
    epsilon = check_class(hypotheses).check_epsilon(epsilon)
    delta = between("delta", delta, 0, 0.5)
    return _final_size(hypotheses, resolve_bound(bound), check_rate(noise), epsilon, delta)


def _round_size(hypotheses: HypothesisClass, bound: Bound, theta: float, delta: float) -> int:
    """Labels that part errors of 1/(8Θ) and 3/(8Θ): four radii must fit between them."""
    return least_size(
        lambda m: bound.radius(hypotheses, m, delta, 3 / (8 * theta)) < 1 / 16 / theta
    )


def _final_size(
    hypotheses: HypothesisClass, bound: Bound, error: float, excess: float, delta: float
) -> int:
    """Labels that bring the best fit within `excess` of an error of at most `error`."""
    return least_size(lambda m: 2 * bound.radius(hypotheses, m, delta, error + excess) <= excess)


def _most_mistakes(plan: Plan, cut: float) -> int:
    """The most mistakes in a round for which the lower bound is still at most `cut`."""
    return least_size(lambda count: count > plan.k or plan.lower(count, plan.k) > cut) - 1


def _size(what: str, value: Any) -> int:
    size = whole_number(what, value, least=1)
    if size >= MOST_LABELS:
        raise ValueError(
            f"{what} must be below {MOST_LABELS:.0e}, or it cannot be counted exactly."
        )
    return size
