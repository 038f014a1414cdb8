# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 1. What are the tasks, and what makes one hard?
#
# To learn when [active learning](../docs/glossary.md#active-learning) works, we need problems whose
# every property we control and whose best possible classifier we know. Evans, Adams and
# Anagnostopoulos (*When does Active Learning Work?*, 2013; "the paper" from here on) use four
# mixtures of Gaussian clusters, which they call [tasks](../docs/glossary.md#task). They vary three
# things about each: the [Bayes error](../docs/glossary.md#bayes-error), which is the error of that
# best classifier; whether the features are continuous or cut into a few levels; and the number of
# features.
#
# **Short answer.** The *task* sets the shape of the boundary between the classes. The *Bayes
# error* sets how much they overlap. *Discretising* hides some of what the features say, and leaves
# fewer distinct rows to choose among. Extra *dimensions* hide nothing, yet make every label worth
# less.
#
# The paper does not publish its clusters. Ours are **reconstructions** that keep its names: `sd10`,
# `sd2`, `sd7` and `sd8`. The numbers in them are only names, and do not rank the tasks.
#
# *Running time: about 15 seconds. The text speaks of the default parameters.*

# %%
import numpy as np
import pandas as pd
from ipywidgets import SelectionSlider
from matplotlib.colors import LinearSegmentedColormap
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier

import alnb
from alnb.notebook import check_parameters, expect, interact, record, show
from alnb.plots.study import (
    AXIS,
    REACH,
    add_key,
    plane,
    plot_boundary,
    plot_rows,
    square_panels,
)
from alnb.plots.style import CLASS_COLOURS, use_style
from alnb.protocol import FACTORS
from alnb.tasks import BOUNDARIES, make_task

use_style()

# %% tags=["parameters"]
task = "sd7"  # the running example
bayes_error = 0.2
levels = 5  # values of a discretised feature
n_check = 50000  # rows for checking an error rate
seed = 0

# %%
defaults = check_parameters()
example = alnb.make_task(task, bayes_error, levels=levels)

# %% [markdown]
# ## A task is a recipe for labelled rows
#
# To make a row, pick a cluster $k$ with probability $w_k$, and scatter a point $x$ around its
# centre $\mu_k$ with Gaussian noise. The row's label $y$ is the class that owns the cluster. In the
# paper's tasks each class owns half of the weight, so guessing is right half of the time. Here are
# the clusters of our running example, `sd7`.

# %%
mixture = example.mixture
clusters = pd.DataFrame(mixture.centres, columns=["centre 1", "centre 2"])
clusters.assign(weight=mixture.weights, label=mixture.classes).rename_axis("cluster").round(2)

# %% [markdown]
# Moving the centres changes where one class gives way to the other. Here are the four layouts.


# %%
def plot_tasks(bayes_error):
    """The densities of all four tasks at one Bayes error: our version of the paper's Figure 1."""
    figure, panels = square_panels(2, 2, inches=3.8)
    for (name, shape), ax in zip(BOUNDARIES.items(), panels.flat, strict=True):
        task = make_task(name, bayes_error)
        density = task.density(plane(task)).T.reshape(2, len(AXIS), -1)
        contours = density.max() * np.array([0.08, 0.2, 0.4, 0.6, 0.8])
        for heights, shade in zip(density, CLASS_COLOURS, strict=True):
            ax.contour(AXIS, AXIS, heights, contours, colors=shade, linewidths=1.6)
        plot_boundary(task, ax).set_title(f"{name}: {shape}")
    return add_key(figure, panels)


# %%
show(
    plot_tasks(bayes_error),
    f"""Our version of the paper's Figure 1: the four reconstructed tasks at Bayes error
    {bayes_error:g}. Contours show each class's exact density, at the same heights for both. On the
    black line the classes are equally likely.""",
    save_as="01_tasks",
)

# %% [markdown]
# The black line is the **Bayes boundary**, where the best classifier changes its answer. It grows
# more involved in the order sd10, sd2, sd7, sd8. A straight line suits sd10, a parabola sd2, and
# neither suits sd7 or sd8. No boundary follows an axis, so a classifier needs both features.
#
# The paper says only that its boundaries range from simple curves to involved ones, and that sd8
# is more complex than sd7. We placed the clusters to fit that, before running any active learning.

# %% [markdown]
# ## The best possible classifier
#
# Since we know the recipe, Bayes' theorem gives the exact probability that a row is of class 1, the
# **posterior**:
#
# $$\eta(x) = P(y = 1 \mid x) = \frac{\sum_{k \text{ in class } 1} w_k \, p_k(x)}
# {\sum_k w_k \, p_k(x)},$$
#
# where $p_k$ is the density of cluster $k$.


# %%
def posterior(X, mixture):
    clusters = map(multivariate_normal, mixture.centres, mixture.covariances)
    densities = np.column_stack([cluster.pdf(X) for cluster in clusters])
    joint = mixture.weights * densities  # a row for each row of X, a column for each cluster
    return joint[:, mixture.classes == 1].sum(axis=1) / joint.sum(axis=1)


X, y = example.sample(n_check, seed)
assert np.allclose(posterior(X, mixture), example.posterior(X))

# %% [markdown]
# The **Bayes rule** predicts the likelier class. It is wrong with probability $\min(\eta, 1 -
# \eta)$, and the mean of that over all rows is the **Bayes error**. No classifier does better,
# however many labels it has.

# %%
mistakes = (posterior(X, mixture) > 0.5) != y
pd.Series({"asked for": bayes_error, "measured": mistakes.mean()}).to_frame("Bayes error").round(3)

# %% [markdown]
# ## Bayes error: how much the classes overlap
#
# In each of the four tasks, all clusters share one width. Widening them is the same as adding noise
# to $x$, which cannot help, so each Bayes error belongs to one width. `make_task` finds it by root
# finding on a numerical integral, and then scales both features to variance 1.


# %%
def plot_difficulties(bayes_errors, n=400, seed=0):
    """A sample of `n` rows and the Bayes boundary: a row a Bayes error, a column a task."""
    figure, panels = square_panels(len(bayes_errors), len(BOUNDARIES), inches=2.6)
    for error, row in zip(bayes_errors, panels, strict=True):
        for name, ax in zip(BOUNDARIES, row, strict=True):
            task = make_task(name, error)
            plot_rows(*task.sample(n, seed), ax, size=5)
            plot_boundary(task, ax).set_title(f"{name}, Bayes error {error:g}", fontsize=12)
    return add_key(figure, panels)


# %%
show(
    plot_difficulties(FACTORS["bayes_error"], n=400, seed=seed),
    """400 rows of each reconstructed task at each of the paper's three Bayes errors, with the
    exact Bayes boundary.""",
)

# %% [markdown]
# Down each column the boundary keeps its character while the evidence for it fades; only sd8's
# three curves move much. In the bottom row, cover the black lines and try to tell the tasks apart:
# a classifier with a few hundred labels has the same trouble.
#
# How much does the shape matter? Compare a straight boundary, fitted to plenty of rows by linear
# discriminant analysis, with the best one. The table is in [points](../docs/glossary.md#point),
# which are hundredths of accuracy.


# %%
def excess_error_of_a_line(name, error):
    task = alnb.make_task(name, error)
    X, y = task.sample(n_check, seed)
    line = LinearDiscriminantAnalysis().fit(X, y)
    return np.mean(line.predict(X) != y) - np.mean((task.posterior(X) > 0.5) != y)


errors = pd.Index(FACTORS["bayes_error"], name="Bayes error")
excess = pd.DataFrame({n: [excess_error_of_a_line(n, e) for e in errors] for n in BOUNDARIES})
excess = 100 * excess.set_index(errors)
excess.round(1).add(0).rename_axis(columns="points lost by a line")

# %% [markdown]
# On sd10 the line loses nothing. On the curved tasks it loses 20 points or more at a Bayes error of
# 0.1, and under 10 at 0.35. The paper calls such a gap the classifier's
# [mismatch](../docs/glossary.md#mismatch). It shrinks as noise grows, so mismatch and Bayes error
# are not independent factors.

# %% tags=["check"]
expect(not defaults or excess.sd10.abs().max() < 0.1)
expect(not defaults or excess.drop(columns="sd10").loc[0.1].min() > 20 > 2 * excess.loc[0.35].max())

# %% [markdown]
# These are fitted lines, not the best ones. On sd8 the two classes have nearly the same mean, so a
# linear classifier fitted to random rows does little better than guessing, though a better line
# exists. Keep that in mind when later notebooks find that chosen rows help it there.

# %% [markdown]
# ## Input type: how many different rows there are
#
# Real tables often hold grades and brackets, not measurements. A **discretised** task cuts each
# feature into equally likely levels and reports only the level. A **mixed** task does that to half
# of the features, and so to one of the two that matter. The posterior stays exact: a cluster's
# density is replaced by its probability of the level's bin.


# %%
def plot_input_types(name, bayes_error=0.2, levels=5, n=400, seed=0):
    """For each input type, the posterior above the same `n` rows as a classifier sees them."""
    shades = LinearSegmentedColormap.from_list("", [CLASS_COLOURS[0], "white", CLASS_COLOURS[1]])
    figure, panels = square_panels(2, len(FACTORS["input_type"]), inches=3.2)
    for input_type, (top, bottom) in zip(FACTORS["input_type"], panels.T, strict=True):
        task = make_task(name, bayes_error, input_type, levels=levels)
        posterior = task.posterior(plane(task)).reshape(len(AXIS), -1)
        top.imshow(posterior, shades, vmin=0, vmax=1, origin="lower", extent=(-REACH, REACH) * 2)
        plot_boundary(task, top)
        top.set_title(f"{input_type.capitalize()}\nleast error {task.effective_bayes_error:.3f}")
        plot_rows(*task.sample(n, seed), bottom, size=8)
    figure.colorbar(panels[0, 0].images[0], ax=panels[0], label="P(y = 1 | x)", shrink=0.9)
    return add_key(figure, panels)


# %%
show(
    plot_input_types(task, bayes_error, levels, n=400, seed=seed),
    f"""The reconstructed {task} at Bayes error {bayes_error:g}, with {levels} levels. Above:
    the exact posterior, over the features before discretising. Below: the same 400 rows as a
    classifier receives them. Where rows coincide, a mark's area counts them.""",
)

# %% [markdown]
# Below, the rows collapse onto five lines, and then onto a grid. Above, the boundary turns into a
# staircase, and a bin that straddles the true one mixes the classes. So the least possible error
# rises above the nominal Bayes error. We call it the **effective** Bayes error, and measure
# mismatch from it.

# %%
input_types = FACTORS["input_type"]
variants = {
    (name, kind): alnb.make_task(name, bayes_error, kind, levels=levels)
    for name in BOUNDARIES
    for kind in input_types
}
effective = pd.Series({key: t.effective_bayes_error for key, t in variants.items()}).unstack()
effective.loc[list(BOUNDARIES), list(input_types)].round(3)

# %% [markdown]
# With five levels, discretising costs the Bayes rule only one to three points. But look at what it
# does to the choice before an active learner. How many of 500 unlabelled rows differ?

# %%
cost = 100 * (effective["discretised"] - bayes_error)
pool, _ = alnb.make_task(task, bayes_error, "discretised", levels=levels).sample(500, seed)
distinct = len(np.unique(pool, axis=0))
distinct

# %% [markdown]
# Only 25, five levels times five, and no rule for choosing can tell equal rows apart. So
# discretising hides little about the class, and takes away most of the choice.

# %% tags=["check"]
expect(not defaults or (cost.between(1, 3).all() and distinct == 25))

# %% [markdown]
# In a running notebook, try other tasks and numbers of levels. With two levels, what is left of
# sd7's S?


# %% tags=["widget", "nbval-skip"]
@interact(
    name=list(BOUNDARIES),
    error=SelectionSlider(options=[0.02, 0.05, 0.1, 0.2, 0.35], value=0.2, continuous_update=False),
    levels=SelectionSlider(options=[2, 3, 5, 10, 20], value=5, continuous_update=False),
)
def explore(name, error, levels):
    show(plot_input_types(name, error, levels, seed=seed), f"{name} with {levels} levels.")


# %% [markdown]
# ## Dimension: how much there is to ignore
#
# In 10 dimensions, eight features of pure noise join the two that matter. The Bayes rule knows to
# ignore them, so the posterior of each row is just what it was.

# %%
wide = alnb.make_task(task, bayes_error, dimension=10)
X_wide, _ = wide.sample(n_check, seed)  # the same seed: the same rows, with eight more columns
assert np.array_equal(wide.posterior(X_wide), example.posterior(X))

# %% [markdown]
# A classifier does not know, and spends labels on finding out. Here is the error of five nearest
# neighbours, which weigh all features alike, as a mean over 20 random training sets.


# %%
def mean_error(task, n_labels, repeats=20):
    test = task.sample(1000, (seed, 1))
    training_sets = (task.sample(n_labels, (seed, 2, repeat)) for repeat in range(repeats))
    return np.mean([1 - KNeighborsClassifier().fit(*rows).score(*test) for rows in training_sets])


sizes = pd.Index([25, 100, 500], name="labelled rows")
learning = pd.DataFrame({t.dimension: [mean_error(t, n) for n in sizes] for t in (example, wide)})
learning = learning.set_index(sizes).rename_axis(columns="dimension")
learning.round(3)

# %% [markdown]
# The Bayes error is the same in both columns, yet 500 labels in ten dimensions are worth less than
# 25 in two. Whether well-chosen labels make up the difference is a question for the [full
# study](04_full_study.ipynb).

# %% tags=["check"]
expect(not defaults or learning.loc[500, 10] > learning.loc[25, 2])

# %% [markdown]
# ## Limits
#
# - These are not the paper's tasks, only tasks that fit its description. A result about "sd7"
#   here can differ from the paper's for that reason alone.
# - The paper does not say how it discretised, or how it changed the clusters to set the Bayes
#   error. Equally likely levels and one shared width are our readings.
# - The four tasks have two classes, equally common, and two features that matter. Rare classes,
#   where choosing labels may matter most, are outside this study.

# %% [markdown]
# ## Summary
#
# | Factor | Changes | Leaves alone |
# |---|---|---|
# | Task | The boundary's shape, and so which classifiers suit it | The Bayes error |
# | Bayes error | The overlap, and with it the cost of a wrong shape | The kind of boundary |
# | Input type | The variety of rows, and the least error | The rows' labels |
# | Dimension | How many labels a classifier needs | The posterior |
#
# Next, [one experiment](02_single_trajectory.ipynb) puts an active learner to work on such a task.

# %%
record(
    measured_bayes_error=mistakes.mean(),
    most_points_lost_by_discretising=cost.max(),
    distinct_rows=distinct,
    knn_error_2d=learning.loc[100, 2],
    knn_error_10d=learning.loc[100, 10],
)

# %% [markdown]
# ## Exercises
#
# **1.** Estimate the Bayes error from the features `X` alone, without the labels `y`. Is that more
# or less precise than counting the Bayes rule's mistakes?

# %% tags=["solution"]
eta = example.posterior(X)
risk = np.minimum(eta, 1 - eta)
estimates = pd.DataFrame({"from the posterior": risk, "by counting mistakes": mistakes})
estimates.agg(["mean", "sem"]).round(4)

# %% [markdown] tags=["solution"]
# The mean of $\min(\eta, 1 - \eta)$ is the more precise, because it averages out the luck of each
# label: its standard error (`sem`) is a third as large.

# %% [markdown]
# **2.** How many levels does each task need before discretising costs less than half a point of
# accuracy?


# %% tags=["solution"]
def levels_needed(name):
    tasks = (alnb.make_task(name, bayes_error, "discretised", levels=k) for k in range(2, 200))
    return next(t.levels for t in tasks if t.effective_bayes_error - bayes_error < 0.005)


pd.DataFrame({name: [levels_needed(name)] for name in BOUNDARIES}, index=["levels needed"])

# %% [markdown] tags=["solution"]
# The more involved boundaries need finer bins, though about a dozen levels are enough for all four.

# %% [markdown]
# **3.** An active learner looks for rows whose class is in doubt. At each Bayes error, what share
# of rows has a posterior between 0.3 and 0.7? What does that suggest about the value of choosing?

# %% tags=["solution"]
in_doubt = {}
for error in errors:
    noisy = alnb.make_task(task, error)
    in_doubt[error] = np.mean(abs(noisy.posterior(noisy.sample(n_check, seed)[0]) - 0.5) < 0.2)
pd.Series(in_doubt, name="share in doubt").rename_axis("Bayes error").to_frame().round(2)

# %% [markdown] tags=["solution"]
# The more rows are in doubt, the more often random selection finds one unaided, and the less there
# is to gain by looking. [Notebook 11](11_theory_meets_practice.ipynb) turns this into a formula.
