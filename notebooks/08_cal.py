# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 8. How few labels are enough when none is wrong?
#
# A passive learner needs about $1/\varepsilon$ labels to reach an error of $\varepsilon$: ten times
# the labels for each further digit. What if we refuse to buy any label that we could have deduced?
#
# **Short answer.** Then each further digit costs only a fixed number of labels. The algorithm is
# CAL, after Cohn, Atlas and Ladner (1994), and its price per digit is set by the
# [disagreement coefficient](07_disagreement_coefficient.ipynb) $\Theta$. It still needs about
# $1/\varepsilon$ *unlabelled* points, and a single wrong label can ruin it.
#
# As before, *the notes* are the lecture notes that we follow and correct.
#
# *Running time: about 20 seconds. The text speaks of the default parameters.*

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

from alnb import theory
from alnb.notebook import check_parameters, expect, record, say, show
from alnb.plots import parts
from alnb.plots import theory as plots
from alnb.plots.parts import plain
from alnb.plots.style import BLUE, GREEN, GREY, INK, VERMILION, use_style

use_style()

# %% tags=["parameters"]
seed = 0
threshold = 0.3  # the target among thresholds
interval = [0.4, 0.6]  # the target among intervals
epsilon = 1e-6  # the error to reach
delta = 0.05  # the accepted risk
repeats = 200  # runs for a failure rate; the curves use a fifth as many

# %%
defaults = check_parameters()
rng = np.random.default_rng(seed)
thresholds, intervals, plane = theory.Thresholds(), theory.Intervals(), theory.Separators(2)
threshold, interval = thresholds.check(threshold), intervals.check(interval)
few = max(repeats // 5, 2)

# %% [markdown]
# ## The algorithm
#
# Assume that the problem is *realisable*: the target $h^*$ is in the class $C$, and every label is
# $h^*(x)$. The *version space* $V$ is the set of hypotheses that agree with all the labels so far.
# It always contains $h^*$. So where its members are unanimous we already know the label, and only
# the region of disagreement $\mathrm{DIS}(V)$, of probability $\Delta(V)$, is worth paying for.

# %% [markdown]
# ### CAL
#
# **Algorithm 1.** Given $k$ and $\varepsilon$, start with $V = C$. While
# $\Delta(V) > \varepsilon$, play a *round*:
#
# 1. Draw points until $k$ of them lie in $\mathrm{DIS}(V)$. This takes no labels.
# 2. Buy those $k$ labels.
# 3. Remove from $V$ every hypothesis that gets one of them wrong.
#
# Then return any member of $V$.


# %%
def cal(V, oracle, k, epsilon, rng):
    while V.mass > epsilon:
        X = V.sample(k, rng)
        V = V.restrict(X, oracle.label(X))
    return V.pick()


# %% [markdown]
# ### A first run
#
# CAL's loop knows nothing about thresholds, and nothing about the target. It meets the class only
# through the version space, and the target only through an *oracle* that counts the labels it hands
# out. `theory.cal` is the same loop with bookkeeping: from the same seed it finds the same answer.

# %%
run = theory.cal(thresholds, threshold, epsilon, delta, seed)
source = np.random.default_rng(seed)
oracle = theory.Oracle(thresholds, threshold, seed=source)
answer = cal(thresholds.version_space(), oracle, run.k, epsilon, source)
assert (answer, oracle.n_labels) == (run.hypothesis, run.n_labels)
say(f"""With k = {run.k}, CAL finds the threshold {threshold:g} to within {plain(run.excess_error)}.
    It stops after round {len(run.rounds)}, having bought **{run.n_labels} labels**.""")

# %% [markdown]
# ### Inside one round

# %%
most_even = 1 + np.argmax([step.y.std() for step in run.history])
show(
    plots.plot_cal_round(run, most_even),
    f"""A round on thresholds, picked for the most even mix of labels. Left: the region of
    disagreement, magnified; the {run.k} labels bought in it; and what is left of it. Right: Δ after
    every round.""",
    save_as="08_cal_round",
)

# %% [markdown]
# Of all the labels in the round, only the innermost 0 and the innermost 1 matter in the end. And
# once magnified, every round looks alike: the problem has shrunk but is otherwise the same. That is
# why $\Delta$ falls at a steady pace on the logarithmic axis.

# %% [markdown]
# Step through the rounds: the scale on the left shrinks, and the task stays the same.

# %% tags=["widget", "nbval-skip"]
plots.cal_stepper(run)

# %% [markdown]
# ## The same loop for other classes
#
# Each class keeps its true version space, with no grid of hypotheses.
#
# | Class | $V$ | $\mathrm{DIS}(V)$ |
# |---|---|---|
# | Thresholds | a gap | the same gap |
# | Intervals | a range for each end, once a 1 is known | two gaps; before that, everything |
# | Separators in the plane | an arc of normals | two opposite wedges |
# | Separators in $d$ dimensions | a cone of normals | the $x$ whose sign the cone leaves open |
# | A finite class | some rows of the matrix | the columns in which they differ |

# %% [markdown]
# ### Intervals

# %%
interval_run = theory.cal(intervals, interval, min(epsilon, 1e-6), delta, seed, k=20)
gaps = [np.diff(step.before.region).ravel() for step in interval_run.history]
lopsided = np.argmax([np.ptp(widths) / widths.sum() for widths in gaps])
show(
    plots.plot_cal_round(interval_run, 1 + lopsided),
    f"""The interval {list(interval)} with k = 20, in the round picked for its most unequal gaps.
    Each gap is magnified separately.""",
)

# %% [markdown]
# Once a 1 has been seen, an interval is two threshold problems that share the labels. Each point
# falls in a gap with a chance in proportion to its width. So *on average* the wider gap receives
# more labels, and neither end is neglected for long.

# %% tags=["check"]
share_left = np.mean(np.mean(interval) > interval_run.history[lopsided].X)
expect(not defaults or (share_left > 0.5) == (gaps[lopsided][0] > gaps[lopsided][1]))

# %% [markdown]
# Step through the rounds. Under each gap stand its width and the labels that fell in it.

# %% tags=["widget", "nbval-skip"]
plots.cal_stepper(interval_run)

# %% [markdown]
# ### Separators in the plane

# %%
plane_run = theory.cal(plane, [0.6, 0.8], 0.001, delta, seed, k=6)
show(
    plots.plot_cal_round(plane_run, 1),
    "The first round in the plane, with k = 6.",
)

# %% [markdown]
# The next round buys labels only in the wedges that are left. So the labels crowd towards the
# target's boundary, although CAL never aims at it: that is simply where disagreement lasts longest.

# %% [markdown]
# Step through the rounds, and watch the wedges close on the boundary.

# %% tags=["widget", "nbval-skip"]
plots.cal_stepper(plane_run)

# %% [markdown]
# ### Separators in more dimensions
#
# In more dimensions, flip each point labelled 0 through the origin, so that all the labels say
# $u \cdot x \ge 0$ of the normal $u$. Then a new point must be a 1 exactly when it is a
# non-negative combination of the old ones, and a 0 when its mirror image is. That test is exact.
# The volume $\Delta$ has no formula, so it is estimated, and CAL stops when it is three standard
# errors below $\varepsilon$.

# %%
cone_run = theory.cal(theory.Separators(10), rng.standard_normal(10), 1e-3, delta, seed, k=200)
show(
    plots.plot_cal_round(cone_run, min(3, len(cone_run.rounds))),
    "A round in 10 dimensions, with k = 200. Left: each point's height above the target's plane.",
)

# %% [markdown]
# The points of a round lie in a thin band around the plane, as the last lecture predicted. When CAL
# stops, its answer's error is less than a tenth of $\Delta$: the region holds the mistakes of *all*
# the survivors, and the answer is one from their middle.

# %% tags=["check"]
expect(not defaults or cone_run.excess_error < cone_run.space.mass / 10)

# %% [markdown]
# ## Why it works
#
# **Theorem 1.** Let $C$ have the VC dimension $d_\text{VC}$, let $\Theta$ be finite, and put
# $N = \lceil \log_2(1/\varepsilon) \rceil$. There is a
# $$k = O\Big(\Theta \big(d_\text{VC} \ln(e\Theta) + \ln(N/\delta)\big)\Big)$$
# with which, with probability at least $1 - \delta$, CAL stops within $N$ rounds. It has then
# bought at most $kN$ labels, and its answer has an error of at most $\varepsilon$.
#
# > **Correction to the notes.** Their $k$ is of order $\Theta d_\text{VC} \ln \Theta$, which is 0
# > at $\Theta = 1$. The logarithm must be $\ln(e\Theta)$.

# %% [markdown]
# ### The proof: the answer is right
#
# The answer and $h^*$ are both in $V$, so they differ only inside
# $\mathrm{DIS}(V)$, and the error is at most $\Delta(V) \le \varepsilon$. No luck is involved: only
# the number of rounds is random.
#
# It remains to show that each round halves $\Delta$. Call a member of $V$ *bad* if its error is at
# least $\Delta/(2\Theta)$. We show that a round removes all the bad ones, and that this is enough.

# %% [markdown]
# ### The proof: bad hypotheses are easy to catch
#
# All the mistakes of a member of $V$ lie in $\mathrm{DIS}(V)$, which is where we sample. So a bad
# hypothesis errs on each of our points with probability at least
# $$\frac{\Delta/(2\Theta)}{\Delta} = \frac1{2\Theta}.$$
# This is the heart of the matter: $\Delta$ has cancelled. However small the errors have become, a
# round is a passive problem of *constant* accuracy $1/(2\Theta)$. The usual VC bound gives the $k$
# that removes all bad hypotheses, except with probability $\delta/N$.

# %% [markdown]
# ### The proof: without them, the region halves

# %%
first, z = run.history[0], np.linspace(0, 1, 1001)
error, bar = np.abs(z - threshold), 1 / (2 * thresholds.disagreement_coefficient(threshold))
ax = plt.subplots(figsize=(9, 3.6))[1]
ax.plot(z, error, color=INK, label="Error of the threshold z")
ax.axhline(bar, color=VERMILION, ls="--", label="Δ / (2Θ)")
ax.fill_between(z, error, where=error >= bar, color=VERMILION, alpha=0.2, lw=0, label="Bad")
ax.axvspan(*first.after.region[0], ymax=0.7, color=GREEN, alpha=0.3, lw=0, label="Kept")
ax.plot(first.X, 0 * first.X, "|", color=BLUE, ms=18, mew=2, label="Labelled points")
ax.set(xlabel="z", ylabel="Error", ylim=(0, 1.05 * error.max()))
ax.figure.legend(loc="outside right center", fontsize=12)
show(ax, "The first round on thresholds, where Δ = 1.")

# %% [markdown]
# The survivors lie in the ball of radius $\Delta/(2\Theta)$, the valley under the dashed line. So
# by the definition of $\Theta$, the new region is at most
# $\Theta \cdot \Delta/(2\Theta) = \Delta/2$. After $N$ halvings $\Delta \le \varepsilon$, and the
# $N$ risks add up to $\delta$. $\blacksquare$

# %% [markdown]
# ### The theorem's constants
#
# To run the theorem we need its constants. `theory.cal` takes the least $k$ that brings a round's
# risk below $\delta/N$:
#
# | Class | Chance that a round fails to halve $\Delta$ |
# |---|---|
# | Thresholds, and the plane | at most $(k+1)/2^k$, with equality for a central target |
# | A finite class | at most $\lvert C \rvert \, (1 - 1/(2\Theta))^k$ |
# | Any other | at most $2\,(2ek/d_\text{VC})^{d_\text{VC}} \, 2^{-k/(4\Theta)}$ |

# %% [markdown]
# ## The theorem on trial
#
# Does $\Delta$ halve? We repeat the run on thresholds many times, and record by what factor each
# round shrinks $\Delta$. The new gap is the sum of the two spacings next to the target, so the
# factor should be close to a $\mathrm{Beta}(2, k-1)$ variable. A target at an end of the line has
# one spacing, and $\mathrm{Beta}(1, k)$.


# %% tags=["no-slide"]
def repeat(C, target, epsilon, times, **settings):
    return [theory.cal(C, target, epsilon, delta, rng, **settings) for _ in range(times)]


def factors(run):
    return np.array([step.after.mass / step.before.mass for step in run.history])


# %%
shrink = np.concatenate([factors(r) for r in repeat(thresholds, threshold, epsilon, repeats)])
spacings = 2 if 0 < threshold < 1 else 1
beta, grid = (spacings, run.k + 1 - spacings), np.linspace(0, max(0.7, shrink.max()), 176)
ax = plt.subplots(figsize=(9, 3.6))[1]
ax.hist(shrink, grid[::5], density=True, color=BLUE, alpha=0.6, label="Rounds")
ax.plot(grid, stats.beta(*beta).pdf(grid), color=INK, label=f"Beta{beta}")
ax.axvline(0.5, color=VERMILION, ls="--", label="The theorem's promise")
ax.set(xlabel="Δ after a round / Δ before it", ylabel="Density")
ax.figure.legend(loc="outside right center", fontsize=12)
show(ax, f"All {len(shrink):,} rounds of {repeats} runs on thresholds, k = {run.k}.")

# %% [markdown]
# Hardly one round in a thousand fails to halve $\Delta$, and the mean factor is a seventh. So
# a run takes about 7 rounds, where the theorem allows $N = 20$.

# %% tags=["check"]
expect(not defaults or (np.mean(shrink > 0.5) < 0.002 and round(1 / shrink.mean()) == 7))
expect(not defaults or round(len(shrink) / repeats) == 7)

# %% [markdown]
# ### Do failures stay below δ?
#
# We count the runs in which *any* round failed to halve $\Delta$. The last row is a control, which
# ignores the theorem and takes $k = 4$.

# %% tags=["no-slide"]
needles = theory.FiniteClass(np.vstack([np.zeros(20), np.eye(20)]))
trials = {
    "Thresholds": (thresholds, threshold, None),
    "Intervals": (intervals, interval, None),
    "The plane": (plane, [0.6, 0.8], None),
    "20 needles": (needles, 0, None),
    "Control: thresholds": (thresholds, threshold, 4),
}

# %%
rows = {}
for name, (C, target, k) in trials.items():
    runs = repeat(C, target, epsilon, repeats, k=k)
    rows[name] = {
        "k": runs[0].k,
        "Mean labels": round(np.mean([r.n_labels for r in runs])),
        "Runs with a failed round, %": 100 * np.mean([factors(r).max() > 0.5 for r in runs]),
        "Runs with error > ε, %": 100 * np.mean([r.excess_error > epsilon for r in runs]),
    }
pd.DataFrame.from_dict(rows, orient="index").round(1).map("{:,g}".format)

# %% [markdown]
# With the theorem's $k$, failures stay below $\delta = 5\%$; most runs of the control have one. A
# failed round never spoils the answer: a large $k$ buys a guarantee on the *rounds* only. The
# general bound pays dearly for that, with hundreds of labels a round for intervals.

# %% tags=["check"]
*failed, control = [row["Runs with a failed round, %"] for row in rows.values()]
expect(not defaults or (max(failed) < 100 * delta and control > 50))
expect(not any(row["Runs with error > ε, %"] for row in rows.values()))

# %% [markdown]
# ### Do labels grow as log(1/ε)?
#
# A fair rival is the passive learner that labels every point it draws, until its own version space
# has $\Delta \le \varepsilon$. We get it for free: CAL with $k = 1$ skips only labels that change
# nothing, so the points it *draws* are exactly the labels that this rival *buys*.

# %% tags=["no-slide"]
accuracies = 10.0 ** -np.arange(1, 10)
rows = [
    (name, 1 / accuracy, r.n_labels, r.n_unlabelled)
    for accuracy in accuracies
    for name, k in (("theorem", None), ("single", 1))
    for r in repeat(thresholds, threshold, accuracy, few, k=k)
]
costs = pd.DataFrame(rows, columns=["k", "inverse", "labels", "draws"])
batch, single = costs[costs.k == "theorem"], costs[costs.k == "single"]


# %% tags=["no-slide"]
def plot_spread(runs, x, y, label, colour, ax):
    """The mean of column `y` at each value of column `x`, in a band of the middle 80% of runs."""
    groups = runs.groupby(x)[y]
    mean = groups.mean()
    low, high = groups.quantile(0.1), groups.quantile(0.9)
    ax.fill_between(mean.index, low, high, color=colour, alpha=0.2, lw=0)
    ax.plot(mean.index, mean, "o-", color=colour, label=label)
    band = "Middle 80% of runs"  # once in the legend, after every curve
    for earlier in [area for area in ax.collections if area.get_label() == band]:
        earlier.remove()
    ax.fill_between([], [], color=GREY, alpha=0.2, lw=0, label=band)


# %%
figure, (left, right) = plt.subplots(1, 2, figsize=(10.5, 4.2))
plot_spread(single, "inverse", "draws", "Passive", GREY, left)
for ax in (left, right):
    plot_spread(batch, "inverse", "labels", "CAL, the theorem's k", BLUE, ax)
    plot_spread(single, "inverse", "labels", "CAL, k = 1", GREEN, ax)
    ax.set(xlabel="1/ε", ylabel="Labels")
plots.log_axis(left, "xy"), plots.log_axis(right, "x"), left.legend(loc="best")
show(
    figure,
    f"""Labels until Δ ≤ ε on thresholds: means of {few} runs, in bands that hold the middle 80%.
    The right panel repeats the two lower curves on a linear scale.""",
    save_as="08_labels",
)

# %% [markdown]
# Passive labels grow as $1/\varepsilon$. CAL's grow by about 14 a digit, which is the straight line
# on the right. At $\varepsilon = 10^{-9}$ that is under 150 labels against about two billion: an
# exponential saving.

# %% tags=["check"]
means = costs.groupby(["k", "inverse"]).mean()
power = np.polyfit(-np.log(accuracies), np.log(means.draws["single"]), 1)[0]
per_digit = np.polyfit(-np.log10(accuracies), means.labels["theorem"], 1)[0]
expect(not defaults or (abs(power - 1) < 0.05 and round(per_digit) == 14))
expect(not defaults or (means.labels.max() < 150 and round(means.draws["single"].max(), -9) == 2e9))

# %% [markdown]
# ### The price: unlabelled points
#
# To find $k$ points in a region of probability $\Delta$, CAL must look at about $k/\Delta$. (We do
# not really draw them. We sample from the region directly, and count the misses with a negative
# binomial variable, which gives the same distribution.)

# %%
ax = plt.subplots(figsize=(9, 3.8))[1]
plot_spread(batch, "inverse", "draws", "CAL: points drawn", VERMILION, ax)
plot_spread(single, "inverse", "draws", "Passive: points drawn and labelled", GREY, ax)
plot_spread(batch, "inverse", "labels", "CAL: points labelled", BLUE, ax)
ax.set(xlabel="1/ε", ylabel="Points")
plots.log_axis(ax, "xy"), ax.legend(loc="best")
show(ax, f"Thresholds, with the theorem's k: means of {few} runs, and the middle 80%.")

# %% [markdown]
# CAL looks at about three times as many points as the passive learner labels. It saves labels, not
# data. A pool of $n$ points cannot bring the error much below $1/n$, however cleverly it is
# labelled.

# %% tags=["check"]
expect(not defaults or round((means.draws["theorem"] / means.draws["single"]).median()) == 3)

# %% [markdown]
# ### Do labels grow with Θ?
#
# The theorem's $k$ contains $\Theta$, so plotting its label count against $\Theta$ would prove
# nothing. We fix $k$ instead, and let the problem decide how many rounds it takes. The problems are
# intervals of shrinking width $w$, for which $\Theta = 1/w$.

# %% tags=["no-slide"]
widths = [0.2, 0.1, 0.03, 0.01, 0.003, 0.001]
narrow = {w: repeat(intervals, (0.4, 0.4 + w), 1e-6, few, k=10) for w in widths}
rows = [
    (1 / w, r.n_labels, np.argmax(np.concatenate([step.y for step in r.history])) + 1)
    for w, runs in narrow.items()
    for r in runs
]
stalls = pd.DataFrame(rows, columns=["theta", "labels", "wait"])

# %%
figure, (left, right) = plt.subplots(1, 2, figsize=(10.5, 4.2))
for w, colour in zip((0.1, 0.01, 0.003), (BLUE, GREEN, VERMILION), strict=True):
    for number, r in enumerate(narrow[w][:5]):
        name = None if number else f"w = {w}"
        left.plot(r.rounds.n_labels, r.rounds.mass_after, color=colour, lw=1.2, label=name)
left.set(xlabel="Labels", ylabel="Δ(V)", ylim=(3e-8, 30))
plot_spread(stalls, "theta", "labels", "In all", BLUE, right)
plot_spread(stalls, "theta", "wait", "Until the first 1", VERMILION, right)
right.plot([5, 1000], [5, 1000], "--", color=INK, lw=1, label="1/w")
right.set(xlabel="Θ = 1/w", ylabel="Labels")
plots.log_axis(left, "y"), plots.log_axis(right, "xy"), right.legend(loc="best")
left.legend(loc="upper center", ncols=3, columnspacing=1, handlelength=1.2)
show(
    figure,
    f"""Intervals of width w, with k = 10 and ε = 10⁻⁶. Left: the first five runs at three widths.
    Right: means of {few} runs, and the middle 80%.""",
)

# %% [markdown]
# Until the first 1 arrives, $\Delta$ stays at 1 and CAL *is* passive learning. That stall lasts
# about $1/w$ labels. Afterwards all widths descend equally fast. So the cost is about $\Theta$
# *plus* $\log(1/\varepsilon)$, and the theorem's product is pessimistic: it charges every round for
# a difficulty that occurs only once.

# %% tags=["check"]
expect(not defaults or 0.85 < (stalls.wait / stalls.theta).mean() < 1.15)

# %% [markdown]
# ## One point at a time
#
# The leanest form of CAL, the *selective sampler*, watches a stream. It buys a point's label if the
# point is in $\mathrm{DIS}(V)$, and updates $V$ at once. It needs no $k$, no $\Theta$ and no
# $\varepsilon$, and at every moment it knows exactly as much as if it had bought every label.


# %% tags=["no-slide"]
def plot_stream(run):
    """A selective sampler on the line: the stream, the points it bought, and DIS(V) over time."""
    ax = plt.subplots()[1]
    time = np.arange(1, len(run.X) + 1)
    V = run.hypotheses.version_space()
    changes = [1, *time[run.queried], len(time)]
    for query, (since, until) in enumerate(zip(changes, changes[1:], strict=False)):
        for start, stop in V.region:
            ax.fill_between([since, until], start, stop, color=parts.DISPUTED, alpha=0.22, lw=0)
        V = V.restrict(run.X[run.queried][query : query + 1], run.y[query : query + 1])
    ax.plot(time[~run.queried], run.X[~run.queried], ".", color=GREY, ms=3, alpha=0.5)
    parts.draw_labelled(ax, time[run.queried], run.X[run.queried], run.y)
    for end in np.atleast_1d(run.target):
        ax.axhline(end, color=INK, ls=":", lw=1.5)
    plots.log_axis(ax, "x")
    ax.set(xlabel="Position in the stream", ylabel="x", ylim=(0, 1))
    parts.key_above(ax, {"Skipped": parts.stroke(GREY, "", marker="."), "DIS(V)": parts.shade()})
    return ax


# %%
stream = theory.selective_sampler(thresholds, threshold, 2000, seed)
show(
    plot_stream(stream),
    "The selective sampler on one stream of 2,000 points.",
)

# %% [markdown]
# Its few labels are spread evenly over the logarithmic time axis. Point $i$ falls in the gap with a
# probability of about $2/i$, and these add up to a logarithm: 15 labels for 2,000 points. That is
# also the mean of 200 streams.

# %% tags=["check"]
i = np.arange(1, 2001)
expected = np.sum((2 - threshold**i - (1 - threshold) ** i) / i)
streams = [theory.selective_sampler(thresholds, threshold, 2000, rng) for _ in range(repeats)]
expect(not defaults or round(expected) == round(np.mean([s.n_labels for s in streams])) == 15)

# %% [markdown]
# ### Do labels grow with the dimension?

# %%
dimensions = np.array([2, 3, 5, 7, 10])
rows = [
    (d, theory.selective_sampler(theory.Separators(d), np.ones(d), 2000, rng).n_labels)
    for d in dimensions
    for _ in range(3)
]
by_dimension = pd.DataFrame(rows, columns=["d", "labels"])
ax = plt.subplots(figsize=(9, 3.8))[1]
plot_spread(by_dimension, "d", "labels", "Selective sampler", BLUE, ax)
ax.axhline(2000, color=GREY, label="Passive, for the same version space")
ax.set(xlabel="Dimension d", ylabel="Labels for 2,000 points", ylim=(8, 3000))
plots.log_axis(ax, "y"), ax.legend(loc="lower right")
show(ax, "Separators on the sphere: means of 3 streams, and the middle 80%.")

# %% [markdown]
# The labels grow as about $d^{1.5}$. Here the VC dimension is $d$ and $\Theta$ grows as $\sqrt d$,
# so that is the theorem's power too, though so short a range cannot confirm an exponent. The stream
# is equally long throughout, so the saving shrinks as the dimension grows.

# %% tags=["check"]
growth = np.polyfit(np.log(dimensions), np.log(by_dimension.groupby("d").labels.mean()), 1)[0]
expect(not defaults or abs(growth - 1.5) < 0.1)

# %% [markdown]
# ## One wrong label
#
# Everything so far rests on $h^*$ never leaving $V$. Let the oracle lie exactly once, on the third
# label that the selective sampler buys.

# %%
misled = theory.selective_sampler(thresholds, threshold, 2000, seed, wrong_labels=[2])
show(
    plot_stream(misled),
    "The same stream of 2,000 points, with the third label flipped.",
)

# %% [markdown]
# The lie removes the target, and the region closes in on the lie instead. The sampler ends with
# almost nothing in dispute, and a true error of 0.3. It never notices: the labels that would expose
# the lie are outside the region, so it never buys them.

# %% tags=["check"]
expect(not defaults or (misled.space.mass < 0.001 and round(misled.excess_error, 1) == 0.3))

# %% [markdown]
# ### Does a larger round help?
#
# We run CAL down to $\varepsilon = 10^{-6}$, and flip the third label of every run.

# %%
rows = {}
for k in (1, 4, 13):
    runs = repeat(thresholds, threshold, 1e-6, repeats, k=k, wrong_labels=[2])
    stuck = np.array([r.outcome == "contradiction" for r in runs])
    wrong = np.array([r.excess_error > 1e-6 for r in runs])
    shares = [stuck.mean(), (~stuck & wrong).mean(), (~stuck & ~wrong).mean()]
    rows[f"k = {k}"] = 100 * np.array(shares)
columns = ["V is empty, %", "Sure and wrong, %", "Right, %"]
pd.DataFrame.from_dict(rows, orient="index", columns=columns).round(1)

# %% [markdown]
# A larger round often contains a label that contradicts the lie. Then $V$ is empty and CAL has no
# valid answer, which is at least honest. Either way it fails, since a hypothesis once removed never
# returns. The cure is to remove hypotheses on *statistical* evidence only, and that is
# [the next lecture](09_a_squared.ipynb).

# %% tags=["check"]
expect(not defaults or (rows["k = 13"][0] > 50 and not any(row[2] for row in rows.values())))

# %% [markdown]
# ## Limits
#
# - CAL needs noiseless labels *and* a class that contains the truth. Real data rarely offers
#   either.
# - It must represent $V$ and decide membership of $\mathrm{DIS}(V)$. That is easy here, and out of
#   reach for forests or neural networks. Query by committee imitates it with a handful of models.
# - The theorem's $k$ uses $\Theta$, which depends on the unknown target. In practice use a small
#   $k$.
# - Our stopping rule reads $\Delta$ off the known distribution. A real learner would estimate it
#   from unlabelled points, as we did in 10 dimensions.
# - [Notebook 20](20_theory_beside_practice.ipynb) runs CAL on a real table, beside uncertainty
#   sampling.

# %% [markdown]
# ## Summary
#
# - CAL buys labels only where the version space disagrees. Within that region, a constant accuracy
#   of $1/(2\Theta)$ halves $\Delta$.
# - So labels grow as $\log(1/\varepsilon)$, where passive learning needs $1/\varepsilon$.
# - The cost rises with $\Theta$ and the dimension. A rare class of probability $w$ first costs
#   $1/w$ labels.
# - Unlabelled points still grow as $1/\varepsilon$, and one wrong label is fatal.

# %% tags=["no-slide"]
record(
    k=run.k,
    labels=run.n_labels,
    rounds=len(run.rounds),
    unlabelled=run.n_unlabelled,
    excess_error=run.excess_error,
    mean_shrink=shrink.mean(),
    failure_rate=max(failed) / 100,
    labels_per_digit=per_digit,
    passive_exponent=power,
)

# %% [markdown]
# ## Exercises
#
# **1.** Which $k$ takes thresholds to $\varepsilon = 10^{-6}$ with the fewest labels? Why might you
# still choose a larger one?

# %% tags=["solution"]
rows = {}
for k in (1, 2, 4, 8, 16, 64):
    runs = repeat(thresholds, threshold, 1e-6, few, k=k)
    rows[f"k = {k}"] = np.mean([(r.n_labels, len(r.history)) for r in runs], axis=0)
pd.DataFrame(rows, index=["Labels", "Rounds"]).round(1)

# %% [markdown] tags=["solution"]
# A round shrinks $\Delta$ by about $2/(k+1)$, so $k$ labels bring only about $\log k$ digits, and
# on average the smallest $k$ is the cheapest. But rounds cost time too: if each is a week in a
# laboratory, a large $k$ finishes first.

# %% [markdown]
# **2.** Among $n$ equally likely needles, with the all-0 hypothesis as the target, $\Theta = n$.
# How many labels does CAL need with $k = 1$, and how many does the passive learner?

# %% tags=["solution"]
runs = repeat(needles, 0, 0.01, few, k=1)
say(f"""Each label removes one needle, so CAL buys {np.mean([r.n_labels for r in runs]):.0f} labels
    for 20 points. The passive learner must collect all the points by chance, which takes
    n(1 + 1/2 + … + 1/n) = {np.sum(20 / np.arange(1, 21)):.0f} draws on average; we measured
    {np.mean([r.n_unlabelled for r in runs]):.0f}. CAL saves only the repeats.""")

# %% [markdown]
# **3.** Suppose that each label is flipped with probability 1%. Estimate the chance that CAL with
# $k = 1$ survives down to $\varepsilon = 10^{-6}$, and then measure it.

# %% tags=["solution"]
clean = repeat(thresholds, threshold, 1e-6, few, k=1)
noisy = repeat(thresholds, threshold, 1e-6, repeats, k=1, noise=0.01)
say(f"""It survives only if all its labels are true. For n labels that has probability 0.99ⁿ, or
    {np.mean([0.99**r.n_labels for r in clean]):.0%} on average. In {repeats} noisy runs, the target
    stayed in V in {np.mean([r.space.contains(threshold) for r in noisy]):.0%}.""")

# %% [markdown]
# **4. A proof.** Prove that a round of $k$ labels on thresholds fails to halve $\Delta$ with
# probability at most $(k+1)/2^k$, and exactly that if the target is in the middle of the gap. (The
# $k$ points cut the gap into $k + 1$ spacings. How many can be longer than half of it?)

# %% [markdown] tags=["solution"]
# Rescale the gap to $[0, 1]$. The new gap is the spacing that holds the target, so the round can
# fail only if some spacing is longer than $1/2$.
#
# The first spacing is that long when all $k$ points fall in the right half, which has probability
# $2^{-k}$. So is each of the others. To see why, join the gap's ends into a circle: the joint is as
# good as one more random point, and $k + 1$ random points on a circle have spacings that are all
# alike.
#
# At most one spacing can exceed $1/2$, so these $k + 1$ events exclude each other, and their
# probabilities add up to $(k+1)/2^k$. Such a spacing always covers the middle, so for a target
# there the round fails exactly when there is one. $\blacksquare$

# %% tags=["solution"]
points = rng.random((100_000, 4))
shares = {}
for z in (0.5, 0.3, 0.1):
    gaps = points.min(1, where=points >= z, initial=1) - points.max(1, where=points < z, initial=0)
    shares[z] = f"{np.mean(gaps > 0.5):.3f} for the target {z}"
say(f"""At k = 4 the bound is {5 / 16:.3f}. In 100,000 rounds, the share of failures was
    {", ".join(shares.values())}.""")
