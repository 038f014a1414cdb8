"""The oracle, lazy samples and the search over them, against samples drawn point by point."""

import numpy as np
import pytest
from scipy import stats

from alnb import theory
from alnb.theory import BoundaryNoise, FiniteClass, Intervals, Oracle, SlabNoise, Thresholds

NOISES = [0.0, 0.2, BoundaryNoise(0.15), SlabNoise(0.15, 0.1)]
GRID = (np.arange(100_000) + 0.5) / 100_000


def realised(survey):
    """Split a survey until every point has its own cell; return the sorted points and labels."""
    while survey.split(np.ones(len(survey.zeros), dtype=bool)):
        pass
    assert survey.counts.sum(axis=0).max() == 1
    held = survey.counts.any(axis=0)
    return survey.edges[:-1][held], survey.ones[held]


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize(
    ("C", "target", "other"),
    [(Thresholds(), 0.05, 0.4), (Intervals(), (0.4, 0.5), (0.45, 0.9))],
)
def test_rate_and_excess_error_match_counted_mistakes(C, target, other, noise):
    oracle = Oracle(C, target, noise)
    y = oracle.label(GRID)
    best, worse = (np.mean(C.predict(h, GRID) != y) for h in (target, other))
    assert oracle.n_labels == len(GRID)
    assert best == pytest.approx(getattr(noise, "rate", noise), abs=0.004)
    assert oracle.excess_error(other) == pytest.approx(worse - best, abs=0.006)


def test_boundary_noise_on_a_finite_class_mirrors_the_line():
    cells = (np.arange(200) + 0.5) / 200
    C = FiniteClass(cells >= np.arange(201)[:, None] / 200)
    finite, line = Oracle(C, 60, BoundaryNoise(0.1)), Oracle(Thresholds(), 0.3, BoundaryNoise(0.1))
    assert finite.flips.rate == pytest.approx(0.1)
    assert finite.flips.chance(np.arange(200)) == pytest.approx(line.flips.chance(cells), abs=0.01)
    counts = finite.survey_points(C.weights, 10**9)
    mistakes = C.candidates().mistakes(counts) / 10**9
    assert mistakes[[60, 90]] == pytest.approx([0.1, 0.1 + finite.excess_error(90)], abs=1e-4)


@pytest.mark.parametrize("noise", NOISES)
def test_a_survey_is_distributed_like_an_ordinary_sample(noise):
    oracle, V = Oracle(Intervals(), (0.3, 0.7), noise), Intervals().candidates()
    V = type(V)((0.1, 0.4), (0.6, 0.8))
    x, y = realised(V.survey(oracle, 1500))
    plain = V.sample(20_000, np.random.default_rng(1))
    assert len(x) == oracle.n_labels == 1500
    assert V.disagrees(x).all()
    assert stats.ks_2samp(x + y, plain + oracle.label(plain)).pvalue > 0.001


@pytest.mark.parametrize("seed", range(24))
def test_threshold_search_matches_brute_force(seed):
    oracle, V = Oracle(Thresholds(), 0.3, NOISES[seed % 4], seed), Thresholds().candidates()
    for _ in range(3):  # later rounds start from a V with holes
        S = V.survey(oracle, 80)
        answer, fewest = V.best(S)
        kept = V.keep(S, fewest + 3)
        x, y = realised(S)
        cuts = np.union1d(x, V.pieces)
        z = np.array([z for z in (cuts[1:] + cuts[:-1]) / 2 if V.contains(z)])
        mistakes = ((x >= z[:, None]) != y).sum(axis=1)
        assert fewest == mistakes.min() == ((x >= answer) != y).sum()
        assert V.contains(answer)
        assert [kept.contains(h) for h in z] == list(mistakes <= fewest + 3)
        assert kept.mass <= V.mass
        V = kept


@pytest.mark.parametrize("seed", range(32))
def test_interval_search_matches_brute_force(seed):
    target = (0.3, 0.7) if seed % 8 < 4 else (0.5, 0.53)
    oracle, V = Oracle(Intervals(), target, NOISES[seed % 4], seed), Intervals().candidates()
    for _ in range(2):
        S = V.survey(oracle, 70)
        answer, fewest = V.best(S)
        kept = V.keep(S, fewest + 2)
        x, y = realised(S)
        cuts = np.union1d(x, V.region)
        ends = np.sort([*(cuts[:-1] + 1e-11), *(cuts[1:] - 1e-11)])
        a, b = (ends[side] for side in np.triu_indices(len(ends)))
        member = (V.starts[0] <= a) & (a <= V.starts[1]) & (V.stops[0] <= b) & (b <= V.stops[1])
        a, b = a[member], b[member]
        mistakes = (((a[:, None] <= x) & (x <= b[:, None])) != y).sum(axis=1)
        assert fewest == mistakes.min() == (Intervals().predict(answer, x) != y).sum()
        assert V.contains(answer)
        a, b = a[mistakes <= fewest + 2], b[mistakes <= fewest + 2]
        shared = b.min() - a.max() > 1e-9  # more than a single point
        region = [a.min(), a.max(), b.min(), b.max()] if shared else [a.min(), b.max()]
        assert kept.region.ravel() == pytest.approx(region, abs=1e-9)
        V = kept


def test_noiseless_passive_learning_misses_by_at_most_a_spacing_even_at_a_round_target():
    errors = [theory.passive(Thresholds(), 0.5, 0, 10**10, s).excess_error for s in range(60)]
    assert min(errors) > 0
    assert 0.3e-10 < np.mean(errors) < 2e-10


def test_passive_learning_pays_for_labels_outside_the_region():
    C = FiniteClass([[0, 0], [1, 0]], weights=[0.01, 0.99])
    found = [theory.passive(C, 1, 0, 50, s).hypothesis == 1 for s in range(300)]
    assert np.mean(found) == pytest.approx(1 - 0.99**50, abs=0.09)


@pytest.mark.parametrize("guess", [1, 40, 10**6])
def test_labels_needed_finds_a_known_quantile(guess):
    def succeeds(labels, seed):
        return labels >= 10 * (seed + 1)

    assert 950 <= theory.labels_needed(succeeds, 0.05, 100, guess) <= 1.2 * 950
    assert theory.labels_needed(lambda labels, seed: True, guess=guess) == 1
    with pytest.raises(ValueError, match="still fails"):
        theory.labels_needed(lambda labels, seed: False, guess=guess)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: BoundaryNoise(0.5), "below 0.5"),
        (lambda: SlabNoise(0.1, 0), "margin"),
        (lambda: Oracle(Thresholds(), 0.3, SlabNoise(0.4, 0.3)), "No width"),
        (lambda: Oracle(theory.Separators(2), [1, 0], BoundaryNoise(0.1)), "uniform flips"),
        (lambda: Oracle(FiniteClass(np.eye(3)), 0, [0.1, 0.1]), "3 chances"),
        (lambda: Oracle(FiniteClass(np.eye(3)), 0, [1, 1, 0]), "hypothesis 1 errs less"),
    ],
)
def test_bad_noise_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
