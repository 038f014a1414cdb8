import numpy as np
import pytest
from notebook_functions import functions_of
from scipy import stats

from alnb.assessment.acf import autocorrelation
from alnb.assessment.area import area_gain, area_under_curve
from alnb.assessment.savings import labels_saved, single_run_savings
from alnb.assessment.summary import COLUMNS, assess
from alnb.assessment.zone import comparison_values, performance_zone

LABELS = 10 + 5 * np.arange(101)


def ramp(labels):
    """A curve that climbs from 0.6 to 0.8 over this many labels bought, and stays there."""
    return 0.6 + 0.2 * np.minimum((LABELS - 10) / labels, 1)


def noisy_runs(runs, seed):
    noise = np.random.default_rng(seed).normal(0, 0.02, size=(runs, 101))
    noise[:, [0, -1]] = 0
    return ramp(300) + noise


def test_autocorrelation_follows_its_definition():
    x = np.random.default_rng(0).normal(size=50).cumsum()
    centred = x - x.mean()
    expected = [centred[: 50 - k] @ centred[k:] / (centred @ centred) for k in range(6)]
    np.testing.assert_allclose(autocorrelation(x, 5), expected)
    assert np.isnan(autocorrelation(np.diff(ramp(500)), 2)).all()
    assert functions_of("03").white_noise_bound(100) == pytest.approx(0.196, abs=1e-4)
    with pytest.raises(ValueError, match="no lag 50"):
        autocorrelation(x, 50)


def test_area_is_a_mean_score_on_any_grid():
    assert area_under_curve(ramp(500)) == pytest.approx(0.7)
    assert area_under_curve([0, 1, 1], [10, 11, 14]) == pytest.approx(3.5 / 4)


@pytest.mark.parametrize("seed", range(5))
def test_the_gain_test_is_a_two_sample_t_test_with_one_run_on_one_side(seed):
    runs = noisy_runs(11, seed)
    areas = area_under_curve(runs)
    expected = stats.ttest_ind(areas[:1], areas[1:])
    gain = area_gain(runs[0], runs[1:])
    assert (gain.t, gain.p_value) == pytest.approx((expected.statistic, expected.pvalue))


@pytest.mark.parametrize("seed", range(3))
def test_several_seeds_get_welchs_or_the_paired_test(seed):
    method, random = 1.5 * noisy_runs(6, seed) - 0.37, noisy_runs(9, seed + 10)
    ours, theirs = area_under_curve(method), area_under_curve(random)
    for gain, expected in (
        (area_gain(method, random), stats.ttest_ind(ours, theirs, equal_var=False)),
        (area_gain(method, random[:6], paired=True), stats.ttest_rel(ours, theirs[:6])),
    ):
        assert (gain.t, gain.p_value) == pytest.approx((expected.statistic, expected.pvalue))
    assert area_gain(method[:1], random) == area_gain(method[0], random)
    with pytest.raises(ValueError, match="scores has 6 and random_scores 9"):
        area_gain(method, random, paired=True)


def test_seeds_without_spread_get_the_exact_tests():
    method, random = np.tile(ramp(100), (4, 1)), np.tile(ramp(300), (4, 1))
    rank = stats.mannwhitneyu([5, 6, 7, 8], [1, 2, 3, 4]).pvalue
    assert area_gain(method, random).p_value == pytest.approx(rank)
    assert area_gain(method, random, paired=True).p_value == stats.binomtest(4, 4).pvalue


def test_the_zone_of_several_seeds_compares_every_pair_of_runs():
    method, random = noisy_runs(8, 0) + ramp(100) - ramp(300), noisy_runs(5, 1)
    wins = [np.diff(ours) > np.diff(theirs) for ours in method for theirs in random]
    A = comparison_values(method, random)
    np.testing.assert_allclose(A, np.mean(wins, axis=0))
    assert 0 < performance_zone(A).length <= 20  # the method improves faster for 20 steps
    with pytest.raises(ValueError, match="scores has 8 points"):
        comparison_values(method.T, random)


def test_random_runs_without_spread():
    random = np.tile(ramp(300), (10, 1))
    assert area_gain(ramp(300), random).p_value == 1
    assert area_gain(ramp(100), random).p_value == pytest.approx(2 / 11)
    with pytest.raises(ValueError, match="at least two"):
        area_gain(ramp(100), random[:1])


def test_labels_saved_between_two_ramps():
    savings = labels_saved(LABELS, [ramp(110)], [ramp(300)])
    assert savings.target == pytest.approx(0.78)
    assert (savings.method_labels, savings.random_labels) == pytest.approx((99, 270))
    assert savings.saved == pytest.approx(171) and not savings.censored


def test_a_lucky_spike_is_not_an_arrival():
    lucky = ramp(300)
    lucky[3] = 0.85
    assert labels_saved(LABELS, [lucky], [ramp(300)]).saved == pytest.approx(0)


def test_a_target_never_reached_is_censored_and_no_rise_is_undefined():
    short = labels_saved(LABELS, [ramp(1000)], [ramp(300)])
    assert short.censored and short.saved == pytest.approx(270 - 500)
    assert np.isnan(labels_saved(LABELS, [ramp(100)], [ramp(300)[::-1]]).saved)


def test_unequal_numbers_of_runs_are_refused():
    with pytest.raises(ValueError, match="equally many"):
        labels_saved(LABELS, noisy_runs(1, 0), noisy_runs(10, 1))


@pytest.mark.parametrize("seed", range(3))
def test_savings_of_each_run_against_the_rest_cancel_exactly(seed):
    runs = noisy_runs(11, seed)
    saved = [single_run_savings(LABELS, runs[i], np.delete(runs, i, 0)).saved for i in range(11)]
    assert np.std(saved) > 1
    assert sum(saved) == pytest.approx(0, abs=1e-8)


def test_the_row_of_a_method_that_learns_three_times_as_fast():
    row = assess(LABELS, ramp(100), [ramp(290), ramp(300), ramp(310)])
    assert list(row) == list(COLUMNS)
    assert row["gain"] == pytest.approx(0.2 * (300 - 100) / 2 / 500)
    assert row["labels_saved"] == pytest.approx(180)
    assert row["lead_50"] == pytest.approx(0.2 * (50 / 100 - 50 / 300), abs=1e-4)
    assert row["peak_step"] == 20
    assert 15 <= row["zone"] <= row["zone_one_sided"] <= 25
    assert row["p_value"] < 0.01 and row["zone_z"] > 1.28


def test_a_budget_beyond_the_pool_has_no_lead():
    runs = noisy_runs(4, 0)[:, :21]
    row = assess(LABELS[:21], runs[0], runs[1:])
    assert row["lead_100"] == pytest.approx(runs[0, 20] - runs[1:, 20].mean())
    assert np.isnan(row["lead_250"])


def test_without_the_zone_the_other_measures_are_the_same_and_one_step_is_enough():
    runs = noisy_runs(4, 0)
    whole, quick = (assess(LABELS, runs[0], runs[1:], zone=zone) for zone in (True, False))
    assert list(quick) == list(COLUMNS)
    differing = [name for name in COLUMNS if whole[name] != quick[name]]
    assert differing == ["zone", "zone_one_sided", "zone_z"] and np.isnan(quick["zone"])
    short = assess([10, 15, 20], [0.5, 0.9, 0.9], [[0.5, 0.6, 0.9], [0.5, 0.8, 0.9]], zone=False)
    assert (short["gain"], short["peak_step"]) == (pytest.approx(0.1), 1)
    once = assess([10, 15], [0.5, 0.9], [[0.5, 0.6], [0.5, 0.8]], zone=False)
    assert (once["gain"], once["peak_lead"]) == pytest.approx((0.1, 0.2))
