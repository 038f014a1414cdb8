"""Figures of tasks and of one experiment draw the data that they are given."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from notebook_functions import functions_of

import alnb
from alnb.plots import study as plots

N_LABELS = np.arange(10, 115, 5)
RANDOM = 0.7 + np.random.default_rng(0).normal(scale=0.01, size=(4, 21)).cumsum(axis=1)
SCORES = {"entropy": RANDOM.mean(axis=0) + 0.02}


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_the_drawn_boundary_is_where_the_posterior_is_a_half():
    boundary = plots.plot_boundary(alnb.make_task("sd2", dimension=4), plt.gca()).collections[0]
    points = boundary.get_paths()[0].vertices
    assert alnb.make_task("sd2").posterior(points) == pytest.approx(0.5, abs=0.01)


def test_equal_rows_are_counted_in_the_area_of_their_mark():
    X, y = alnb.make_task("sd7", input_type="discretised").sample(300)
    marks = plots.plot_rows(X, y, plt.gca(), size=1).collections
    assert [mark.get_sizes().sum() for mark in marks] == list(np.bincount(y))


def test_picks_show_only_their_span_even_when_it_holds_one_class():
    task = alnb.make_task("sd10")
    X, y = task.sample(50)
    order = np.flatnonzero(y == 1)
    (ax,) = functions_of("02").plot_picks(task, X, y, {"mine": order}, [(2, 5)]).axes
    _, zeros, ones, _ = ax.collections
    assert len(zeros.get_offsets()) == 0
    assert sorted(ones.get_offsets().tolist()) == sorted(X[order[2:5]].tolist())


@pytest.mark.parametrize(
    "plot, expected",
    [
        (plots.plot_scores, SCORES["entropy"]),
        (functions_of("02").plot_differences, 100 * np.diff(SCORES["entropy"])),
        (functions_of("02").plot_leads, np.full(21, 2.0)),
    ],
)
def test_a_method_is_drawn_in_its_units_beside_random_selection(plot, expected):
    ax = plot(N_LABELS, SCORES, RANDOM)
    ax.figure.draw_without_rendering()
    (_, line), names = ax.get_legend_handles_labels()
    assert names[0].startswith("random (4 runs") and names[1] == "entropy"
    assert line.get_ydata() == pytest.approx(expected)
    assert line.get_xdata()[-1] == N_LABELS[-1]


@pytest.mark.parametrize("first, shaded", [(0.9, True), (0.1, False)])
def test_the_zone_is_shaded_only_if_there_is_one(first, shaded):
    A = np.linspace(first, 1 - first, 40) + np.random.default_rng(0).uniform(-0.05, 0.05, 40)
    zone = alnb.performance_zone(A)
    widths = [patch.get_width() for patch in plots.plot_zone(A, zone).patches]
    assert widths == ([zone.length] if shaded else [])
