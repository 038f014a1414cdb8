"""The random family against scipy's densities, closed forms, plain integrals and large samples."""

from itertools import product

import numpy as np
import pytest
from scipy import integrate, stats

from alnb import make_task
from alnb.tasks import draw_layout, is_task
from alnb.tasks.mixture import TiltedMixture

INPUT_TYPES = ("continuous", "mixed", "discretised")
TILTED = "random-14"  # picked for its long, unlike clusters


def clusters(task):
    return list(map(stats.multivariate_normal, task.mixture.centres, task.mixture.covariances))


def share_of_class_one(task, likelihoods):
    joint = np.array(likelihoods).T * task.mixture.weights
    return joint @ task.mixture.classes / joint.sum(axis=-1)


@pytest.mark.parametrize("member, error", list(enumerate(np.linspace(0.02, 0.35, 9).tolist())))
def test_the_bayes_rule_errs_as_often_as_stated(member, error):
    task = make_task(f"random-{member}", error, INPUT_TYPES[member % 3], dimension=3)
    X, y = task.sample(60_000, seed=member)
    posterior, least = task.posterior(X), task.effective_bayes_error
    assert np.mean((posterior > 0.5) != y) == pytest.approx(least, abs=4 * np.sqrt(least / len(y)))
    assert error <= least <= task.positive_share
    assert y.mean() == pytest.approx(task.positive_share, abs=0.008)
    for low in (0, 0.25, 0.5, 0.75):
        rows = (low <= posterior) & (posterior < low + 0.25)
        assert abs((y - posterior)[rows].sum()) <= 4 * np.sqrt(rows.sum() / 4)
    assert X.mean(axis=0) == pytest.approx(0, abs=0.02)
    assert X.std(axis=0) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("member, error", list(product((4, 14, 20), (1e-6, 0.02, 0.35, 0.4999))))
def test_any_bayes_error_is_met_by_an_independent_integral(member, error):
    task = make_task(f"random-{member}", error)
    reach = 3 if error < 0.1 else 7
    axis = np.linspace(-reach, reach, 401)
    plane = np.stack(np.meshgrid(axis, axis), axis=-1)
    joint = np.stack([c.pdf(plane) for c in clusters(task)], axis=-1) * task.mixture.weights
    losing = np.minimum(joint @ task.mixture.classes, joint @ (1 - task.mixture.classes))
    assert losing.sum() * (axis[1] - axis[0]) ** 2 == pytest.approx(
        error, abs=min(1e-4, error / 20)
    )


def test_two_tilted_clusters_have_the_error_of_the_closed_form():
    centres, share = np.array([[0.0, 0.0], [1.0, 0.3]]), 0.3
    widths, weights = np.array([[1, 0.5]] * 2), np.array([1 - share, share])
    mixture = TiltedMixture(centres, widths, weights, np.array([0, 1]), np.array([-0.8, -0.8]))
    distance = np.sqrt(centres[1] @ np.linalg.solve([[1, -0.4], [-0.4, 0.25]], centres[1]))
    shift = np.log((1 - share) / share) / distance
    expected = weights @ stats.norm.cdf([-distance / 2 - shift, -distance / 2 + shift])
    assert mixture.bayes_error() == pytest.approx(expected, abs=2e-5)
    quadrants = mixture.log_likelihood(np.zeros((1, 2)), (np.zeros(1), np.zeros(1)))
    assert np.exp(quadrants[0, 0]) == pytest.approx(1 / 4 + np.arcsin(-0.8) / (2 * np.pi))


def test_posteriors_match_scipy_for_every_input_type():
    whole, mixed, binned = (make_task(TILTED, 0.1, kind, levels=3) for kind in INPUT_TYPES)
    X, _ = whole.sample(50)
    likelihoods = [c.pdf(X) for c in clusters(whole)]
    assert whole.posterior(X) == pytest.approx(share_of_class_one(whole, likelihoods))
    assert whole.density(X).sum(axis=1) == pytest.approx(whole.mixture.weights @ likelihoods)
    first, second = (np.r_[-9, edges, 9] for edges in whole.edges)
    for i, code in enumerate(whole.codes):
        masses = [
            integrate.quad(lambda x, c=c: c.pdf([x, 0.1]), *first[i : i + 2])[0]
            for c in clusters(whole)
        ]
        assert mixed.posterior([[code, 0.1]])[0] == pytest.approx(share_of_class_one(whole, masses))
        for j in range(3):
            upper, lower = [first[i + 1], second[j + 1]], [first[i], second[j]]
            masses = [c.cdf(upper, lower_limit=lower) for c in clusters(whole)]
            found = binned.posterior([whole.codes[[i, j]]])[0]
            assert found == pytest.approx(share_of_class_one(whole, masses), abs=1e-4)


@pytest.mark.parametrize("input_type", INPUT_TYPES)
def test_posterior_is_a_probability_far_out_and_almost_without_noise(input_type):
    task = make_task(TILTED, 1e-6, input_type)
    far = np.random.default_rng(0).normal(scale=[[1], [1e4]] * 50, size=(100, 2))
    posterior = task.posterior(task.discretise(far))
    assert ((posterior >= 0) & (posterior <= 1)).all()


def test_members_vary_in_clusters_shape_and_balance():
    layouts = [draw_layout(member) for member in range(200)]
    counts = {tuple(np.bincount(layout.classes)) for layout in layouts}
    assert counts == set(product(range(1, 6), repeat=2))
    elongations = [np.sqrt(np.linalg.cond(layout.shapes).max()) for layout in layouts]
    assert min(elongations) < 1.05 and 3.5 < max(elongations) <= 4
    for error, rarest in ((0.02, 0.14), (0.35, 0.3875)):
        shares = [layout.mixture(error, 1).weights @ layout.classes for layout in layouts]
        assert rarest <= min(shares) < rarest + 0.01 and 0.49 < max(shares) <= 0.5


def test_tasks_stay_as_stored_results_know_them():
    mixture = make_task("random-17").mixture
    assert mixture.classes.tolist() == [0, 0, 1, 1, 1]
    assert mixture.centres[0] == pytest.approx([0.79296518, 0.46723966], abs=1e-8)
    assert mixture.covariances[0, 0] == pytest.approx([0.47100920, 0.01573039], abs=1e-7)
    assert mixture.weights[0] == pytest.approx(0.1779567, abs=1e-7)
    assert make_task("sd7").sample(3, seed=0)[0][2] == pytest.approx(
        [-0.8863442056252806, 0.7604364852041344], abs=1e-13
    )


@pytest.mark.parametrize("name", ["random", "random-", "random-017", "random--1", "Random_3"])
def test_a_member_has_one_spelling(name):
    assert not is_task(name) and is_task("random-0") and is_task("sd8")
    with pytest.raises(ValueError, match="such as 'random-17'"):
        make_task(name)
