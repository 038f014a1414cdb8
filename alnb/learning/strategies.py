"""Ways to choose the next batch. Each is a function from a `Pool` to training-row positions."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import entr, expit, rel_entr
from scipy.stats import rankdata
from sklearn.base import clone
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils.extmath import row_norms

from alnb.checks import between, imported, made, one_of
from alnb.classifiers.learners import Learner
from alnb.learning.committee import MEMBERS, check_members, committee_probabilities
from alnb.learning.pool import Pool, Strategy
from alnb.protocol import Protocol

DENSITY_SAMPLE = 1000  # rows; in a larger table, density is measured against a random sample
RANKED = "the classifier gives no probabilities, so density_weighted ranked its decision values"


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
    return pool.top(-_gaps(pool.decision()))


def _gaps(values: np.ndarray) -> np.ndarray:
    """How far each row's best decision value is ahead of its next."""
    return np.abs(values) if values.ndim == 1 else np.diff(np.sort(values, axis=1)[:, -2:])[:, 0]


def _most_uncertain(pool: Pool, uncertainty: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Rank by the `uncertainty` of each row's probabilities, sorted ascending.

    With two classes every measure falls as the absolute log-odds rise. Those are used where the
    model has them, because probabilities underflow to 0 and 1 and would then all tie.
    """
    log_odds = pool.log_odds()
    if log_odds is not None:
        return pool.top(-np.abs(log_odds))
    return pool.top(uncertainty(np.sort(pool.probabilities(), axis=1)))


def qbc(
    pool: Pool, protocol: Protocol | None = None, members: Sequence[Any] = MEMBERS
) -> np.ndarray:
    """Query by committee: the rows where its `members` are furthest from their consensus."""
    return pool.top(mean_kl_divergence(committee_probabilities(pool, protocol, members)))


def qbc_vote(
    pool: Pool, protocol: Protocol | None = None, members: Sequence[Any] = MEMBERS
) -> np.ndarray:
    """Query by committee: the rows where the votes of its `members` are most evenly split."""
    return pool.top(vote_entropy(committee_probabilities(pool, protocol, members)))


def mean_kl_divergence(members: np.ndarray) -> np.ndarray:
    """Members' mean KL divergence to their average. Shape (members, rows, classes) -> (rows,)."""
    consensus = np.maximum(members.mean(axis=0), np.finfo(float).tiny)  # the mean can underflow
    return rel_entr(members, consensus).sum(axis=2).mean(axis=0)


def vote_entropy(members: np.ndarray) -> np.ndarray:
    """The entropy of the members' votes; an undecided member splits its vote. Shapes as above."""
    favourites = members == members.max(axis=2, keepdims=True)
    shares = (favourites / favourites.sum(axis=2, keepdims=True)).mean(axis=0)
    return entr(np.sort(shares, axis=1)).sum(axis=1)


def density_weighted(pool: Pool, beta: float = 1.0) -> np.ndarray:
    """The rows with the highest entropy times density to the power `beta`: doubtful, but typical.

    This is Settles and Craven's information density (2008). A row's density is its mean similarity
    to the training rows, exp(-d²/v), where d is their distance and v the features' total variance.

    Decision values have no scale of their own, and as logits they are often so flat that density
    alone decides. So without probabilities, a row's percentile by margin is its log-odds.
    """
    beta = between("beta", beta, 0, 100)
    if "density" not in pool.memory.kept:
        points = others = pool.points
        if (n := points.shape[0]) > DENSITY_SAMPLE:
            others = points[pool.rng.choice(n, DENSITY_SAMPLE, replace=False)]
        variance = row_norms(points, squared=True).mean() - np.square(points.mean(axis=0)).sum()
        gamma = 1 / max(variance, 1e-12)
        blocks = (points[start : start + DENSITY_SAMPLE] for start in range(0, n, DENSITY_SAMPLE))
        density = np.concatenate([rbf_kernel(rows, others, gamma).mean(axis=1) for rows in blocks])
        pool.memory.kept["density"] = density.round(12)  # so that identical rows tie
    if pool.has_probabilities:
        p = pool.probabilities()
    else:
        pool.memory.notes[RANKED] = 1
        p = expit(np.outer(100 * rankdata(_gaps(pool.decision())) / len(pool.unlabelled), [-1, 1]))
    return pool.top(entr(p).sum(axis=1) * pool.memory.kept["density"][pool.unlabelled] ** beta)


def k_centre(pool: Pool) -> np.ndarray:
    """One at a time, the row farthest from every row labelled or picked. It reads no label.

    This is the greedy k-centre rule of Sener and Savarese's core-set method (2018).
    """
    if "k_centre" not in pool.memory.kept:
        norms = row_norms(pool.points, squared=True)
        pool.memory.kept["k_centre"] = pool.points, norms, np.full(len(norms), np.inf), set()
    points, norms, nearest, centres = pool.memory.kept["k_centre"]

    def squared_distances(row: int) -> np.ndarray:
        centre = points[[row]].toarray()[0] if sparse.issparse(points) else points[row]
        return (norms - 2 * (points @ centre) + norms[row]).round(9)  # so that equal ones tie

    for row in set(pool.labelled.tolist()) - centres:
        np.minimum(nearest, squared_distances(row), out=nearest)
        centres.add(row)
    gaps, batch, n_tied = nearest.copy(), [], 0  # a caller may not buy what is picked here
    for _ in range(pool.batch_size):
        batch.append(row := pool.top(gaps[pool.unlabelled], size=1)[0])
        gaps, n_tied = np.minimum(gaps, squared_distances(row)), n_tied + pool.n_tied
        gaps[row] = -np.inf
    pool.n_tied = n_tied
    return np.array(batch)


def replay(picks: np.ndarray) -> Strategy:
    """A strategy that buys the given training rows in order."""

    def replayed(pool: Pool) -> np.ndarray:
        start = pool.memory.kept.get("replayed", 0)
        pool.memory.kept["replayed"] = start + pool.batch_size
        return picks[start : start + pool.batch_size]

    return replayed


_BUILT_IN = (random, entropy, margin, least_confident, qbc, qbc_vote, density_weighted, k_centre)
STRATEGIES: dict[str, Strategy] = {strategy.__name__: strategy for strategy in _BUILT_IN}
NEED_PROBABILITIES = (entropy, least_confident)
COMMITTEES = {"qbc": qbc, "qbc_vote": qbc_vote}


def resolve(strategy: Any, arguments: Mapping[str, Any] | None = None) -> Strategy:
    """The function of a `Pool` for a name, a `"module:attribute"`, a class or an object.

    `arguments` go to a class as it is made, are set on a copy of a scikit-activeml strategy, and
    follow the pool into a function.
    """
    arguments = dict(arguments or {})
    if isinstance(strategy, str) and ":" in strategy:
        strategy = imported("strategy", strategy)
    elif isinstance(strategy, str):
        strategy = STRATEGIES[one_of("strategy", strategy, STRATEGIES)]
    if isinstance(strategy, type):
        if hasattr(strategy, "query") and "classes" in inspect.signature(strategy).parameters:
            arguments.setdefault("classes", [0, 1])  # each run sets them to its own
        strategy, arguments = made("strategy", strategy, arguments), {}
    if hasattr(strategy, "query"):
        from alnb.skactiveml import adapt

        return adapt(clone(strategy).set_params(**arguments) if arguments else strategy)
    if not callable(strategy):
        raise ValueError(
            f"A strategy is a function, a scikit-activeml pool strategy or one of "
            f"{', '.join(STRATEGIES)}; not {strategy!r}."
        )
    try:
        with suppress(ValueError):  # a compiled function may not tell its signature
            inspect.signature(strategy, follow_wrapped=False).bind("pool", **arguments)
    except TypeError as error:
        raise ValueError(
            f"The strategy {name_of(strategy)!r} cannot be called with a pool"
            f"{f' and {arguments}' if arguments else ' alone'}: {error}. Write it as a function of "
            "one argument, the Pool, and give any further arguments defaults or values."
        ) from error
    return partial(strategy, **arguments) if arguments else strategy


def called(name: str, strategy: Strategy) -> Strategy:
    """The strategy under the name that the user gave it, which errors then use."""
    renamed: Any = partial(strategy)
    renamed.__name__ = name
    return renamed


def name_of(strategy: Any) -> str:
    """What to call a strategy in a message or a table."""
    if isinstance(strategy, partial) and not hasattr(strategy, "__name__"):
        return name_of(strategy.func)
    if isinstance(strategy, str):
        return strategy
    return getattr(strategy, "__name__", type(strategy).__name__)


def check_strategy(strategy: Strategy, learner: Learner) -> None:
    """Refuse a bad committee, or a strategy that needs probabilities which the classifier lacks."""
    inner: Any = strategy
    arguments: dict[str, Any] = {}
    while isinstance(inner, partial):
        inner, arguments = inner.func, inner.keywords | arguments
    if inner in COMMITTEES.values():
        check_members(arguments.get("members", MEMBERS))
    needs = inner in NEED_PROBABILITIES or getattr(inner, "needs_probabilities", False)
    if needs and not learner.has_probabilities:
        raise ValueError(
            f"The strategy {name_of(strategy)!r} needs probabilities, which "
            f"{type(learner.estimator).__name__} does not give. Use 'margin', which reads the "
            "decision function, or wrap it in sklearn.calibration.CalibratedClassifierCV."
        )
