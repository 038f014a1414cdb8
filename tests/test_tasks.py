"""The tasks against scipy's densities, large samples and the shapes that they claim."""

import pickle
from itertools import product

import numpy as np
import pytest
from contourpy import contour_generator
from scipy import integrate, stats

from alnb import make_task
from alnb.protocol import FACTORS

NAMES, INPUT_TYPES, ERRORS = FACTORS["task"], FACTORS["input_type"], FACTORS["bayes_error"]


def clusters(task):
    mixture = task.mixture
    return [stats.multivariate_normal(c, np.diag(mixture.widths**2)) for c in mixture.centres]


def share_of_class_one(task, likelihoods):
    joint = np.array(likelihoods).T * task.mixture.weights
    return joint[..., task.mixture.classes == 1].sum(axis=-1) / joint.sum(axis=-1)


@pytest.mark.parametrize("name, input_type, error", list(product(NAMES, INPUT_TYPES, ERRORS)))
def test_the_bayes_rule_errs_as_often_as_stated(name, input_type, error):
    task = make_task(name, error, input_type)
    X, y = task.sample(60_000, seed=1)
    posterior = task.posterior(X)
    allowed = 4 * np.sqrt(0.25 / len(y))
    assert np.mean((posterior > 0.5) != y) == pytest.approx(task.effective_bayes_error, abs=allowed)
    for low in (0, 0.25, 0.5, 0.75):
        rows = (low <= posterior) & (posterior < low + 0.25)
        assert abs((y - posterior)[rows].sum()) <= 4 * np.sqrt(rows.sum() / 4)


@pytest.mark.parametrize("name", NAMES)
def test_any_bayes_error_is_met_by_an_independent_integral(name):
    axis = np.linspace(-6, 6, 401)
    plane = np.stack(np.meshgrid(axis, axis), axis=-1)
    for error in (1e-6, *np.random.default_rng(0).uniform(0.01, 0.49, 2), 0.4999):
        task = make_task(name, error)
        joint = np.stack([c.pdf(plane) for c in clusters(task)], axis=-1) * task.mixture.weights
        losing = np.minimum(*(joint[..., task.mixture.classes == c].sum(axis=-1) for c in (0, 1)))
        integral = losing.sum() * (axis[1] - axis[0]) ** 2
        assert integral == pytest.approx(error, abs=min(2e-4, error / 20))
        assert task.bayes_error == task.effective_bayes_error == error


@pytest.mark.parametrize("name", NAMES)
def test_continuous_posterior_and_density_match_scipy(name):
    task = make_task(name, dimension=4)
    X, _ = task.sample(50)
    likelihoods = [c.pdf(X[:, :2]) for c in clusters(task)]
    assert task.posterior(X) == pytest.approx(share_of_class_one(task, likelihoods))
    assert task.density(X).sum(axis=1) == pytest.approx(task.mixture.weights @ likelihoods)


def test_discretised_posterior_matches_scipy_on_every_rectangle():
    task = make_task("sd7", 0.2, "discretised", levels=3)
    first, second = (np.r_[-12, edges, 12] for edges in task.edges)
    for i, j in product(range(3), repeat=2):
        upper, lower = [first[i + 1], second[j + 1]], [first[i], second[j]]
        expected = share_of_class_one(
            task, [c.cdf(upper, lower_limit=lower) for c in clusters(task)]
        )
        assert task.posterior([task.codes[[i, j]]])[0] == pytest.approx(expected, abs=1e-4)


def test_mixed_posterior_matches_quadrature_over_the_bin():
    task = make_task("sd8", 0.1, "mixed")
    edges = np.r_[-12, task.edges[0], 12]
    for level, code in enumerate(task.codes):
        masses = [
            integrate.quad(lambda x, c=c: c.pdf([x, 0.3]), *edges[level : level + 2])[0]
            for c in clusters(task)
        ]
        assert task.posterior([[code, 0.3]])[0] == pytest.approx(share_of_class_one(task, masses))


@pytest.mark.parametrize("input_type", INPUT_TYPES)
def test_posterior_is_a_probability_far_out_and_almost_without_noise(input_type):
    task = make_task("sd8", 1e-6, input_type)
    far = np.random.default_rng(0).normal(scale=[[1], [1e4]] * 50, size=(100, 2))
    posterior = task.posterior(task.discretise(far))
    assert ((posterior >= 0) & (posterior <= 1)).all()


@pytest.mark.parametrize("name, error", list(product(NAMES, ERRORS)))
def test_discretising_can_only_lose_information(name, error):
    whole, mixed, binned = (make_task(name, error, t).effective_bayes_error for t in INPUT_TYPES)
    assert whole < mixed < binned < 0.5
    fine = make_task(name, error, "discretised", levels=60)
    assert fine.effective_bayes_error == pytest.approx(error, abs=0.002)


@pytest.mark.parametrize("name, error", list(product(NAMES, ERRORS)))
def test_each_feature_helps_alone_and_neither_suffices(name, error):
    mixture, one_bin = make_task(name, error).mixture, np.array([])
    for edges in ((None, one_bin), (one_bin, None)):
        assert error + 0.03 < mixture.bayes_error(edges) < 0.47


@pytest.mark.parametrize("error", ERRORS)
def test_boundaries_have_the_shapes_that_they_claim(error):
    axis = np.linspace(-2.5, 2.5, 100)
    plane = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)

    def pieces(name):
        posterior = make_task(name, error).posterior(plane).reshape(100, 100)
        return contour_generator(axis, axis, posterior).lines(0.5)

    def degrees_turned_each_way(name):
        (curve,) = pieces(name)
        steps = np.diff(curve[::5], axis=0)
        turns = np.degrees(np.diff(np.unwrap(np.arctan2(steps[:, 1], steps[:, 0]))))
        return sorted([turns[turns > 0].sum(), -turns[turns < 0].sum()])

    assert degrees_turned_each_way("sd10")[1] < 35
    against, towards = degrees_turned_each_way("sd2")
    assert against < 30 < 120 < towards
    assert degrees_turned_each_way("sd7")[0] > 100
    assert len(pieces("sd8")) == 3


@pytest.mark.parametrize("name, input_type", list(product(NAMES, INPUT_TYPES)))
def test_features_are_standardised_and_the_extra_ones_are_noise(name, input_type):
    task = make_task(name, 0.1, input_type, dimension=5)
    X, y = task.sample(30_000, seed=2)
    assert X.dtype == np.float64 and X.shape == (30_000, 5)
    assert y.mean() == pytest.approx(0.5, abs=0.012)
    assert X.mean(axis=0) == pytest.approx(0, abs=0.03)
    assert X.std(axis=0) == pytest.approx(1, abs=0.03)
    assert np.abs(np.corrcoef(y, X.T)[:3, 3:]).max() < 0.03
    discrete = {"continuous": [], "mixed": [0, 2, 4], "discretised": [0, 1, 2, 3, 4]}[input_type]
    for j in range(5):
        counts = np.unique(X[:, j], return_counts=True)[1]
        assert len(counts) == (5 if j in discrete else len(y))
        if j in discrete:
            assert counts / len(y) == pytest.approx(0.2, abs=0.01)


def test_a_seed_gives_the_same_rows_across_input_types_dimensions_and_pickling():
    X, y = make_task("sd2").sample(40, seed=3)
    wide = pickle.loads(pickle.dumps(make_task("sd2", 0.2, "mixed", 10)))
    X_wide, y_wide = wide.sample(40, seed=np.random.SeedSequence(3))
    assert wide == make_task("sd2", 0.2, "mixed", 10)
    assert np.array_equal(y, y_wide)
    assert np.array_equal(make_task("sd2", 0.2, "mixed").discretise(X), X_wide[:, :2])
    assert not np.array_equal(X, make_task("sd2").sample(40, seed=4)[0])


def test_a_shared_task_cannot_be_changed():
    task = make_task("sd7", 0.2, "mixed")
    for array in (task.edges, task.mixture.centres):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


@pytest.mark.parametrize(
    "change, message",
    [
        ({"name": "sd77"}, "Did you mean 'sd7'"),
        ({"input_type": "discrete"}, "continuous, mixed, discretised"),
        ({"bayes_error": 0}, "above 0 and below 0.5"),
        ({"bayes_error": 0.5}, "above 0 and below 0.5"),
        ({"bayes_error": float("nan")}, "above 0 and below 0.5"),
        ({"bayes_error": [0.1]}, "above 0 and below 0.5"),
        ({"name": "sd10", "bayes_error": 0.5 - 1e-9}, "from 0.000001 to 0.4999"),
        ({"dimension": 1}, "dimension must be a whole number of at least 2"),
        ({"levels": 1}, "levels must be a whole number of at least 2"),
    ],
)
def test_an_impossible_task_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        make_task(**{"name": "sd7"} | change)


@pytest.mark.parametrize(
    "rows, message",
    [([0, 0], "shape"), ([[0, 0, 0]], "shape"), ([[0, np.nan]], "NaN"), ([[0.3, 0]], "discretise")],
)
def test_rows_that_the_task_cannot_produce_are_refused(rows, message):
    with pytest.raises(ValueError, match=message):
        make_task("sd7", 0.2, "mixed").posterior(rows)
