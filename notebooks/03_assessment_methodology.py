# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 3. How does a noisy curve become one number?
#
# An [experiment](02_single_trajectory.ipynb) gives the [learning
# curve](../docs/glossary.md#learning-curve) of one method of choosing labels, and ten curves of
# [random selection](../docs/glossary.md#random-selection). To compare a thousand experiments, each
# must be reduced to a number that says whether the method won. This notebook builds that number
# step by step, as Evans, Adams and Anagnostopoulos do in section 3.1 of *When does Active Learning
# Work?*
#
# **Short answer.** Scores carry old luck forward, so the paper compares their *changes*. It counts
# how often the method improves more than a random run, smooths those counts over the steps, and
# reports how long the smooth curve stays credibly above one half: the **zone**. The zone asks
# where a method improves faster. Whether it is *ahead* is another question, which the area under
# the curve answers, and the two answers can differ.
#
# *Running time: about 20 seconds. The text speaks of the default parameters.*

# %%
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from ipywidgets import FloatSlider
from matplotlib.ticker import MaxNLocator
from scipy import stats
from scipy.special import ndtri

import alnb
from alnb.assessment.acf import autocorrelation
from alnb.assessment.area import area_gain, area_under_curve
from alnb.assessment.summary import assess
from alnb.checks import whole_number
from alnb.learning.experiment import run_cell
from alnb.notebook import check_parameters, expect, interact, record, show
from alnb.plots.study import plot_scores, plot_zone
from alnb.plots.style import GREY, INK, colour, label, use_style

use_style()

# %% tags=["parameters"]
task = "sd2"
input_type = "continuous"
dimension = 10
classifier = "qda"
n_initial = 10
bayes_error = 0.1
replicate = 3  # the default is picked: it is the first of this setting that has a zone
method = "entropy"
repeats = 10  # unpicked data sets, to set beside it

# %%
defaults = check_parameters()
whole_number("repeats", repeats, least=2)
cell = alnb.Cell(task, input_type, dimension, classifier, n_initial, bayes_error, replicate)
protocol = alnb.Protocol(methods=(method,), optimum_sets=0)
experiment = run_cell(cell, protocol)
scores, random_scores = experiment.scores[method], experiment.random_scores
unpicked = [run_cell(replace(cell, replicate=r), protocol) for r in range(repeats)]

# %% [markdown]
# ## The curve to be judged
#
# The default experiment is picked: the paper's method finds something in it, so that every stage
# has something to show. The first ten data sets of its setting, taken as they come, are our
# *unpicked* ones; the default is number 3 among them. The method is
# [entropy](../docs/glossary.md#entropy), the classifier quadratic discriminant analysis (`qda`),
# and the [task](../docs/glossary.md#task) `sd2`, with eight features of pure noise added. Each
# *step* buys five labels, and $S_i$ is the test accuracy after step $i$. All runs go from the same
# $S_{initial}$ to the same $S_{all}$, the score with every row labelled.

# %%
picked = (cell, method) == (alnb.Cell("sd2", "continuous", 10, "qda", 10, 0.1, 3), "entropy")
setting = (
    f"{label(classifier)} on the reconstructed {task} ({input_type} input, {dimension} "
    f"dimensions, Bayes error {bayes_error:g}), from {n_initial} labels; "
    + ("one picked data set" if picked else f"data set {replicate}")
)
show(
    plot_scores(experiment.n_labels, {method: scores}, random_scores),
    f"{setting}. Boxes span the middle half of {len(random_scores)} random runs, whiskers all.",
)

# %% [markdown]
# `entropy` starts badly, passes the random runs at about 90 labels, and stays ahead. Did it win?
# The obvious thing to do is to count the steps at which the line lies above the random runs'
# median, and ask whether a fair coin could do as well. That is a sign test.


# %%
def sign_test(series, random_series):
    lead = series - np.median(random_series, axis=0)
    wins, losses = np.sum(lead > 1e-10), np.sum(lead < -1e-10)
    return stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1.0


# %% [markdown]
# Before trusting a test, try it where there is nothing to find. In the unpicked experiments, each
# random run can play the method against the others of its experiment. A sound test at the 5% level
# should cry wolf about one time in twenty.


# %%
def false_alarms(test):
    groups = [np.vstack([run.random_scores, run.scores["placebo"]]) for run in unpicked]
    trials = [(runs[j], np.delete(runs, j, axis=0)) for runs in groups for j in range(len(runs))]
    return np.array([test(one, rest) < 0.05 for one, rest in trials])


alarms = false_alarms(sign_test)
alarms.mean().round(2).item()

# %% [markdown]
# The sign test finds a "significant" difference for two random runs in three. Something is badly
# wrong with it.

# %% tags=["check"]
expect(not defaults or 0.6 < alarms.mean() < 0.72)

# %% [markdown]
# ## Scores remember; differences mostly do not
#
# The sign test treated 100 steps as 100 independent observations. But neighbouring steps share all
# but one batch of their training rows, so a run that is lucky now is still lucky ten steps later.
# The **autocorrelation function** (ACF) measures this: the correlation of a series with itself some
# steps later. The paper's remedy is to use the score differences $\delta S_i = S_i - S_{i-1}$.


# %%
def white_noise_bound(points):
    """The size that an autocorrelation of independent values stays below, 95% of the time."""
    return ndtri(0.975) / np.sqrt(points)


def plot_acf(series, random_series, method, ax, lags=20):
    """The autocorrelations of a series of shape (points,), and of the random runs' (runs, points).

    The dashed lines hold 95% of the autocorrelations of independent values.
    """
    lag, shade = np.arange(1, lags + 1), colour(method)
    random = np.array([autocorrelation(run, lags)[1:] for run in random_series])
    ax.fill_between(lag, random.min(0), random.max(0), color="0.85", label="random (range)")
    values = autocorrelation(series, lags)[1:]
    ax.vlines(lag, 0, values, color=shade)
    ax.plot(lag, values, "o", color=shade, markersize=5, label=label(method))
    ax.axhline(0, color=GREY, linewidth=1)
    for side in (-1, 1):
        ax.axhline(side * white_noise_bound(len(series)), color=INK, linestyle="--", linewidth=1)
    ax.set(xlabel="Lag (steps)", ylabel="Autocorrelation", ylim=(-0.75, 1))
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.legend(loc="lower right")
    return ax


# %%
differences, random_differences = np.diff(scores), np.diff(random_scores)
figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), sharey=True)
plot_acf(scores, random_scores, method, ax=left).set_title("Scores $S_i$")
plot_acf(differences, random_differences, method, ax=right).set_title(r"Differences $\delta S_i$")
right.label_outer()
show(
    figure,
    f"""The ACF of the scores and of their differences. {setting}. Grey is the range of the
    {len(random_scores)} random runs. Independent values stay between the dashed lines 95% of the
    time.""",
)

# %% [markdown]
# A score is nearly the same as the one before, and still correlates at about 0.4 with the one ten
# steps earlier. The differences correlate far less, and mostly stay between the dashed lines. Is
# that so beyond this picked experiment? Here is the autocorrelation at a lag of one step, over all
# the unpicked random runs.

# %%
runs = np.vstack([run.random_scores for run in unpicked])
lag_one = pd.DataFrame([[autocorrelation(x, 1)[1] for x in (run, np.diff(run))] for run in runs])
lag_one.columns = ["scores", "differences"]
beyond = (lag_one.abs() > white_noise_bound(len(differences))).mean()
pd.DataFrame({"median": lag_one.median(), "share beyond the dashed lines": beyond}).round(2)

# %% [markdown]
# So differencing removes most of the memory, as the paper says, though not all: independence would
# put only 5% beyond the dashed lines.

# %% tags=["check"]
expect(not defaults or abs(lag_one.differences.median()) < lag_one.scores.median() / 2)
expect(not defaults or beyond.differences > 0.1)

# %% [markdown]
# Two things can leave some behind. A steep start makes neighbouring differences alike, and a lucky
# step tends to be taken back at the next (exercise 1), which makes them opposite. The dashed lines
# also assume that all steps vary equally, so they are too strict where the first few vary most.

# %% [markdown]
# ## What the area leaves out
#
# The usual one-number summary is the **area under the learning curve** (AUA). Divided by the number
# of labels bought, it is the mean score. The paper objects that it cannot say *when* a method did
# well. Consider two made-up methods. One gains on random selection for ten steps and is ordinary
# ever after. The other gains a little at every step. Leads are in *points*, hundredths of accuracy,
# and we stop before the pool runs out.


# %%
def plot_made_up_leads(leads):
    """Up to two named leads in accuracy, of shape (steps + 1,), beside their differences."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8))
    for (name, lead), line in zip(leads.items(), ("-", "--"), strict=False):
        mean = 100 * area_under_curve(lead)
        left.plot(100 * lead, line, color=INK, label=f"{name}: mean lead {mean:.2f}")
        changes = 100 * np.diff(lead)
        right.stairs(changes, baseline=None, color=INK, linestyle=line, linewidth=2)
    for ax, what in ((left, "Lead"), (right, "Change in lead")):
        ax.axhline(0, color=GREY, linewidth=1, zorder=0)
        ax.set(xlabel="Step $i$", ylabel=f"{what} (points)")
    left.legend(loc="best")
    return figure


# %%
steps = np.arange(len(scores))
head_start = 0.03 * np.minimum(steps / 10, 1)
steady = steps * np.trapezoid(head_start) / np.trapezoid(steps)  # scaled to the same area
show(
    plot_made_up_leads({"Head start": head_start, "Steady": steady}),
    """Two made-up leads over random selection (the grey line at zero), without noise. Left: the
    lead, whose mean is the gain in AUA. Right: its change at each step.""",
)

# %% [markdown]
# The two areas are equal. The head start is paid again at every later step, although the method
# did nothing special after the tenth. The differences, on the right, tell the two apart at once.
#
# Whether that is a flaw depends on your question. To learn *where a strategy chooses better*, it
# is. If you will stop at some budget and use the classifier, an old lead is as good as a new one.

# %% [markdown]
# ## Wins, ties and losses
#
# At each step, the paper compares the method's difference with each random run's, by
#
# $$f(x, y) = \begin{cases} 1 & x > y \\ 0.5 & x = y \\ 0 & x < y \end{cases}
# \qquad\text{and averages:}\qquad
# A_i = \frac{1}{R} \sum_{j=1}^{R} f\left(\delta S_i, \delta S_i^{(j)}\right).$$
#
# Here $\delta S_i^{(j)}$ is the difference of random run $j$. So the **comparison value** $A_i$ is
# the share of the $R$ random runs that the method out-improved at step $i$. For a method with no
# skill, its expected value is 0.5.


# %%
def f(x, y):
    return (x > y) + 0.5 * (x == y)


def correct(accuracy):
    return np.rint(accuracy * protocol.test_size)  # the count of test rows that were right


A = f(np.diff(correct(scores)), np.diff(correct(random_scores))).mean(axis=0)
assert np.array_equal(A, alnb.comparison_values(scores, random_scores))

# %% [markdown]
# Why go back to counts? Because ties are common, and floating point loses them: to a computer,
# `0.8015 - 0.8010` and `0.7505 - 0.7500` differ, though each is one test row in 2,000. Below,
# comparing accuracies would lose a third of the ties.

# %%
ties = np.sum(f(np.diff(correct(scores)), np.diff(correct(random_scores))) == 0.5)
found_directly = np.sum(differences == random_differences)
pd.Series({"by counts": ties, "by accuracies": found_directly}).to_frame("ties")

# %% [markdown]
# ## From comparison values to a zone
#
# Single values of $A_i$ are mostly noise, so the paper fits a smooth curve to them. It uses a
# generalised additive model (GAM). Think of a logistic regression on the step $i$ whose straight
# line may bend:
#
# $$\operatorname{logit} E[A_i] = g(i), \qquad
# \operatorname{Var}[A_i] = \phi \, E[A_i] \, (1 - E[A_i]),$$
#
# The curve $g$ is a spline, and a quick form of cross-validation (the *generalised* one) chooses
# how much it bends. The *dispersion* $\phi$ says how widely the $A_i$ scatter about it, and is
# estimated from the residuals. The **zone** is the opening stretch over which the lower edge of the
# curve's 80% confidence band stays above 0.5.

# %%
zone = alnb.performance_zone(A)
assert zone.length == np.cumprod(zone.lower > 0.5).sum()
show(
    plot_zone(A, zone, method),
    f"""Our version of the paper's Figure 3. {setting}. Each dot compares one step with
    {len(random_scores)} random runs. The band is the GAM's pointwise 80% interval.""",
    save_as="03_zone",
)

# %% [markdown]
# The [zone](../docs/glossary.md#zone) lasts 26 of the 100 steps, and that is the experiment's
# result. The smooth curve came out as a straight line: the dots are too noisy to show more.
#
# Now look back at the first figure, where step 26 is at 140 labelled rows. For about half of the
# zone's steps, the method's accuracy is *below* the random runs' mean. Catching up counts as
# improving faster.

# %% tags=["check"]
behind = (scores < random_scores.mean(axis=0) - 1e-10)[1 : zone.length + 1]
expect(not defaults or (zone.length == 26 and zone.edf < 2.1 and 0.4 < behind.mean() < 0.6))

# %% [markdown]
# The zone must begin at the first step. If the band's edge is below 0.5 there, the length is zero
# whatever comes later. In a running notebook, see how the zone depends on the band's level.


# %% tags=["widget", "nbval-skip"]
@interact(level=FloatSlider(0.8, min=0.5, max=0.99, step=0.01, continuous_update=False))
def widen(level):
    show(plot_zone(A, alnb.performance_zone(A, level), method), f"{setting}. A {level:.0%} band.")


# %% [markdown]
# ## Every gain is paid back
#
# All runs share their first and last scores, so each run's differences add up to the same total.

# %%
assert np.allclose(differences.sum(), random_differences.sum(axis=1))

# %% [markdown]
# A method that improves faster early *must* improve more slowly later, while random selection
# catches up. A curve that ends below 0.5 is therefore no mark against it. Nor does $f$ weigh a
# win: gaining five points in one step counts as much as gaining one test row.
#
# So we keep a second number beside the zone. The **gain** is the method's AUA minus the random
# runs' mean AUA. Autocorrelation does not harm it, provided that whole runs, not steps, are the
# observations. That gives the **area test**. With $s$ the standard deviation of the $R$ random
# areas,
#
# $$t = \frac{\text{gain}}{s \sqrt{1 + 1/R}}$$
#
# has about a $t$ distribution on $R - 1$ degrees of freedom if the method is just one more random
# run. Under the root, the 1 is for that run's own luck, and the $1/R$ for the luck of the mean.


# %%
def area_test(scores, random_scores):
    areas, R = np.trapezoid(random_scores), len(random_scores)
    t = (np.trapezoid(scores) - areas.mean()) / (areas.std(ddof=1) * np.sqrt(1 + 1 / R))
    return 2 * stats.t.sf(abs(t), R - 1)


area = area_gain(scores, random_scores)
assert np.isclose(area_test(scores, random_scores), area.p_value)
tested = {"gain (points)": 100 * area.gain, "p": area.p_value}
pd.DataFrame([tested | {"false alarms": false_alarms(area_test).mean()}], [method]).round(2)

# %% [markdown]
# This test cries wolf about one time in twenty, as it should. And it is not convinced by the
# experiment in which the paper's test found a zone.

# %% tags=["check"]
expect(not defaults or (0.02 < false_alarms(area_test).mean() < 0.08 and area.p_value > 0.05))

# %% [markdown]
# ## The unpicked experiments
#
# Here are the zone, the gain and the area test's p-value for the ten unpicked data sets, or
# *replicates*, and for their [placebos](../docs/glossary.md#placebo): random runs that are judged
# as if they were a method.


# %%
def results(arm):
    rows = [assess(run.n_labels, run.scores[arm], run.random_scores) for run in unpicked]
    table = pd.DataFrame(rows)[["zone", "gain", "p_value"]].rename_axis("replicate")
    return table.assign(gain=100 * table.gain)


table = pd.concat({arm: results(arm) for arm in (method, "placebo")}, axis=1)
found, dummy = table[method], table["placebo"]
table.round(2).rename(columns={"gain": "gain (points)"})

# %% [markdown]
# `entropy` has a zone in one experiment of the ten, yet its gain is positive in nine, and the area
# test finds several of those. So "no zone" does not mean "no gain". [Notebook
# 10](10_power_and_placebo.ipynb) measures how often each test misses one. In the ten placebos,
# neither test finds anything.

# %% tags=["check"]
expect(not defaults or (sum(found.zone > 0), sum(found.gain > 0)) == (1, 9))
expect(not defaults or sum((found.zone == 0) & (found.p_value < 0.05)) >= 3)

# %% [markdown]
# ## Limits
#
# - The paper fits its GAM with mgcv, a package for R. Ours uses Python's pygam, with another spline
#   basis; the project's tests compare its zones with mgcv's.
# - The paper does not say whether its 80% band is one-sided. We read it as two-sided.
# - The band treats the $A_i$ as independent and holds only point by point, so 80% is not the
#   zone's error rate. That has to be measured, on placebos.
# - The zone cannot report harm: a method far worse than random scores 0, like one that ties.
# - The false-alarm rates above come from runs that share a few data sets, so they are rough.

# %% [markdown]
# ## Summary
#
# | | Zone (the paper's) | Gain in AUA |
# |---|---|---|
# | Asks | Does it improve faster, from the start, and for how long? | Is it ahead, on average? |
# | Compares | Score differences, by sign | Scores, by size |
# | Copes with autocorrelation by | Differencing | Treating a whole run as one observation |
# | Blind to | Size, late gains and harm | Timing |
#
# The [full study](04_full_study.ipynb) computes both for every experiment.

# %%
record(
    zone=zone.length,
    gain_points=100 * area.gain,
    p_value=area.p_value,
    sign_test_false_alarms=alarms.mean(),
    unpicked_with_a_zone=sum(found.zone > 0),
    unpicked_gain_points=found.gain.mean(),
    placebo_gain_points=dummy.gain.mean(),
)

# %% [markdown]
# ## Exercises
#
# **1.** Suppose that a curve has levelled off, and its scores are a constant plus independent
# noise. What is the lag-1 autocorrelation of their differences? Derive it, then simulate it.

# %% tags=["solution"]
flat = 0.8 + np.random.default_rng(replicate).normal(scale=0.01, size=100_000)
autocorrelation(np.diff(flat), 1)[1].round(2).item()

# %% [markdown] tags=["solution"]
# Neighbouring differences share one noise term, with opposite signs. Their covariance is
# $-\sigma^2$ and each has variance $2\sigma^2$, so the answer is $-1/2$.

# %% [markdown]
# **2.** Does the sign test behave once it is given differences in place of scores?

# %% tags=["solution"]
false_alarms(lambda one, rest: sign_test(np.diff(one), np.diff(rest))).mean().round(2).item()

# %% [markdown] tags=["solution"]
# If anything it is now too timid. The shared ends pull every run's wins and losses towards a
# balance, so over many runs expect less than 5%.

# %% [markdown]
# **3.** Invent a perfect method, which reaches $S_{all}$ with its first batch and stays there.
# What are its gain and its zone?

# %% tags=["solution"]
perfect = np.r_[experiment.s_initial, np.full(len(A), experiment.s_all)]
verdict = assess(experiment.n_labels, perfect, random_scores)
pd.DataFrame(
    [{"gain (points)": 100 * verdict["gain"], "zone": verdict["zone"]}], ["perfect"]
).round(1)

# %% [markdown] tags=["solution"]
# It has a large gain and no zone. After its first step it has nothing left to learn, and loses to
# every random run that is still improving.

# %% tags=["solution", "check"]
expect(not defaults or (verdict["gain"] > 0.04 and verdict["zone"] == 0))
