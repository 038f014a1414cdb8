"""Ways to choose the next batch. Each is a function from a `Pool` to training-row positions."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

import numpy as np
from scipy.special import entr, rel_entr

from alnb.checks import one_of
from alnb.classifiers.committee import committee_probabilities
from alnb.pool import Pool, Strategy
from alnb.protocol import Protocol


def random(pool: Pool) -> np.ndarray:
    """Any unlabelled rows, all equally likely: the baseline."""
    return pool.rng.choice(pool.unlabelled, pool.batch_size, replace=False)


def entropy(pool: Pool) -> np.ndarray:
    """The rows whose predicted class has the highest Shannon entropy (the paper's SE)."""
    return _most_uncertain(pool, lambda p: entr(p).sum(axis=1))


def least_confident(pool: Pool) -> np.ndarray:
    """The rows whose likeliest class is least likely."""
    return _most_uncertain(pool, lambda p: -p[:, -1])


def margin(pool: Pool) -> np.ndarray:
    """The rows whose two best classes are closest: in probability, or else in decision value."""
    if pool.has_probabilities:
        return _most_uncertain(pool, lambda p: p[:, -2] - p[:, -1])
    values = pool.decision()
    if values.ndim == 1:
        return pool.top(-np.abs(values))
    values = np.sort(values, axis=1)
    return pool.top(values[:, -2] - values[:, -1])


def _most_uncertain(pool: Pool, uncertainty: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Rank by the `uncertainty` of each row's probabilities, sorted ascending.

    With two classes every measure falls as the absolute log-odds rise. Those are used where the
    model has them, because probabilities underflow to 0 and 1 and would then all tie.
    """
    log_odds = pool.log_odds()
    if log_odds is not None:
        return pool.top(-np.abs(log_odds))
    return pool.top(uncertainty(np.sort(pool.probabilities(), axis=1)))


def qbc(pool: Pool, protocol: Protocol | None = None) -> np.ndarray:
    """Query by committee: the rows where its five members are furthest from their consensus."""
    return pool.top(mean_kl_divergence(committee_probabilities(pool, protocol)))


def qbc_vote(pool: Pool, protocol: Protocol | None = None) -> np.ndarray:
    """Query by committee: the rows where its five members' votes are most evenly split."""
    return pool.top(vote_entropy(committee_probabilities(pool, protocol)))


def mean_kl_divergence(members: np.ndarray) -> np.ndarray:
    """Members' mean KL divergence to their average. Shape (members, rows, classes) -> (rows,)."""
    consensus = np.maximum(members.mean(axis=0), np.finfo(float).tiny)  # the mean can underflow
    return rel_entr(members, consensus).sum(axis=2).mean(axis=0)


def vote_entropy(members: np.ndarray) -> np.ndarray:
    """The entropy of the members' votes; an undecided member splits its vote. Shapes as above."""
    favourites = members == members.max(axis=2, keepdims=True)
    shares = (favourites / favourites.sum(axis=2, keepdims=True)).mean(axis=0)
    return entr(np.sort(shares, axis=1)).sum(axis=1)


def replay(picks: np.ndarray) -> Strategy:
    """A strategy that buys the given training rows in order."""

    def replayed(pool: Pool) -> np.ndarray:
        start = pool.memory.kept.get("replayed", 0)
        pool.memory.kept["replayed"] = start + pool.batch_size
        return picks[start : start + pool.batch_size]

    return replayed


STRATEGIES: dict[str, Strategy] = {
    strategy.__name__: strategy
    for strategy in (random, entropy, margin, least_confident, qbc, qbc_vote)
}
NEED_PROBABILITIES = (entropy, least_confident)
COMMITTEES = {"qbc": qbc, "qbc_vote": qbc_vote}


def resolve(strategy: Any) -> Strategy:
    """The function for a name, an import path `"module:attribute"`, or a scikit-activeml object."""
    if isinstance(strategy, str):
        if ":" not in strategy:
            return STRATEGIES[one_of("strategy", strategy, STRATEGIES)]
        try:
            strategy = resolve_name(strategy)
        except (ImportError, AttributeError, ValueError) as error:
            raise ValueError(
                f"Cannot import the strategy {strategy!r}: {error}. Write it as module:attribute, "
                "with the module installed or on PYTHONPATH."
            ) from error
    if hasattr(strategy, "query"):
        from alnb.skactiveml import adapt

        return adapt(strategy() if isinstance(strategy, type) else strategy)
    if not callable(strategy):
        raise ValueError(
            f"A strategy is a function, a scikit-activeml pool strategy or one of "
            f"{', '.join(STRATEGIES)}; not {strategy!r}."
        )
    return strategy
