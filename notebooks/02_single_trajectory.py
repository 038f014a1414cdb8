# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 2. What happens in one experiment?
#
# We have a few labelled rows, a large [pool](../docs/glossary.md#pool) of unlabelled ones, and must
# pay for each new label. An active learner asks its current classifier which labels it would most
# like to see. Does that beat drawing rows out of a hat? We follow one experiment of the kind that
# Evans, Adams and Anagnostopoulos run in *When does Active Learning Work?* ("the paper").
#
# **Short answer.** The learner spends its labels along the boundary that it believes in. Its
# learning curve starts and ends exactly where the random ones do, so only the route can differ.
# And random runs can differ so much among themselves that one pair of curves proves nothing.
#
# *Running time: about 20 seconds. The text speaks of the default parameters.*

# %%
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from ipywidgets import IntSlider
from matplotlib.ticker import FixedLocator, ScalarFormatter
from scipy.special import entr
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

import alnb
from alnb.learning.experiment import make_dataset, run_cell
from alnb.notebook import check_parameters, expect, interact, record, show
from alnb.plots.study import (
    add_key,
    lines_over_boxes,
    plot_boundary,
    plot_rows,
    plot_scores,
    square_panels,
)
from alnb.plots.style import GREY, colour, label, use_style

use_style()

# %% tags=["parameters"]
task = "sd2"
input_type = "continuous"
dimension = 2
classifier = "qda"
n_initial = 10
bayes_error = 0.1
replicate = 1  # which data set; the default is picked, and others follow near the end
seed = 0  # for the small example

# %%
defaults = check_parameters()
# A cell is one setting of the study. The protocol holds what all share, such as the pool's size.
cell = alnb.Cell(task, input_type, dimension, classifier, n_initial, bayes_error, replicate)
protocol = alnb.Protocol()

# %% [markdown]
# ## Asking the most doubtful question
#
# A label that the classifier can already predict teaches it little. So **uncertainty sampling**
# buys the rows whose predicted class probabilities $p_c$ have the highest Shannon entropy,
#
# $$H = -\sum_c p_c \ln p_c .$$


# %%
def entropy(probabilities):
    return entr(probabilities).sum(axis=1)  # entr(p) is -p ln p, and 0 at p = 0


beliefs = pd.DataFrame([[0.5, 0.5], [0.7, 0.3], [0.99, 0.01]], columns=["P(y = 0)", "P(y = 1)"])
beliefs.assign(entropy=entropy(beliefs)).round(2)

# %% [markdown]
# With two classes, entropy is highest where the classifier's boundary runs. The whole method is
# then a short loop: fit, score, buy the most doubtful **batch**, and repeat. We simulate the
# labeller by hiding the labels of the pool until they are bought.


# %%
def label_by_entropy(model, X, y, X_test, y_test, n_initial, batch, steps):
    labelled = np.arange(len(y)) < n_initial
    scores = [model.fit(X[labelled], y[labelled]).score(X_test, y_test)]
    for _ in range(steps):
        pool = np.flatnonzero(~labelled)
        doubt = entropy(model.predict_proba(X[pool]))
        labelled[pool[np.argsort(-doubt)[:batch]]] = True
        scores.append(model.fit(X[labelled], y[labelled]).score(X_test, y_test))
    return np.array(scores)


# %% [markdown]
# The scores form a [learning curve](../docs/glossary.md#learning-curve). `alnb.learning_curve` is
# the same loop for any classifier and strategy, with care for ties and rare classes. Let us check
# that the two agree.
#
# Our rows come from `sd2`, one of [the paper's tasks](01_task_generation.ipynb): two classes in the
# plane, with one curve between them. Captions call it *reconstructed*, as the paper describes its
# tasks but does not publish them. The classifier is quadratic discriminant analysis (`qda`), which
# fits a Gaussian to each class, and so can draw such a curve. We start from 20 labels, and buy 30
# more in batches of five.

# %%
small_task = alnb.make_task("sd2", bayes_error=0.1)
rows = (*small_task.sample(300, seed), *small_task.sample(2000, seed + 1))
model = QuadraticDiscriminantAnalysis(reg_param=0.01)
by_hand = label_by_entropy(model, *rows, n_initial=20, batch=5, steps=6)
curve = alnb.learning_curve(*rows, range(20), model, "entropy", 5, 30, metric="accuracy")
assert np.allclose(by_hand, curve.scores)
pd.DataFrame([by_hand], ["accuracy"], pd.Index(curve.n_labels, name="labelled rows")).round(3)

# %% [markdown]
# ## The experiment
#
# A rising curve is no credit to the strategy: almost any new labels would raise it. The fair rival
# is [random selection](../docs/glossary.md#random-selection) with equally many labels. So an
# [experiment](../docs/glossary.md#experiment) makes several runs on the same rows, from the same
# start:
#
# - `entropy`, as above.
# - `qbc`, query by [committee](../docs/glossary.md#committee): it buys the rows on which five
#   different classifiers disagree most.
# - Ten `random` runs, to show how much luck alone can do.
# - A `placebo`: one more random run, which we judge as if it were a strategy.
#
# Each run labels a pool of 500 rows, five at a time, until it is empty. After every step it is
# scored on 2,000 test rows.

# %%
experiment = run_cell(cell, protocol)  # or alnb.run_experiment(task="sd2", ...)
n_labels, random_scores = experiment.n_labels, experiment.random_scores
picked = cell == alnb.Cell("sd2", "continuous", 2, "qda", 10, 0.1, 1)
setting = (
    f"{label(classifier)} on the reconstructed {task} ({input_type} input, {dimension} "
    f"dimensions, Bayes error {bayes_error:g}), from {n_initial} labels; "
    + ("one picked data set" if picked else f"data set {replicate}")
)

# %%
entropy_only = {"entropy": experiment.scores["entropy"]}
show(
    plot_scores(n_labels, entropy_only, random_scores),
    f"""Our version of the paper's Figure 2a. {setting}. At each step the box spans the middle half
    of the {len(random_scores)} random runs, and the whiskers all of them.""",
)

# %% [markdown]
# Notice three things. Nearly all the learning is done in the first fifth of the labels. The random
# runs differ most at the very start, by over 20 [points](../docs/glossary.md#point) of accuracy.
# And the boxes shrink to nothing at both ends: at first all runs hold the same starting rows, and
# at last they all hold every row. The dotted lines mark those two shared scores, $S_{initial}$ and
# $S_{all}$.

# %% tags=["check"]
first, fifth, last = random_scores.mean(axis=0)[[0, 20, -1]]
expect(not defaults or fifth - first > 0.95 * (last - first))
expect(not defaults or np.ptp(random_scores, axis=0)[1] > 0.2)

# %% [markdown]
# ## How much is there to win?
#
# The paper calls the relative gap between the first score and the last,
# $(S_{all} - S_{initial}) / S_{all}$, the **space for active learning**. Two more numbers say what
# no choice among these rows can mend. The **optimum error** is the classifier's error with plenty
# of random labels, and its [mismatch](../docs/glossary.md#mismatch) is how far that lies above the
# [Bayes error](../docs/glossary.md#bayes-error), the least that any classifier can have.

# %%
names = ["s_initial", "s_all", "space_for_al", "optimum_error", "mismatch"]
pd.DataFrame({"value": [getattr(experiment, name) for name in names]}, names).round(3)

# %% [markdown]
# Here there is much to learn, and almost no mismatch: `qda` suits this task. The paper calls
# $S_{all}$ a ceiling, but a curve can pass it. A classifier of the wrong shape may do better on a
# chosen few rows than on all of them (exercise 2).

# %% [markdown]
# ## Which rows get bought?
#
# Our task has two features that matter, so we can draw each run's purchases on a map.


# %%
def plot_picks(task, X, y, picks, spans):
    """The rows that each run bought, over the rest in grey: a row of panels for each span."""
    figure, panels = square_panels(len(spans), len(picks))
    for (start, stop), row in zip(spans, panels, strict=True):
        for (arm, order), ax in zip(picks.items(), row, strict=True):
            bought = order[start:stop]
            ax.scatter(X[:, 0], X[:, 1], s=7, color="0.82", linewidths=0)
            plot_rows(X[bought], y[bought], ax, size=16)
            plot_boundary(task, ax).set_title(f"{label(arm)}: labels {start + 1} to {stop}")
    return add_key(figure, panels)


# %%
truth = alnb.make_task(task, bayes_error, input_type, dimension)
data = make_dataset(cell, protocol)
picks = {arm: experiment.picks[arm] for arm in protocol.methods}
picks["random"] = experiment.random_picks[0]
show(
    plot_picks(truth, data.X_train, data.y_train, picks, [(0, 100), (400, 500)]),
    f"""The first and the last 100 rows that three runs bought, over the other training rows in
    grey. {setting}. The black line is the true boundary, which no run knows.""",
    save_as="02_queries",
)

# %% [markdown]
# Random selection follows the density throughout. Entropy buys along the boundary that its
# classifier believes in, which need not be the true one, and leaves the obvious rows for last
# (bottom left). The committee starts in clumps away from the boundary. Since we know each row's
# true chance of class 1, its *posterior*, we can measure how doubtful each run's purchases really
# were.

# %%
eta = truth.posterior(data.X_train)
risk = np.minimum(eta, 1 - eta)  # the chance that a row's label is the less likely one
early = {arm: risk[order[:100]].mean() for arm, order in picks.items()}
pd.Series(early).to_frame("chance of the less likely label, in the first 100").round(2)

# %% [markdown]
# So `entropy` does start near the true boundary. That is also its catch: the rows that say most
# about where the boundary lies are those whose labels are most like coin tosses.
#
# The committee starts on rows that are easier than random ones. Disagreement is not the same as
# doubt: it is greatest where one member is sure and another is sure of the opposite, and that can
# be far from the boundary.

# %% tags=["check"]
expect(not defaults or early["entropy"] > 1.5 * early["random"] > 2 * early["qbc"])
expect(not defaults or risk[picks["entropy"][-100:]].mean() < early["random"] / 2)

# %% [markdown]
# In a running notebook, move the slider to watch the labelled set grow.


# %% tags=["widget", "nbval-skip"]
@interact(bought=IntSlider(50, min=5, max=protocol.pool_size, step=5, continuous_update=False))
def watch(bought):
    figure = plot_picks(truth, data.X_train, data.y_train, picks, [(0, bought)])
    show(figure, f"The first {bought} rows bought. {setting}.")


# %% [markdown]
# ## Who is ahead?
#
# Subtracting the random runs' mean gives each run's **lead**, in percentage points of accuracy.


# %%
def plot_leads(n_labels, scores, random_scores):
    """Each curve's lead over the random runs' mean, within the range of those runs."""
    ax = plt.subplots(figsize=(9, 4.4))[1]
    mean = random_scores.mean(axis=0)
    spread = 100 * (random_scores - mean)
    name = f"random ({len(spread)} runs, range)"
    ax.fill_between(n_labels, spread.min(axis=0), spread.max(axis=0), color="0.85", label=name)
    ax.axhline(0, color=GREY, linewidth=1)
    for method, curve in scores.items():
        ax.plot(n_labels, 100 * (curve - mean), color=colour(method), label=label(method))
    ax.set(xlabel="Labelled rows", ylabel="Lead over random (points)")
    ax.legend(loc="best")
    return ax


# %%
show(
    plot_leads(n_labels, experiment.scores, random_scores),
    f"""Each run's lead over the mean of the random runs. {setting}. The grey band is the range of
    those {len(random_scores)} runs.""",
)

# %% [markdown]
# After the wild first steps, `entropy` and the placebo run together, along the top of the grey
# band. The committee sinks below it, and recovers only at about 300 labels. The table sums up each
# line.

# %%
leads = {arm: 100 * (s - random_scores.mean(axis=0)) for arm, s in experiment.scores.items()}
pd.DataFrame(leads).agg(["mean", "min", "max"]).T.round(1)

# %% [markdown]
# The mean of a lead is called the [gain](../docs/glossary.md#gain). Here `entropy` gains 0.8
# points, and the committee loses. But look at the [placebo](../docs/glossary.md#placebo). It has no
# skill at all, yet it gains 0.6, and at times leads by over two points. A study with one run of
# each kind could report that as a finding.

# %% tags=["check"]
expect(not defaults or [leads[run].mean().round(1) for run in ("entropy", "placebo")] == [0.8, 0.6])
expect(not defaults or (leads["qbc"].mean() < 0 and leads["placebo"].max() > 2))

# %% [markdown]
# ## Who is improving faster?
#
# A lead, once won, lingers for many steps. To see *when* it is won, the paper looks at the **score
# differences** $\delta S_i = S_i - S_{i-1}$, where $S_i$ is the accuracy after step $i$: what each
# batch added.


# %%
def plot_differences(n_labels, scores, random_scores):
    """The change in accuracy at each step, over the random runs' (the paper's Figure 2b)."""
    changes = {method: 100 * np.diff(curve) for method, curve in scores.items()}
    random_changes = 100 * np.diff(random_scores)
    _, ax = plt.subplots(figsize=(9, 4.4))
    lines_over_boxes(n_labels[1:], changes, random_changes, ax, width=1.3)
    ax.set_yscale("symlog", linthresh=1)  # the first steps dwarf the rest
    ax.yaxis.set_major_locator(FixedLocator([-30, -10, -3, -1, 0, 1, 3, 10, 30]))
    ax.yaxis.set_major_formatter(ScalarFormatter())
    ax.set_yticks([], minor=True)
    ax.set_ylabel("Change in accuracy (points)")
    return ax


# %%
show(
    plot_differences(n_labels, entropy_only, random_scores),
    f"""Our version of the paper's Figure 2b: the change in accuracy at each step. {setting}. Boxes
    and whiskers show the {len(random_scores)} random runs, as before. The vertical scale is linear
    within one point of zero, and logarithmic beyond.""",
)

# %% [markdown]
# The first few batches move the accuracy by several points, and the later ones by a fraction of
# one. More labels do not always help: as many of entropy's batches lowered the test accuracy as
# raised it.

# %% tags=["check"]
changes = 100 * np.diff(entropy_only["entropy"])
expect(not defaults or abs(changes[:5]).mean() > 3 > 6 * abs(changes[5:]).mean())
expect(not defaults or np.sign(changes.round(9)).sum() == 0)

# %% [markdown]
# ## Was that typical?
#
# The default data set is picked, because it is easy to read. Here are the first six data sets, or
# *replicates*, of the same setting, taken as they come; ours is number 1. The table gives each
# run's gain in points.


# %%
def mean_leads(cell):
    run = run_cell(cell, quick)
    return {arm: 100 * (s - run.random_scores).mean() for arm, s in run.scores.items()}


quick = alnb.Protocol(methods=("entropy",), optimum_sets=0)  # skips qbc and the optimum error
others = pd.DataFrame([mean_leads(replace(cell, replicate=r)) for r in range(6)])
others.rename_axis("replicate").T.round(1).add(0)

# %% [markdown]
# `entropy` is usually ahead, but not always, and the placebo's luck is of much the same size. To
# tell skill from luck we need a test, and then many experiments.

# %% tags=["check"]
expect(not defaults or 3 < (others.entropy > 0).sum() < 6)
expect(not defaults or others.placebo.abs().max() > others.entropy.mean())

# %% [markdown]
# ## Limits
#
# - This is one of the many settings in the [full study](04_full_study.ipynb). Change the
#   parameters and the picture changes.
# - The paper gives 100 steps, but not the sizes of the pool or test set or the number of random
#   runs. Those are our readings, and settings of `alnb.Protocol`.
# - Emptying the pool is a device for measuring. In practice you would stop early, and have no large
#   test set to tell you how you were doing.

# %% [markdown]
# ## Summary
#
# - Active learning is a loop: fit, rank the pool, buy a batch.
# - Its rival is random selection with the same number of labels, run many times.
# - All runs share their first and last scores. Choosing labels changes the route between them.
# - Luck alone can give long, convincing leads. [Notebook 3](03_assessment_methodology.ipynb) builds
#   the paper's way of allowing for that.

# %%
record(
    s_initial=experiment.s_initial,
    s_all=experiment.s_all,
    space_for_al=experiment.space_for_al,
    mismatch=experiment.mismatch,
    **{f"{arm}_lead_points": lead.mean() for arm, lead in leads.items()},
)

# %% [markdown]
# ## Exercises
#
# **1.** A strategy is a function from a `Pool` to the rows to buy. Write one that buys the rows
# that the classifier is *surest* of, and race it against entropy in the small example.


# %% tags=["solution"]
def surest(pool):
    return pool.top(-entropy(pool.probabilities()))


race = {"entropy": "entropy", "surest": surest}
finals = {
    name: alnb.learning_curve(*rows, range(20), model, strategy, 5, 100, metric="accuracy").scores
    for name, strategy in race.items()
}
pd.DataFrame(finals).iloc[[0, -1]].set_axis(["at the start", "after 100 labels"]).round(3)

# %% [markdown] tags=["solution"]
# `surest` ends near a coin's 0.5, far below where it began. Every label that it bought was genuine,
# so a badly chosen sample can be worse than none.

# %% [markdown]
# **2.** Run `qda` on sd7, whose S-curve it cannot draw. Does any run rise above $S_{all}$?

# %% tags=["solution"]
misfit = alnb.run_experiment("sd7", classifier="qda", n_initial=10, bayes_error=0.1, protocol=quick)
show(
    plot_scores(misfit.n_labels, {"entropy": misfit.scores["entropy"]}, misfit.random_scores),
    f"""qda on the reconstructed sd7 at Bayes error 0.1, a picked case of mismatch, with boxplots
    of 10 random runs. entropy peaks at {misfit.scores["entropy"].max():.3f}, and the full pool
    gives {misfit.s_all:.3f}.""",
)

# %% [markdown] tags=["solution"]
# Yes: `entropy` stays well above it for most of the run. `qda` fits each class's mean and spread,
# not the boundary. If the model is wrong, a biased sample can put its boundary in a better place
# than a fair one does. The remaining rows then undo the gain.

# %% [markdown]
# **3.** With discretised input many rows are equal. What share of entropy's picks does a random
# tie-break decide, for each input type?

# %% tags=["solution"]
kinds = ["continuous", "mixed", "discretised"]
ties = [run_cell(replace(cell, input_type=kind), quick).tie_share["entropy"] for kind in kinds]
pd.DataFrame([ties], ["share decided by a tie"], kinds).round(2)

# %% [markdown] tags=["solution"]
# One continuous feature is enough to tell all rows apart. With none, most picks are made by lot
# among rows of equal entropy.
