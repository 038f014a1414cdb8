# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 7. How much is there left to disagree about?
#
# Suppose that we have narrowed our search down to classifiers that are all nearly right. On what
# share of the points do they still disagree? Those are the only points whose labels can teach us
# anything, so the answer decides how much an active learner can save.
#
# **Short answer.** One number captures it: the *disagreement coefficient* $\Theta$. It is a small
# constant for thresholds, grows as $\sqrt d$ for linear separators in $d$ dimensions, and explodes
# when the class we are looking for is rare.
#
# This is the first of three lectures; [CAL](08_cal.ipynb) and [A²](09_a_squared.ipynb) turn
# $\Theta$ into label counts. They follow a set of lecture notes on disagreement-based active
# learning, called *the notes* here, and mark each place where we correct them. You need basic
# probability, and none of the earlier notebooks.
#
# *Running time: about 15 seconds. The text speaks of the default parameters.*

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from ipywidgets import SelectionSlider

from alnb import theory
from alnb.notebook import check_parameters, expect, record, say, show
from alnb.plots import parts
from alnb.plots import theory as plots
from alnb.plots.style import GREY, INK, use_style

use_style()

# %% tags=["parameters"]
seed = 0
threshold = 0.3  # the target among thresholds
interval = [0.4, 0.6]  # the target among intervals
radius = 0.08  # of the balls in the pictures
repeats = 5  # of each Monte Carlo estimate

# %%
defaults = check_parameters()
rng = np.random.default_rng(seed)
thresholds, intervals = theory.Thresholds(), theory.Intervals()
threshold, interval = thresholds.check(threshold), intervals.check(interval)

# %% [markdown]
# ## Three ways to buy labels
#
# Points $x$ come from a distribution $D$, and each has a label $y \in \{0, 1\}$. We choose a
# *hypothesis* $h$ from a class $C$, and want its error $\mathrm{err}(h) = P(h(x) \ne y)$ to be
# small. The best hypothesis of the class is the *target*, $h^*$. The problem is *realisable* if
# $h^*$ makes no mistakes, and *agnostic* if we do not assume so.
#
# Points are free and labels cost money. The number of labels that a learner buys is its *label
# complexity*.
#
# > **Correction to the notes.** They write labels as $\{0, 1\}$ in one place and as $\pm 1$ in
# > another. We use 0 and 1 throughout.

# %% [markdown]
# ### What each learner may do
#
# | Learner | Sees | Decides |
# |---|---|---|
# | **Passive** | random points, each with its label | nothing |
# | **Active: selective sampling** | one point at a time | to buy its label now, or never |
# | **Active: pool-based** | all the unlabelled points at once | which label to buy next |

# %% [markdown]
# ### A race
#
# Let us race them on the simplest class. A *threshold* $h_z$ labels $x \in [0, 1]$ as 1 when
# $x \ge z$. Whatever labels we hold, $z$ lies in the gap between the highest 0 and the lowest 1.


# %%
def in_gap(points, bought):
    """The points whose label does not follow from the labels bought."""
    low = max((x for x in bought if x < threshold), default=0)
    high = min((x for x in bought if x >= threshold), default=1)
    return points[(low < points) & (points < high)]


# %%
pool, budget = rng.random(300), 7
selective, pool_based = [], []
for _ in range(budget):
    selective += list(in_gap(pool, selective)[:1])  # the next doubtful point to come by
    doubtful = np.sort(in_gap(pool, pool_based))
    pool_based += list(doubtful[len(doubtful) // 2 :][:1])  # the middle one of them all


# %% tags=["no-slide"]
def plot_race(bought):
    """A row for each learner: the points of `pool` it labelled, and the gap that they leave."""
    ax = plt.subplots(figsize=(9, 3.2))[1]
    for row, points in enumerate(bought.values()):
        x = np.asarray(points)
        y = thresholds.predict(threshold, x)
        low, high = x[y == 0].max(initial=0), x[y == 1].min(initial=1)
        ax.plot(pool, np.full(len(pool), row), "|", color=GREY, alpha=0.35, mew=0.7)
        ax.fill_between([low, high], row - 0.35, row + 0.35, color=parts.DISPUTED, alpha=0.3, lw=0)
        parts.draw_labelled(ax, x, np.full(len(x), row), y)
        ax.text(1.02, row, f"gap {high - low:.3f}", va="center")
    ax.axvline(threshold, color=INK, ls=":", lw=1.5)
    ax.set_yticks(range(len(bought)), list(bought))
    ax.set(xlim=(-0.01, 1.01), ylim=(len(bought) - 0.5, -0.5), xlabel="x")
    unlabelled = parts.stroke(GREY, "", marker="|", ms=10)
    parts.key_above(ax, {"Unlabelled": unlabelled, "The gap": parts.shade(alpha=0.3)})
    return ax


# %%
bought = {"Passive": pool[:budget], "Selective": selective, "Pool-based": pool_based}
show(
    plot_race(bought),
    f"Three learners, each with {budget} labels for the same {len(pool)} points. One run.",
    save_as="07_three_learners",
)

# %% [markdown]
# The passive learner pays for labels that it could have deduced, so after $n$ labels its gap is
# about $2/n$ on average. Both active learners buy labels only inside the gap, and each label
# removes a constant share of it. The pool-based learner is a binary search; the selective sampler
# cuts at a random place, and on average is only a constant factor slower.
#
# The gap is where the surviving hypotheses *disagree*. That idea carries over to any class.

# %% [markdown]
# ## Definitions
#
# **Distance.** Two hypotheses are as far apart as they are likely to label a point differently:
# $$\rho(h, h') = P_{x \sim D}\big(h(x) \ne h'(x)\big).$$
#
# **Ball.** $B(h, r) = \{h' \in C : \rho(h, h') \le r\}$. In a realisable problem, $B(h^*, r)$ is
# the set of all hypotheses whose error is at most $r$.

# %% [markdown]
# **Region of disagreement.** For a set $V$ of hypotheses, it holds the points on which they are not
# unanimous, and $\Delta(V)$ is its probability:
# $$\mathrm{DIS}(V) = \{x : h(x) \ne h'(x) \text{ for some } h, h' \in V\}, \qquad
#   \Delta(V) = P\big(x \in \mathrm{DIS}(V)\big).$$
#
# **Disagreement coefficient** (Hanneke, 2007).
# $$\Theta = \sup_{r > 0} \frac{\Delta\big(B(h^*, r)\big)}{r}.$$

# %% [markdown]
# ### What Θ counts
#
# Each member of the ball departs from $h^*$ on at most a share $r$ of the points. If they all
# depart in the same few places, $\Delta$ is a small multiple of $r$. If each departs somewhere
# else, $\Delta$ can be far larger. So $\Theta$ counts, roughly, *the separate ways of being
# slightly wrong*. It depends on the class, the distribution and the target, but not on any label.

# %% [markdown]
# ### By brute force
#
# The definitions translate straight into code, for a matrix `H` of predictions with a row for each
# hypothesis and a column for each of many equally likely points. We will check our formulas
# against it.


# %%
def brute_mass(H, target_row, r):
    distance = (target_row != H).mean(axis=1)
    ball = H[distance <= r + 1e-12]
    disagreement = ball.any(axis=0) & ~ball.all(axis=0)
    return disagreement.mean()


# %% [markdown]
# ## Thresholds
#
# Let $D$ be uniform on $[0, 1]$. Then $\rho(h_z, h_{z'}) = |z - z'|$, so the ball holds the
# thresholds within $r$ of $z$, and they disagree between the two outermost ones:
# $$\Delta\big(B(h_z, r)\big) = \min(z, r) + \min(1 - z, r).$$

# %%
show(
    plots.plot_disagreement(thresholds, threshold, radius),
    f"""Left: members of the ball of radius {radius:g} around the threshold {threshold:g}, and their
    region of disagreement. Right: the exact ratio Δ/r.""",
    save_as="07_thresholds",
)

# %% [markdown]
# A threshold inside the line has two ways of being wrong, too low and too high. So its ratio is 2
# until the ball meets an end of the line. After that the ratio falls, and $\Theta = 2$.

# %% [markdown]
# > **Correction to the notes.** They give $\Theta = 2$ for every threshold and any distribution.
# > At $z = 0$ or $z = 1$ there is only one way of being wrong, and $\Theta = 1$. For a general $D$,
# > all that holds is $\Theta \le 2$, which is the second exercise.

# %% [markdown]
# Drag $h^*$ from the middle to an end, and $\Theta$ drops from 2 to 1.

# %% tags=["widget", "nbval-skip"]
plots.ball_explorer(thresholds, threshold, radius)

# %% [markdown]
# ## Intervals
#
# Now $h_{[a,b]}$ labels $x$ as 1 when $a \le x \le b$. Call the target's width $w = b - a$. While
# $r < w$, every member of the ball overlaps the target, and each end can move in or out by $r$:
# $$\Delta = \min(a, r) + \min(1 - b, r) + \min(2r, w).$$

# %%
show(
    plots.plot_disagreement(intervals, interval, radius),
    f"The ball of radius {radius:g} around the interval {list(interval)}, and the exact ratio.",
)

# %% [markdown]
# Each end can move inwards or outwards. That makes four ways of being wrong, so the ratio starts
# at 4. It falls once the inner strips meet, and then, at $r = w$, it jumps.

# %% tags=["check"]
width = interval[1] - interval[0]
at_first, before, after = intervals.disagreement_mass(interval, [0.01, 0.99 * width, width])
expect(not defaults or (np.isclose(at_first, 4 * 0.01) and before < 0.6 and after == 1))

# %% [markdown]
# ### Why a narrow interval's ratio jumps
#
# At $r = w$ the ball is large enough to hold a hypothesis that *misses the target altogether*, and
# a sliver placed anywhere is such a hypothesis.

# %%
narrow = interval if 0 < width <= 0.25 else (0.4, 0.6)
show(
    plots.plot_disagreement(intervals, narrow, narrow[1] - narrow[0] + 0.02),
    f"""The narrow interval {list(narrow)}, with a radius just beyond its width. The top bars are
    the new members.""",
)

# %% [markdown]
# Every point is now in dispute: $\Delta = 1$, and the ratio leaps to $1/w$. A narrow interval is a
# rare class, and until we have seen one example of it, it could be anywhere.

# %% [markdown]
# ### Θ for intervals
#
# The supremum is at the smallest radii or at the jump. With a bracket that is 1 if it is true,
# $$\Theta = \max\Big(\frac1w,\; 2 + [a > 0] + [b < 1]\Big).$$

# %% [markdown]
# > **Correction to the notes.** They give $\Delta = 4r$ for all $r < w$, and
# > $\Theta = \max(1/w, 4)$. But $4r$ needs $r \le \min(a, 1 - b, w/2)$, because the inner strips
# > meet and the outer ones hit the ends. For $[0.4, 0.6]$ at $r = 0.15$, $\Delta$ is 0.5, not 0.6.
# > An end on the boundary cannot move outwards, so $[0, 0.5]$ has $\Theta = 3$.

# %% tags=["check"]
expect(np.isclose(intervals.disagreement_mass((0.4, 0.6), 0.15), 0.5))
expect(intervals.disagreement_coefficient((0, 0.5)) == 3)

# %% [markdown]
# ### When Θ is infinite

# %%
point = (0.5, 0.5)
show(
    plots.plot_disagreement(intervals, point, radius),
    "An interval of width 0. However small the ball, every point is in dispute.",
)

# %% [markdown]
# The ratio is $1/r$, which has no bound. But a learner that aims for an error of $r_0$ does not
# care about smaller balls, so one often takes the supremum over $r > r_0$ only (in the code,
# `min_radius`). That is at most $1/r_0$, and this target reaches that worst case.

# %% tags=["check"]
expect(intervals.disagreement_coefficient(point, min_radius=0.01) == 100)

# %% [markdown]
# ### From a wide interval to a point
#
# Drag the ends of $h^*$ together, and $\Theta$ grows without limit.

# %% tags=["widget", "nbval-skip"]
plots.ball_explorer(intervals, interval, radius)

# %% [markdown]
# ### Do the formulas survive brute force?
#
# We cut the line into 100 cells, and list every threshold and every interval on them.

# %% tags=["no-slide"]
cells, cuts = (np.arange(100) + 0.5) / 100, np.arange(101) / 100
every_threshold = cells >= cuts[:, None]
every_interval = np.array([(a < cells) & (cells < b) for a in cuts for b in cuts if a <= b])
cases = [(thresholds, every_threshold, z) for z in (0.0, 0.3)]
cases += [(intervals, every_interval, ends) for ends in [(0.4, 0.6), (0.0, 0.5), (0.1, 0.7)]]

# %%
rows = []
for C, H, target in cases:
    radii = cuts[1:]
    brute = np.array([brute_mass(H, C.predict(target, cells), r) for r in radii])
    agree = np.isclose(brute, C.disagreement_mass(target, radii))
    rows.append((target, agree.sum(), C.disagreement_coefficient(target), (brute / radii).max()))
columns = ["Target", "Radii of 100 at which Δ agrees", "Θ, formula", "Θ, brute force"]
pd.DataFrame(rows, columns=columns).set_index("Target").round(2)

# %% [markdown]
# They agree, except at the one radius $r = w$. A sliver on the grid is one cell wide rather than
# infinitely thin, so the jump comes one cell late, and where the jump sets $\Theta$ the brute force
# finds $1/(w + 0.01)$.

# %% tags=["check"]
expect([row[1] for row in rows] == [100, 100, 99, 100, 100] and np.isclose(rows[2][3], 1 / 0.21))

# %% [markdown]
# ## Linear separators
#
# A *homogeneous separator* $h_u$ labels $x \in \mathbb R^d$ as 1 when $u \cdot x \ge 0$: its
# boundary is a plane through the origin, with the unit normal $u$. Let $D$ be uniform on the unit
# sphere. Two separators at an angle $\alpha$ differ on two wedges, so
# $\rho(h_u, h_{u'}) = \alpha/\pi$, and the ball of radius $r$ holds every tilt of the plane by up
# to $\pi r$.

# %%
plane, normal = theory.Separators(2), [0.6, 0.8]
show(
    plots.plot_disagreement(plane, normal, radius),
    f"The ball of radius {radius:g} around a separator in the plane. The arrow is its normal.",
)

# %% [markdown]
# In the plane a line can turn clockwise or anticlockwise, so this is a threshold in disguise, and
# $\Theta = 2$ wherever $h^*$ points.

# %% [markdown]
# Turn $h^*$: the wedges turn with it, and the ratio does not change.

# %% tags=["widget", "nbval-skip"]
plots.ball_explorer(plane, normal, radius)

# %% [markdown]
# ### In more dimensions: a band
#
# In more dimensions the plane can tilt in many directions. A point is in dispute if some tilt
# reaches it, so the region is a *band* around the target's equator. For $r \le 1/2$ it is
# $|u \cdot x| \le \sin \pi r$.

# %%
figure, axes = plt.subplots(1, 3, figsize=(10.5, 3.6))
for ax, d in zip(axes, (3, 10, 100), strict=True):
    plots.plot_ball(theory.Separators(d), np.ones(d), radius, ax)
show(
    figure,
    """The band on the sphere, seen from the side, with 1,200 random points projected onto the
    target's normal (up) and one other direction.""",
)

# %% [markdown]
# The band is equally wide in all three pictures. What changes is where the points are: a random
# unit vector has a height of about $1/\sqrt d$, so in high dimensions almost the whole sphere lies
# near any equator.

# %% [markdown]
# ### Θ for separators
#
# A point's squared height, $(u \cdot x)^2$, follows a Beta distribution. With $I$ its distribution
# function, for $r \le 1/2$,
# $$\Delta = I_{\sin^2 \pi r}\Big(\frac12, \frac{d-1}2\Big), \qquad
#   \Theta = 2\sqrt\pi\,\frac{\Gamma(d/2)}{\Gamma((d-1)/2)} \approx \sqrt{2\pi d}.$$
# Widening the band adds ever smaller circles, so the ratio is largest as $r \to 0$, and $\Theta$ is
# the slope of $\Delta$ there.

# %%
show(
    plots.plot_disagreement(theory.Separators(10), np.ones(10), radius),
    "The band in 10 dimensions, and the exact ratio.",
)

# %% [markdown]
# Unlike a narrow interval's, this supremum is approached at the very smallest radii.

# %% [markdown]
# By symmetry every $h^*$ gives the same picture, so drag the dimension $d$ instead.

# %% tags=["widget", "nbval-skip"]
plots.ball_explorer(theory.Separators(10), np.ones(10), radius)

# %% [markdown]
# ### Beyond the sphere
#
# The notes state that $\Theta = O(\sqrt d)$ for any *isotropic log-concave* distribution: one with
# mean 0, identity covariance and a concave log-density. The normal distribution is one, and since
# only directions matter it behaves exactly like the sphere. Others are not round at all: the
# uniform cube, or independent Laplace or exponential coordinates.
#
# For those we have no formula, so we simulate. To show that a point is in dispute, `witnessed_mass`
# tilts the target just far enough to relabel it, and counts on a sample whether that *witness* is
# still in the ball. It uses none of our formulas, so the normal case also checks them.

# %% tags=["no-slide"]
small, dimensions = 0.02, [2, 3, 5, 10, 20, 40]
shapes = ["normal", "cube", "laplace", "exponential"]
rows = [
    (shape, np.sqrt(d), theory.witnessed_mass(shape, np.eye(d)[0], small, 4000, rng) / small)
    for shape in shapes
    for d in dimensions
    for _ in range(repeats)
]
estimates = pd.DataFrame(rows, columns=["shape", "root", "ratio"])

# %% tags=["no-slide"]
every_d = np.arange(2, 41)
spheres = [(theory.Separators(d), np.ones(d)) for d in every_d]
theta = np.array([C.disagreement_coefficient(u) for C, u in spheres])
exact_ratio = np.array([C.disagreement_mass(u, small) / small for C, u in spheres])

# %%
figure, (left, right) = plt.subplots(1, 2, figsize=(10.5, 4.2), sharey=True)
left.plot(np.sqrt(every_d), theta, "o", ms=4, label="Θ, exact")
left.plot([0, 6.4], np.sqrt(2 * np.pi) * np.array([0, 6.4]), "--", color=GREY, label="√(2πd)")
left.set(xlabel="√d", ylabel="Δ / r", title="The sphere, as r → 0")
right.plot(np.sqrt(every_d), exact_ratio, color=INK, lw=1, label="sphere, exact")
for place, (shape, runs) in enumerate(estimates.groupby("shape", sort=False)):
    ratio = runs.groupby("root")["ratio"]
    x = ratio.mean().index + 0.07 * (place - 1.5)
    right.errorbar(x, ratio.mean(), 2 * ratio.sem(), fmt="os^D"[place], ms=5, lw=1, label=shape)
right.set(xlabel="√d", title=f"Four distributions, at r = {small}")
left.legend(loc="best"), right.legend(loc="best")
show(
    figure,
    f"""Left: the exact Θ against √d. Right: Monte Carlo estimates of Δ/r for a target along the
    first axis; means of {repeats} estimates from 4,000 points each, with two standard errors.""",
)

# %% [markdown]
# All four follow the sphere's curve: averaged over the dimensions, each is within 5% of it. So the
# claim survives this trial. [Notebook 19](19_your_own_class.ipynb) breaks it with two clusters,
# which are not log-concave.

# %% tags=["check"]
means = estimates.pivot_table("ratio", "root", "shape")
relative = means.div(exact_ratio[np.array(dimensions) - 2], axis=0).mean()
expect(not defaults or relative.between(0.95, 1.05).all())

# %% [markdown]
# > **A caution about the notes.** We have derived $\Theta \approx \sqrt{2\pi d}$ for spherical
# > symmetry only. The simulation looks at one radius and one target, and estimates from below, as a
# > better witness may exist. It proves nothing about the supremum. Before relying on $O(\sqrt d)$
# > for all log-concave distributions, check whether your source's bound carries a factor
# > $\log(1/r)$.

# %% [markdown]
# ## Any finite class
#
# Any finite class is a matrix of predictions, and any distribution on its points is a vector of
# weights. `FiniteClass` computes $\Delta$ and $\Theta$ exactly for both. Here is the worst class
# there is, *needles in a haystack*: row 0 says 0 everywhere, and each other row says 1 on one point
# of its own.

# %%
needles = np.vstack([np.zeros(10), np.eye(10)])
even = theory.FiniteClass(needles)
show(
    plots.plot_disagreement(even, 0, 0.1),
    "Needles on ten equally likely points, with row 0 as the target.",
)

# %% [markdown]
# With $n$ points, each needle is only $1/n$ away from the target, yet together they dispute
# everything: $\Theta = n$. A single 1 would settle the matter, since it names its needle. But this
# target gives only 0s, and a 0 rules out one needle and no other. So the order cannot help.

# %% [markdown]
# ### The same class, another distribution
#
# Now make each point half as likely as the one before.

# %%
skewed = theory.FiniteClass(needles, weights=0.5 ** np.arange(10))
show(
    plots.plot_disagreement(skewed, 0, 0.1),
    "The same needles, with weights that halve at each point. Grey rows are outside the ball.",
)

# %% [markdown]
# $\Theta$ falls from 10 to just under 2. A small ball now admits only the needles on rare points,
# and all those points together weigh less than twice the heaviest of them. Each tooth of the saw is
# one more needle entering the ball. The distribution matters as much as the class.

# %% tags=["check"]
expect(np.isclose(even.disagreement_coefficient(0), 10))
expect(1.99 < skewed.disagreement_coefficient(0) < 2)

# %% [markdown]
# Drag $r$ upwards, and the needles enter the ball one by one, the lightest first.

# %% tags=["widget", "nbval-skip"]
stops = [(f"{r:.3g}", r) for r in np.sort(skewed.weights).tolist()]
plots.Explorer(
    lambda axes, r: plots.plot_disagreement(skewed, 0, r, axes),
    [SelectionSlider(options=stops, description="r")],
)

# %% [markdown]
# ## Limits
#
# - $\Theta$ depends on the target, which a learner does not know. It explains a label count; it is
#   rarely available in advance.
# - It is a worst case over all radii. A narrow interval has a huge $\Theta$, yet becomes easy once
#   a single 1 has been found.
# - The closed forms are for uniform points, and separators through the origin. With an offset, a
#   separator can cut off a rare class, and behaves like a narrow interval.
#   [Notebook 19](19_your_own_class.ipynb) takes any distribution and any class.
# - $\Theta$ governs learners that query *anywhere* in the region of disagreement. One that chooses
#   within the region, as a binary search does, can do better.

# %% [markdown]
# ## Summary
#
# A label is informative only where the surviving hypotheses disagree. If they are all within $r$ of
# the target, that region has probability at most $\Theta r$.
#
# | Class and distribution | $\Theta$ |
# |---|---|
# | Thresholds, uniform | 2, or 1 at an end |
# | Intervals of width $w$, uniform | $\max(1/w, 4)$ away from the ends |
# | Separators through the origin, sphere | about $\sqrt{2\pi d}$ |
# | Needles on $n$ equally likely points | $n$ |
#
# [The next lecture](08_cal.ipynb) shows that a small $\Theta$ buys an exponential saving.

# %% tags=["no-slide"]
record(
    theta_threshold=thresholds.disagreement_coefficient(threshold),
    theta_interval=intervals.disagreement_coefficient(interval),
    mass_threshold=thresholds.disagreement_mass(threshold, radius),
    mass_interval=intervals.disagreement_mass(interval, radius),
    **{f"{shape}_over_sphere": ratio for shape, ratio in relative.items()},
)

# %% [markdown]
# ## Exercises
#
# **1.** Which intervals centred on $1/2$ have the smallest $\Theta$? Predict the answer from the
# formula, then tabulate it.

# %% tags=["solution"]
widths = [0.05, 0.1, 0.2, 0.25, 0.5, 0.9, 1.0]
thetas = [intervals.disagreement_coefficient((0.5 - w / 2, 0.5 + w / 2)) for w in widths]
pd.DataFrame({"Θ": thetas}, index=pd.Index(widths, name="w")).round(2).T

# %% [markdown] tags=["solution"]
# $\Theta$ falls as $1/w$ until $w = 1/4$, and then stays at 4. Only the whole line does better:
# neither of its ends can move outwards.

# %% [markdown]
# **2. A proof.** Prove that $\Theta \le 2$ for thresholds under *any* distribution, even one that
# gives single points a positive probability. Then test it on 200 random distributions on 12 points,
# for every target. Is 2 ever reached?

# %% [markdown] tags=["solution"]
# The target $z$ is in its own ball. So a point is in dispute exactly when some member $z'$ of the
# ball differs from $z$ there. Take the members with $z' > z$. Each differs from $z$ on $[z, z')$,
# and that set has a probability of at most $r$.
#
# These sets are *nested*. So their union is the limit of a growing sequence of them, and its
# probability is at most $r$ as well. The same holds for the sets $[z', z)$ on the other side.
# Hence $\Delta \le 2r$ for every $r$, and $\Theta \le 2$. $\blacksquare$
#
# Nesting is all that we used. The needles fail because their sets are disjoint, and so add up.

# %% tags=["solution"]
steps = np.arange(12) >= np.arange(13)[:, None]
classes = [theory.FiniteClass(steps, rng.dirichlet(np.ones(12))) for _ in range(200)]
found = [C.disagreement_coefficient(z) for C in classes for z in range(13)]
uniform = theory.FiniteClass(steps).disagreement_coefficient(6)
pd.Series({"Random weights, the largest": max(found), "Equal weights": uniform}).to_frame("Θ")

# %% [markdown] tags=["solution"]
# To reach 2, the points within some $r$ must weigh exactly $r$ on both sides. Random weights just
# miss that, and equal ones do it.

# %% tags=["solution", "check"]
expect(max(found) < 2 and np.isclose(uniform, 2))

# %% [markdown]
# **3.** A *monotone conjunction* on five bits says 1 when all the bits of some chosen set are on.
# Build this class over the 32 equally likely inputs. How does $\Theta$ depend on the number of bits
# that the target requires, and which earlier class does that remind you of?

# %% tags=["solution"]
codes = np.arange(32)
conjunctions = theory.FiniteClass((codes & codes[:, None]) == codes[:, None])
thetas = [conjunctions.disagreement_coefficient(2**bits - 1) for bits in range(6)]
pd.DataFrame({"Θ": thetas}, index=pd.RangeIndex(6, name="Bits required")).round(2).T

# %% [markdown] tags=["solution"]
# Each required bit makes the label 1 half as common, and $\Theta$ grows as the class gets rarer.
# These are the narrow intervals of the Boolean world.

# %% [markdown]
# **4.** Show that $\Theta = \pi$ for separators in three dimensions. (Archimedes knew that a band
# of a sphere has an area proportional to its height.) Then check $\Delta$ at $r = 0.1$ by sampling.

# %% tags=["solution"]
sphere = theory.Separators(3)
share = np.mean(np.abs(sphere.sample(100_000, rng)[:, 0]) <= np.sin(0.1 * np.pi))
say(f"""The height is uniform on [−1, 1], so Δ = sin πr, whose slope at 0 is π. At r = 0.1 that is
    {sphere.disagreement_mass([1, 0, 0], 0.1):.3f}, and {share:.3f} of 100,000 points fall in the
    band.""")
