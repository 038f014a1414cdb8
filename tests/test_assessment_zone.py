from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import alnb
from alnb.assessment.gam import SMOOTHING, fit_gam, gcv_scores, pygam_model


@pytest.fixture(scope="module")
def mgcv():
    answers = pd.read_csv(Path(__file__).parent / "reference" / "mgcv_zones.csv")
    curves = answers.filter(regex=r"^a\d").to_numpy()
    return answers, curves, [alnb.performance_zone(A) for A in curves]


def test_zones_agree_with_mgcv(mgcv):
    answers, _, zones = mgcv
    lengths = np.array([zone.length for zone in zones])
    assert ((lengths > 0) == (answers.zone > 0)).sum() >= 95
    assert (abs(lengths - answers.zone) <= 2).sum() >= 92


def test_band_and_dispersion_agree_with_mgcv(mgcv):
    answers, _, zones = mgcv
    np.testing.assert_allclose([z.lower[0] for z in zones], answers.lower_first, atol=0.02)
    np.testing.assert_allclose([z.dispersion for z in zones], answers.dispersion, rtol=0.02)


def test_the_length_is_read_off_the_band(mgcv):
    for zone in mgcv[2]:
        assert (zone.lower[: zone.length] > 0.5).all()
        assert zone.lower[zone.length] <= 0.5
        assert (zone.lower < zone.fit).all() and (zone.fit < zone.upper).all()


@pytest.mark.parametrize("row", [0, 6, 63])
@pytest.mark.filterwarnings("ignore:Bitwise inversion:DeprecationWarning")  # as in fit_gam
def test_the_search_scores_each_candidate_as_pygam_does(mgcv, row):
    A = mgcv[1][row]
    scores, coefficients = gcv_scores(A)
    for lam, score, coefficient in zip(SMOOTHING, scores, coefficients, strict=True):
        gam = pygam_model(lam).fit(np.arange(100)[:, None], A)
        deviance, edf = gam.statistics_["deviance"], gam.statistics_["edof"]
        assert score == pytest.approx(100 * deviance / (100 - edf) ** 2, rel=1e-5)
        np.testing.assert_allclose(coefficient, gam.coef_, atol=1e-4)


def test_the_search_alone_gives_the_same_band_as_pygam(mgcv):
    _, curves, zones = mgcv
    quick = [fit_gam(A, refit=False).z for A in curves]
    np.testing.assert_allclose(quick, [zone.z for zone in zones], atol=1e-4)


def test_a_narrower_band_never_shortens_the_zone(mgcv):
    A = mgcv[1][1]
    one_sided = alnb.performance_zone(A, one_sided=True)
    assert one_sided.length > alnb.performance_zone(A).length
    np.testing.assert_allclose(one_sided.lower, alnb.performance_zone(A, level=0.6).lower)


@pytest.mark.parametrize(("value", "length"), [(0, 0), (0.3, 0), (0.5, 0), (0.7, 100), (1, 100)])
def test_constant_values(value, length):
    zone = alnb.performance_zone(np.full(100, value))
    assert zone.length == length
    np.testing.assert_allclose([zone.lower, zone.fit, zone.upper], value)


def test_a_jump_from_all_wins_to_all_losses():
    wins_first = np.r_[np.ones(30), np.zeros(70)]
    assert abs(alnb.performance_zone(wins_first).length - 30) <= 1
    assert alnb.performance_zone(1 - wins_first).length == 0


def test_extreme_values_always_give_a_finite_band(capsys):
    rng = np.random.default_rng(0)
    for steps in [10, 20, 100] * 30:
        stretch = np.searchsorted(np.sort(rng.integers(steps, size=2)), np.arange(steps))
        A = rng.choice([0, 0.05, 0.5, 1], size=3)[stretch]
        A[rng.integers(steps)] = rng.integers(21) / 20
        zone = alnb.performance_zone(A)
        assert np.isfinite([zone.lower, zone.upper]).all()
    assert capsys.readouterr().out == ""  # pygam prints when it fails to converge


@pytest.mark.parametrize("test_size", [2000, 3000, 777])
def test_comparison_values_match_counting_in_integers(test_size):
    counts = 500 + np.random.default_rng(test_size).integers(-2, 3, size=(11, 101)).cumsum(axis=1)
    method, *random = np.diff(counts).tolist()
    expected = [
        sum(1 if x > run[i] else 0.5 if x == run[i] else 0 for run in random) / 10
        for i, x in enumerate(method)
    ]
    scores = counts / test_size
    assert alnb.comparison_values(scores[0], scores[1:]).tolist() == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: alnb.comparison_values(np.zeros(11), np.zeros((11, 3))), "one random run a row"),
        (lambda: alnb.comparison_values([0, np.nan], [[0, 1]]), "NaN"),
        (lambda: alnb.comparison_values([0, 1], [[0, 1], [0]]), "only numbers"),
        (lambda: alnb.performance_zone([0.5] * 9), "at least 10 steps"),
        (lambda: alnb.performance_zone([1.5] * 20), "between 0 and 1"),
        (lambda: alnb.performance_zone([0.5] * 20, level=80), "level"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
