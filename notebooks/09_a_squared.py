# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 9. What is left of the saving when labels are noisy?
#
# [CAL](08_cal.ipynb) saves exponentially many labels, and dies of a single wrong one. Can a learner
# tolerate noise and still beat random labelling?
#
# **Short answer.** Yes, and how far depends on the *shape* of the noise at the boundary. The A²
# algorithm (*agnostic active*; Balcan, Beygelzimer and Langford, 2006) is safe under any shape. It
# saves exponentially until the error nears the noise level $\nu$, and then a constant factor at
# most. Against the worst shape, no learner has a better rate. But if the labels next to the
# boundary stay reliable, a bolder learner keeps the exponential saving even when a fifth of them
# are wrong.
#
# As before, *the notes* are the lecture notes that we follow and correct.
#
# *Running time: about 30 seconds. The text speaks of the default parameters.*

# %%
from bisect import bisect_left
from itertools import islice

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from ipywidgets import SelectionSlider
from matplotlib.colors import LinearSegmentedColormap
from scipy import stats
from scipy.optimize import brentq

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
noise = 0.001  # ν in the comparison of costs
epsilon = 1e-4  # the excess error to reach in that comparison
delta = 0.05  # the accepted risk
bound = "chernoff"  # its bound; or "hoeffding", "dkw", "vc"
repeats = 40  # runs for a success rate

# %%
defaults = check_parameters()
rng = np.random.default_rng(seed)
thresholds, intervals = theory.Thresholds(), theory.Intervals()
threshold, interval = thresholds.check(threshold), intervals.check(interval)
theta = thresholds.disagreement_coefficient(threshold)

# %% [markdown]
# ## The agnostic problem
#
# Now no hypothesis is perfect. The target $h^*$ is the best of the class, and its error
# $\nu = \mathrm{err}(h^*)$ is the *noise rate*. We ask for a hypothesis whose *excess error*,
# $\mathrm{err}(h) - \nu$, is at most $\varepsilon$, and accept a risk $\delta$ of not getting one.

# %% [markdown]
# ### One noise rate, three shapes

# %%
kinds = {
    "Uniform flips": 0.08,
    "A ramp at the boundary": theory.BoundaryNoise(0.08),
    "A slab of near-fair coins": theory.SlabNoise(0.08, margin=0.05),
}
ax, x = plt.subplots()[1], np.linspace(0, 1, 4001)
for (name, kind), dashes in zip(kinds.items(), ["-", "--", ":"], strict=True):
    flips = theory.Oracle(thresholds, threshold, kind).flips.chance(x)
    ax.plot(x, np.abs(thresholds.predict(threshold, x) - flips), dashes, lw=2.5, label=name)
ax.set(xlabel="x", ylabel="P(y = 1 | x)"), ax.legend(loc="lower right")
show(
    ax,
    f"Three kinds of noise around the threshold {threshold:g}, each with ν = 0.08.",
)

# %% [markdown]
# Under uniform flips every label is fairly reliable, even next to the threshold. The ramp and the
# slab put all their noise exactly where an active learner ends up looking, and there the labels are
# nearly coin tosses. A² must work for all three, knowing only $\nu$.

# %% [markdown]
# ## Evidence instead of proof
#
# One mistake no longer convicts a hypothesis. Instead we put a confidence interval around each
# hypothesis's error.
#
# **Definition.** Functions $\mathrm{LB}$ and $\mathrm{UB}$ are *legal* if, for every distribution,
# every $m$ and every $\delta < 1/2$, a sample $S$ of $m$ labelled points satisfies, with
# probability at least $1 - \delta$,
# $$\mathrm{LB}(S, h, \delta) \le \mathrm{err}(h) \le \mathrm{UB}(S, h, \delta)
#   \quad \text{for all } h \in C \text{ at once.}$$
#
# $\mathrm{LB} = 0$ and $\mathrm{UB} = 1$ are legal too, and useless. So we also need the bounds'
# **radius** $\mathrm{rad}(m)$: the furthest that either can lie from the sample error.

# %% [markdown]
# ### Four legal bounds
#
# Each allows the true error $p$ to differ from the sample error $\hat p$ by so much:
#
# | Name | Allows | For |
# |---|---|---|
# | `vc` | $\sqrt{8\,(d_\text{VC} \ln(2em/d_\text{VC}) + \ln(4/\delta))/m}$ | any VC class |
# | `dkw` | $2 \sqrt{\ln(2/\delta)/(2m)}$ | thresholds (intervals: 2.5 times that) |
# | `hoeffding` | $\sqrt{\ln(2M/\delta)/(2m)}$ | $M$ hypotheses |
# | `chernoff` | $\mathrm{KL}(\hat p \,\Vert\, p) \le \ln(2M/\delta)/m$ | $M$ hypotheses |

# %% [markdown]
# > **Correction to the notes.** Their VC bound has an unnamed constant and the term
# > $d_\text{VC} \ln(m/d_\text{VC})$, which is negative for $m < d_\text{VC}$. The logarithm needs a
# > factor $e$ inside it, and for so few points the only safe interval is $[0, 1]$.

# %% [markdown]
# ### From finitely many hypotheses to all thresholds
#
# `hoeffding` and `chernoff` count hypotheses, and there are infinitely many thresholds. Rounding a
# threshold to a grid does not help: it changes the true error little, but nothing yet limits how
# many *sample* points lie between the two.
#
# So we **bracket**. Cut the line at the $m$-quantiles of the distribution. All the thresholds in
# one cell make at least the mistakes that they share, and at most those that any of them makes.
# These two sets are fixed before the sample is drawn, and differ by a probability of at most $1/m$.
#
# Bound the inner set's probability from above and the outer set's from below, and widen the result
# by $1/m$: that covers the whole cell. So $M = m + 1$ will do. An interval has two ends, and takes
# $M = (m + 1)^2$ and $2/m$.

# %% [markdown]
# ### How wide are the bounds?

# %%
sizes = np.geomspace(30, 1e6, 40).astype(int)
ax = plt.subplots(figsize=(9, 3.6))[1]
for (name, b), dashes in zip(theory.BOUNDS.items(), ["-.", "--", ":", "-"], strict=True):
    width = [
        b.upper(thresholds, 0.02, m, delta) - b.lower(thresholds, 0.02, m, delta) for m in sizes
    ]
    ax.plot(sizes, width, dashes, label=name)
ax.set(xlabel="Labels m", ylabel="UB − LB")
plots.log_axis(ax, "xy"), ax.legend(loc="best")
show(ax, f"The width of each interval for a threshold with a sample error of 2%, at δ = {delta:g}.")

# %% [markdown]
# All four shrink as about $1/\sqrt m$, so a bound half as wide saves three quarters of the labels.
# The VC bound pays for its generality. Only `chernoff` knows that a small error has a small
# variance, which will matter when we compare with passive learning.

# %% [markdown]
# ## The algorithm
#
# **Algorithm 2 (A²).** Given $\nu$, $\Theta$, $\varepsilon$ and $\delta$, start with $V = C$. While
# $\Delta(V) \ge 8\Theta\nu$ and $\Delta(V) > \varepsilon$, play a round:
#
# 1. Buy the labels of $k$ points drawn from $\mathrm{DIS}(V)$. Call them $S$.
# 2. Keep the hypotheses that might still be the best:
#    $V \leftarrow \{h \in V : \mathrm{LB}(S, h, \delta') \le \min_{h' \in V} \mathrm{UB}(S, h',
#    \delta')\}$.
#
# If now $\Delta(V) \le \varepsilon$, return any member of $V$. Otherwise buy a *final sample* of
# $k'$ labels in $\mathrm{DIS}(V)$, and return the member with the fewest mistakes on it.

# %% [markdown]
# ### Sharing the risk
#
# There are at most $N$ rounds, and each sample takes an equal share of the risk:
# $$N = \max\Big(0, \Big\lfloor \log_2 \frac1{\max(8\Theta\nu, \varepsilon)} \Big\rfloor + 1\Big),
#   \qquad \delta' = \frac{\delta}{N + 1}.$$
#
# > **Corrections to the notes.** They leave $\varepsilon$ out of the inputs and out of the loop's
# > condition, so at $\nu = 0$ their loop never ends. Their $\delta'$ divides by zero, or turns
# > negative, when $\nu$ is large. And they take the least upper bound over an undefined "$H$": it
# > must be over $V$, as we will see.

# %% [markdown]
# ### The rounds in code
#
# A `plan` holds the numbers that are fixed in advance. Both bounds rise with the number of
# mistakes, so a round keeps the hypotheses with at most so many mistakes.


# %%
def eliminate(V, oracle, plan):
    for _ in range(plan.most_rounds):
        if V.mass < plan.noise_floor or V.mass <= plan.epsilon:  # the floor is 8Θν
            break
        S = V.survey(oracle, plan.k)
        _, fewest = V.best(S)
        cut = plan.upper(fewest, plan.k)
        V = V.keep(S, max(m for m in range(plan.k + 1) if plan.lower(m, plan.k) <= cut))
    return V


# %% [markdown]
# ### A run in slow motion
#
# To watch it work we pick a loose bound and a small $k$, which make the bounds wide enough to see.
# `theory.a_squared` plays the same rounds as `eliminate`, and then takes the final sample.

# %%
slow = theory.a_squared(thresholds, threshold, 0.005, 1e-3, delta, seed, bound="hoeffding", k=500)
ours = eliminate(
    thresholds.candidates(), theory.Oracle(thresholds, threshold, 0.005, seed), slow.plan
)
assert ours.mass == slow.space.mass
table = slow.rounds[["phase", "labels", "mass_before", "mass_after", "target_kept"]]
table = table.round(3).assign(labels=table.labels.map("{:,}".format))
table.set_axis(["Phase", "Labels", "Δ before", "Δ after", "h* kept"], axis=1)

# %% [markdown]
# ### The first round

# %%
show(
    plots.plot_a_squared_round(slow, 1),
    """Thresholds, with uniform flips, ν = 0.005, ε = 0.001 and k = 500. Left: each threshold's
    sample error, in its band from LB to UB. Right: Δ by round.""",
)

# %% [markdown]
# The least upper bound is the lowest point of the band's *upper* edge: some threshold is certainly
# that good. Where the band's *lower* edge lies above it, a threshold is certainly worse than that
# one, so it is not $h^*$. The green bar holds the rest.

# %% [markdown]
# ### The final sample

# %%
show(
    plots.plot_a_squared_round(slow, len(slow.rounds)),
    "The last sample of the same run. The horizontal axis is magnified to what remains of DIS(V).",
)

# %% [markdown]
# The rounds have ended because $\Delta$ is below $8\Theta\nu$. The final step ignores the band and
# takes the lowest point of the curve, whose excess error is far below $\varepsilon$.

# %% tags=["check"]
expect(not defaults or (slow.space.mass < slow.plan.noise_floor and slow.excess_error < 1e-4))

# %% [markdown]
# ### Round by round
#
# Step through the rounds. Unless a bound fails, the target is always among those kept.

# %% tags=["widget", "nbval-skip"]
plots.a_squared_stepper(slow)

# %% [markdown]
# ### Intervals have two valleys

# %%
wide = interval if interval[1] - interval[0] > 0.19 else (0.4, 0.6)
instead = "" if wide == interval else f"; {list(interval)} is too narrow for so small a k"
ramp = theory.BoundaryNoise(0.002)
interval_run = theory.a_squared(intervals, wide, ramp, 1e-3, delta, seed, bound="hoeffding", k=5000)
show(
    plots.plot_a_squared_round(interval_run, 2),
    f"""The second sample for the interval {list(wide)}, with a ramp of noise, ν = 0.002, ε = 0.001
    and k = 5,000{instead}. Each end's range is magnified separately.""",
)

# %% [markdown]
# A hypothesis now has two ends, so for each position of one end we draw the best that the other can
# do. We keep a range for each end. That is a little more than the survivors, but it has the same
# region of disagreement, and the proof needs nothing else.

# %% [markdown]
# ### Why the rounds must stop
#
# Step on, and the valleys' floors rise: the noise fills more and more of the shrinking region.

# %% tags=["widget", "nbval-skip"]
plots.a_squared_stepper(interval_run)

# %% [markdown]
# ## Why it works
#
# **Theorem 2.** Take legal bounds, at the risk $\delta'$. Let each round have $k$ labels, and the
# final sample, drawn from a region of probability $\Delta$, have $k'$, where
# $$\mathrm{rad}(k) < \frac1{16\Theta}, \qquad \mathrm{rad}(k') \le \frac\varepsilon{2\Delta}.$$
# Then, with probability at least $1 - \delta$, A² buys at most $Nk + k'$ labels and returns a
# hypothesis with an error of at most $\nu + \varepsilon$. With the VC bound, that many labels is
# $$\tilde O\Big(\Theta^2 d_\text{VC} \Big(\log\frac1{\max(\nu, \varepsilon)} +
# \frac{\nu^2}{\varepsilon^2}\Big)\Big),$$
# where $\tilde O$ hides logarithms of $\Theta$, of $\nu/\varepsilon$ and of $1/\delta'$.

# %% [markdown]
# ### Both terms count
#
# The rounds cost $\log(1/\nu)$ and the final sample $\nu^2/\varepsilon^2$, each times
# $\Theta^2 d_\text{VC}$.

#
# > **Correction to the notes.** They suppose that $\varepsilon \le \nu$, and state the second term
# > alone. But that does not remove the first: at $\varepsilon = \nu$ the second is a constant,
# > while the first grows without limit as $\nu$ falls. On thresholds with the VC bound, the rounds
# > cost over four times as much at $\varepsilon = \nu = 10^{-9}$ as at $10^{-3}$, and are then
# > nearly all of the labels.


# %% tags=["no-slide"]
def in_rounds(run):
    return sum(step.labels for step in run.history if step.cut is not None)


# %% tags=["check"]
coarse, fine = (
    theory.a_squared(thresholds, threshold, rate, rate, delta, seed, bound="vc")
    for rate in (1e-3, 1e-9)
)
expect(not defaults or in_rounds(fine) > max(4 * in_rounds(coarse), 0.95 * fine.n_labels))

# %% [markdown]
# ### The proof: the target survives
#
# Suppose that the bounds hold on all $N + 1$ samples, which has probability at least $1 - \delta$.
# Write $\mathrm{err}_V$ for the error *within* $\mathrm{DIS}(V)$.
#
# **Step 1.** Outside the region all members of $V$ agree, so they make the same mistakes there, and
# $$\mathrm{err}(h) - \mathrm{err}(h^*)
#   = \Delta \cdot \big(\mathrm{err}_V(h) - \mathrm{err}_V(h^*)\big).$$
# So $h^*$ is the best *member of $V$* within the region too. For every $h \in V$,
# $$\mathrm{LB}(h^*) \le \mathrm{err}_V(h^*) \le \mathrm{err}_V(h) \le \mathrm{UB}(h),$$
# and $h^*$ is kept.

# %% [markdown]
# ### The proof: bad hypotheses stand out
#
# **Step 2.** As for CAL, call $h$ *bad* if its distance from the target, $\rho(h, h^*)$, is at
# least $\Delta/(2\Theta)$. At worst all the noise is inside the region, and the loop runs only
# while $\Delta \ge 8\Theta\nu$, so
# $$\mathrm{err}_V(h^*) \le \frac\nu\Delta \le \frac1{8\Theta}.$$
# Wherever $h$ and $h^*$ differ, one of them is wrong. Hence, for a bad $h$,
# $$\mathrm{err}_V(h) \ge \frac1{2\Theta} - \mathrm{err}_V(h^*) \ge \frac3{8\Theta}.$$

# %% [markdown]
# ### The proof: each round halves Δ

# %%
ax = plt.subplots(figsize=(9, 2.4))[1]
ax.errorbar(
    [1.5, 2.5], [1, 0], xerr=0.5, fmt="o", color=BLUE, capsize=8, label="LB, sample error, UB"
)
ax.plot([1, 3], [1, 0], "k*", ms=15, zorder=3, label="True error")
ax.axvline(2, color=GREY, ls="--", lw=1)
ax.set_xticks([1, 2, 3], ["1/(8Θ)", "2/(8Θ)", "3/(8Θ)"])
ax.set_yticks([1, 0], ["h*", "A bad h"])
ax.set(xlim=(0.7, 3.3), ylim=(-0.6, 1.6), xlabel="Error within DIS(V)")
ax.legend(loc="upper right", fontsize=12)
show(ax, "The unluckiest sample that the bounds allow, at a radius of 1/(16Θ).")

# %% [markdown]
# **Step 3.** A sample error can be one radius from the truth, and its bound one radius further. As
# $\mathrm{rad}(k) < 1/(16\Theta)$, four radii fit into the gap of $2/(8\Theta)$. So no bad
# hypothesis survives, and the new $\Delta$ is at most $\Theta \cdot \Delta/(2\Theta) = \Delta/2$.

# %% [markdown]
# ### The proof: the final sample is magnified
#
# **Step 4.** By step 1, an excess error of $\varepsilon$ overall is an excess of
# $\varepsilon/\Delta$ within the region. The best fit is within two radii of the best, and
# $2\,\mathrm{rad}(k') \le \varepsilon/\Delta$. If $\Delta \le \varepsilon$, any member will do.
#
# It remains to count. The VC radius is about $\sqrt{d_\text{VC}/m}$, and $N$ halvings end the
# loop. A final sample is bought only if they leave $\Delta < 8\Theta\nu$, so
# $$k = \tilde O(\Theta^2 d_\text{VC}), \qquad
#   k' = \tilde O\Big(\frac{d_\text{VC}\,\Delta^2}{\varepsilon^2}\Big)
#      = \tilde O\Big(\frac{\Theta^2 d_\text{VC}\,\nu^2}{\varepsilon^2}\Big). \qquad \blacksquare$$

# %% [markdown]
# ### What the proof shows
#
# Passive learning is A²'s final sample with $\Delta = 1$. All that the rounds achieve is to magnify
# the problem by $1/\Delta$, at a price per round that does not depend on $\Delta$.
#
# > **Two refinements of the notes.** They leave a margin of $1/(8\Theta)$ on each side of the gap,
# > and give $k$ up to a constant. To run the algorithm we need that constant: each margin must hold
# > two radii, hence $1/(16\Theta)$. And we size $k'$ by the $\Delta$ actually reached, which is
# > often far below their $8\Theta\nu$.
#
# A radius need only cover the errors that the proof compares. They are small, and `chernoff`
# profits from that. The notebook proves it, under "The radius of `chernoff`".

# %% [markdown] tags=["no-slide"]
# ### The radius of `chernoff`
#
# Over all errors, `chernoff` has Hoeffding's radius. But A² sizes its samples by a smaller one,
# which holds only below a *ceiling* $c$. Put $L = \ln(2M/\delta')/m$ and $t = \min(c, 1/2)$, let
# $s$ be the brackets' slack, and define
# $$R = a + s, \qquad a = \sqrt{2\,t(1 - t)\,L}.$$
# A round takes $c = 3/(8\Theta)$ and $R < 1/(16\Theta)$. The final sample takes
# $c = (\nu + \varepsilon)/\Delta$ and $2R \le \varepsilon/\Delta$. We show that steps 3 and 4 still
# hold. Write LB and UB as functions of the sample error $q$. Both rise with it.
#
# **The bounds are legal.** By Chernoff's inequality, the share $q$ of the sample in a fixed set of
# probability $p$ has $q < p$ and $\mathrm{KL}(q \Vert p) > L$ with probability at most
# $e^{-mL} = \delta'/(2M)$, and likewise for $q > p$. Use the first for the $M$ inner sets of the
# brackets, and the second for the $M$ outer ones.
#
# **Lemma.** If $q \le c$, then $\mathrm{LB}(q) \ge q - R$. If $q + R \le c$, then
# $\mathrm{UB}(q) \le q + R$.
#
# *Proof.* $\mathrm{KL}(q \Vert p)$ is 0 at $p = q$, and its derivative in $p$ is
# $(p - q)/(p(1 - p))$. Below $c$ that denominator is at most $t(1 - t)$. So if $p$ and $q$ are both
# at most $c$,
# $$\mathrm{KL}(q \Vert p) = \int_q^p \frac{x - q}{x(1 - x)}\,dx
#   \ge \frac{(p - q)^2}{2\,t(1 - t)},$$
# which is $L$ at $p = q \pm a$. Further from $q$ the divergence only grows. So no $p$ beyond
# $q \pm a$ is allowed, and the slack adds $s$. $\square$
#
# **The target looks good.** Suppose that the bounds hold, and that $h^*$ has the error $p^*$ within
# the region. In both kinds of sample, $p^* + 2R \le c$. Were its sample error above $p^* + R$, the
# lemma, applied just above $p^* + R$, would put its LB above $p^*$. So its sample error is at most
# $p^* + R$, and any hypothesis with so few mistakes has
# $$\mathrm{UB} \le \mathrm{UB}(p^* + R) \le p^* + 2R.$$
#
# **Step 4.** The best fit is such a hypothesis, so its error is at most
# $p^* + 2R \le p^* + \varepsilon/\Delta$.
#
# **Step 3.** The least upper bound is at most $p^* + 2R < 2/(8\Theta)$. A bad hypothesis has an
# error of at least $c$. Were its sample error below $c - R$, the lemma would put its UB below $c$.
# So its sample error is at least $c - R$, and
# $$\mathrm{LB} \ge \mathrm{LB}(c - R) \ge c - 2R > \frac2{8\Theta}.$$
# It is removed, however far above the ceiling its error lies. $\blacksquare$

# %% [markdown]
# ### Why the minimum must be over V
#
# The proof compared $h^*$ with members of $V$ only. A hypothesis eliminated for its mistakes
# *elsewhere* can be perfect inside today's region. Here is an example built to show it, with three
# points, all truly labelled 0, and three hypotheses:
#
# | Point | 0 | 1 | 2 |
# |---|---|---|---|
# | Its probability | 0.001 | 0.008 | 0.991 |
# | The one hypothesis that errs on it | $h_0$, the target | $h_1$ | $h_2$ |

# %% tags=["no-slide"]
trap = theory.FiniteClass(np.eye(3), weights=[0.001, 0.008, 0.991])
flips = [1, 0, 0]  # hypothesis 0 is the best, and is always wrong on point 0
plan = theory.a_squared(trap, 0, flips, 1e-3, delta, bound="hoeffding", k=3000).plan


def target_survives(rivals):
    V, oracle = trap.candidates(), theory.Oracle(trap, 0, flips, rng)
    while len(V.members) and V.mass >= plan.noise_floor:
        S = V.survey(oracle, plan.k)
        cut = min(plan.upper(mistakes, plan.k) for mistakes in rivals(V).mistakes(S))
        V = V.keep(S, max(m for m in range(plan.k + 1) if plan.lower(m, plan.k) <= cut))
    return V.contains(0)


# %% [markdown]
# The first round removes $h_2$, and the region becomes the two light points. There the target errs
# on a ninth of the labels, while the hopeless $h_2$ errs on none, and convicts it. With the minimum
# over $V$, the target survives all of 40 runs. With the minimum over the whole class, it survives
# **none**.
#
# Thresholds cannot show this: within a gap, a threshold outside it acts just like the one at its
# end.

# %% tags=["check"]
over_v = sum(target_survives(lambda V: V) for _ in range(repeats))
over_c = sum(target_survives(lambda V: trap.candidates()) for _ in range(repeats))
expect(not defaults or (over_v, over_c) == (40, 0))

# %% [markdown]
# ## The theorem on trial
#
# We repeat A² at $\varepsilon = 0.001$ with the bound `chernoff`, from no noise to so much that the
# loop never starts. The last row is a control, whose final sample is cut to ten labels.

# %% tags=["no-slide"]
codes = np.arange(32)
conjunctions = theory.FiniteClass((codes & codes[:, None]) == codes[:, None])
inner = min(max(threshold, 0.1), 0.9)  # at an end of the line, even a blind guess can be right
trials = {
    "Thresholds, ν = 0": (thresholds, threshold, 0.0, {}),
    "Thresholds, flips, ν = 0.01": (thresholds, threshold, 0.01, {}),
    "Thresholds, ramp, ν = 0.01": (thresholds, threshold, theory.BoundaryNoise(0.01), {}),
    "Thresholds, slab, ν = 0.01": (thresholds, threshold, theory.SlabNoise(0.01, 0.1), {}),
    "Thresholds, flips, ν = 0.2": (thresholds, threshold, 0.2, {}),
    "Intervals, ramp, ν = 0.005": (intervals, interval, theory.BoundaryNoise(0.005), {}),
    "Conjunctions of 5 bits, ν = 0.01": (conjunctions, 3, 0.01, {}),
    "Control: flips, ν = 0.01, k′ = 10": (thresholds, inner, 0.01, {"k_final": 10}),
}


# %% tags=["no-slide"]
def judge(C, target, kind, settings):
    runs = [theory.a_squared(C, target, kind, 1e-3, delta, rng, **settings) for _ in range(repeats)]
    rounds = [[step for step in r.history if step.cut is not None] for r in runs]
    return {
        "Rounds": np.mean([len(steps) for steps in rounds]),
        "Labels": plain(np.mean([r.n_labels for r in runs]), in_full=(1, 1e9)),
        "h* kept": sum(r.space.contains(target) for r in runs),
        "Always halved": sum(all(s.after.mass <= s.before.mass / 2 for s in ss) for ss in rounds),
        "Within ε": sum(r.excess_error <= 1e-3 for r in runs),
    }


# %%
verdicts = pd.DataFrame.from_dict({name: judge(*t) for name, t in trials.items()}, orient="index")
verdicts.round(1)

# %% [markdown]
# Rounds and labels are means; the rest count runs out of 40. The theorem promises that 95% end
# within $\varepsilon$, and all do. Most runs of the control do not.

# %% tags=["check"]
*within, control = verdicts["Within ε"] / repeats
success = np.mean(within)
expect(not defaults or (success == 1 and control < 0.5))

# %% [markdown]
# ## Where A² wins, and where it loses
#
# First compare guarantee with guarantee. The passive learner buys as many labels as *the same
# bound* needs to promise the same $\varepsilon$ and $\delta$.

# %%
run = theory.a_squared(thresholds, threshold, noise, epsilon, delta, seed, bound=bound)
rival = theory.passive_labels(thresholds, noise, epsilon, delta, bound)
show(
    plots.plot_a_squared_cost(run, rival),
    f"""One run on thresholds with uniform flips, the bound `{bound}` and the theorem's own k. Left:
    Δ by round. Right: where the labels went.""",
)

# %% [markdown]
# The rounds are an entrance fee for a smaller final sample. Here the fee is repaid many times over.

# %% tags=["check"]
expect(not defaults or rival - run.n_labels > 5 * in_rounds(run) > 0)

# %% [markdown]
# ### Try other problems
#
# Raise $\nu$ until $8\Theta\nu$ leaves no room for a round, or $\varepsilon$ until the fee outgrows
# the saving.

# %% tags=["widget", "nbval-skip"]
plots.a_squared_explorer(threshold, noise, epsilon, delta, seed, bound)

# %% [markdown]
# ### A map of wins and losses

# %% tags=["no-slide"]
rates = [0, 0.001, 0.003, 0.01, 0.03, 0.05, 0.1, 0.2]
accuracies = [1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3]


def advantage(nu, accuracy, name):
    active = theory.a_squared(thresholds, threshold, nu, accuracy, delta, rng, bound=name)
    return theory.passive_labels(thresholds, nu, accuracy, delta, name) / active.n_labels


maps = {
    name: pd.DataFrame(
        [[advantage(nu, e, name) for e in accuracies] for nu in rates], rates, accuracies
    )
    for name in ("vc", "chernoff")
}


# %% tags=["no-slide"]
def short(ratio):
    """Two significant digits in about four characters: 1/30, 0.35, 27 or 1.8k."""
    if ratio < 0.1:
        return f"1/{short(1 / ratio)}"
    rounded = float(f"{ratio:.2g}")
    return f"{rounded:g}" if rounded < 1000 else f"{rounded / 1000:g}k"


def plot_win_map(ratios, ax):
    """Passive labels over A²'s, with a row for each ν and a column for each ε.

    Blue cells are wins for A² and orange cells losses.
    """
    colours = LinearSegmentedColormap.from_list("wins", [VERMILION, "white", BLUE])
    logs = np.log10(ratios.to_numpy())
    strength = np.sign(logs) * np.sqrt(np.abs(logs) / 4)  # so that a factor of 2 shows
    ax.imshow(strength, cmap=colours, vmin=-1, vmax=1, origin="lower", aspect="auto")
    for (row, column), ratio in np.ndenumerate(ratios.to_numpy()):
        ink = "white" if abs(strength[row, column]) > 0.7 else INK
        ax.text(column, row, short(ratio), ha="center", va="center", fontsize=12, color=ink)
    ax.set_xticks(range(ratios.shape[1]), [f"{e:g}" for e in ratios.columns], rotation=45)
    ax.set_yticks(range(ratios.shape[0]), [f"{nu:g}" for nu in ratios.index])
    ax.set(xlabel="Accuracy ε", ylabel="Noise ν", ylim=(-0.5, len(ratios) + 0.6))
    parts.key(ax, {"A² wins": parts.shade(BLUE, 0.7), "A² loses": parts.shade(VERMILION, 0.7)})
    return ax


# %%
figure, axes = plt.subplots(1, 2, figsize=(10.5, 4.5))
for ax, (name, ratios) in zip(axes, maps.items(), strict=True):
    plot_win_map(ratios, ax).set_title(f"Both use the bound “{name}”")
show(
    figure,
    """Passive labels divided by A²'s, on thresholds with uniform flips; one run a cell, and k means
    thousands.""",
    save_as="09_win_map",
)

# %% [markdown]
# With little noise and a small $\varepsilon$, **A² wins** (blue). With a large $\varepsilon$ **it
# loses** (orange), worst where the passive learner needs fewer labels than one round. Above
# $\nu = 1/16$ **they tie**: A² plays no round, and is itself passive.
#
# A loose bound flatters A². In the bottom left corner, `vc` shows a win by a factor of over
# 100,000, and `chernoff` by 100. A bound that ignores variance charges the passive learner
# $1/\varepsilon^2$ where $1/\varepsilon$ would do.
#
# Going left along a row, the win grows until $\varepsilon$ is well below $\nu$. Then both learners
# pay $1/\varepsilon^2$, and it levels off, as in the rows from $\nu = 0.01$ up. The bottom row,
# and on the right the one above it, are still climbing at the map's edge.

# %% tags=["check"]
vc, tight = maps["vc"], maps["chernoff"]
expect(not defaults or (vc.iloc[0, 0] > 1e5 and short(tight.iloc[0, 0]) == "100"))
expect(not defaults or tight.iloc[1, 0] > 2 * tight.iloc[1, 1])
for ratios in maps.values():
    climb = ratios[1e-4] / ratios[3e-4]
    expect(not defaults or climb.loc[0.01:].max() < 1.5 < 2 < climb.loc[0])
    expect(not defaults or ((ratios.loc[0.1:] == 1).all(axis=None) and ratios[0.3].min() < 0.1))

# %% [markdown]
# ## The labels really needed
#
# So far we have compared prescriptions. Plotting the prescribed $k'$ against $\nu^2/\varepsilon^2$
# would confirm only our own formula. So we now *measure*: we search for the smallest sample with
# which the best fit is within $\varepsilon$ in a share $1 - \delta$ of the runs, both for A²'s
# final sample and for passive learning.


# %% tags=["no-slide"]
def needed(V, kind, accuracy, guess):
    def succeeds(labels, trial):
        oracle = theory.Oracle(thresholds, inner, kind, seed=[seed, trial])
        answer, _ = V.best(V.survey(oracle, labels))
        return oracle.excess_error(answer) <= accuracy

    return theory.labels_needed(succeeds, delta, 3 * repeats // 2, guess)


# %% tags=["no-slide"]
nu, targets = 0.01, [1e-3, 1e-4, 1e-5]
kinds = {
    "Uniform flips": lambda accuracy: nu,
    "Ramp": lambda accuracy: theory.BoundaryNoise(nu),
    "Slab": lambda accuracy: theory.SlabNoise(nu, 2 * accuracy / (nu + 4 * accuracy)),
}

# %% [markdown]
# We try all three shapes at $\nu = 0.01$. The slab is an adversary's choice: as $\varepsilon$
# shrinks, its coins become fairer, by just so much that their bias still matters.

# %% tags=["no-slide"]
rows = []
for name, kind_at in kinds.items():
    final = 10
    for accuracy in targets:
        kind = kind_at(accuracy)
        active = theory.a_squared(thresholds, inner, kind, accuracy, delta, rng)
        final = needed(active.space, kind, accuracy, guess=20 * final)
        passive = needed(thresholds.candidates(), kind, accuracy, round(final / active.space.mass))
        prescribed, fee = active.history[-1].labels, in_rounds(active)
        rows.append((name, 1 / accuracy, final, passive, prescribed, fee, active.space.mass))
columns = ["noise", "inverse", "final", "passive", "prescribed", "fee", "mass"]
measured = pd.DataFrame(rows, columns=columns)
shapes = dict(list(measured.groupby("noise", sort=False)))


# %% tags=["no-slide"]
def exponent(x, y):
    """The power of x at which y grows."""
    return np.polyfit(np.log(x), np.log(y), 1)[0]


slopes = {name: exponent(m.inverse, m.final) for name, m in shapes.items()}

# %% [markdown]
# ### Three shapes, three exponents

# %%
figure, axes = plt.subplots(1, 3, figsize=(10.5, 4), sharey=True)
for ax, (name, m) in zip(axes, shapes.items(), strict=True):
    ax.plot(m.inverse, m.prescribed + m.fee, ":", color=BLUE, label="A², prescribed")
    ax.plot(m.inverse, m.passive, "s-", color=GREY, label="Passive, measured")
    ax.plot(m.inverse, m.final + m.fee, "o-", color=BLUE, label="A², measured")
    ax.plot(m.inverse, m.final, "o--", color=BLUE, mfc="white", label="its final sample alone")
    ax.set(title=name, xlabel="1/ε")
    plots.log_axis(ax, "xy")
axes[0].set_ylabel("Labels")
figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=4, fontsize=12)
show(
    figure,
    f"""The threshold {inner:g} at ν = {nu}: the labels with which at most
    {int(delta * (3 * repeats // 2))} of {3 * repeats // 2} runs fail, which is a rough measure.
    A²'s total includes its prescribed rounds.""",
)

# %% [markdown]
# The final sample that is really needed grows as $1/\varepsilon$ to a power of about **1** under
# uniform flips, **1.5** under the ramp and **2** under the slab. The theorem charges a power of 2
# for all three.

# %% tags=["check"]
expect(not defaults or np.allclose(list(slopes.values()), [1, 1.5, 2], atol=0.15))

# %% [markdown]
# ### A² changes the constant, not the rate
#
# - Passive learning typically needs about 15 times as many labels as A²'s final sample. That is
#   close to $1/\Delta$, by which the rounds have magnified the problem.
# - With the rounds paid for, A² beats the measured passive learner on eight of the nine problems,
#   by a factor of up to about 20.
# - A guarantee is dear: the prescribed $k'$ is always over 100 times what was needed.
#
# Two questions remain. Where do the three exponents come from? And could any learner lower them?

# %% tags=["check"]
shrunk, magnified = (measured.passive / measured.final).median(), 1 / measured.mass.median()
saving = measured.passive / (measured.final + measured.fee)
expect(not defaults or np.allclose([shrunk, magnified, saving.max()], [15, shrunk, 20], rtol=0.2))
expect(
    not defaults or ((saving > 1).sum() == 8 and all(measured.prescribed > 100 * measured.final))
)

# %% [markdown]
# ## The shape of the noise sets the rate
#
# Write $\eta(x) = P(y = 1 \mid x)$, and call $\beta(x) = |2\eta(x) - 1|$ the label's **bias**. It
# is 1 for a sure label and 0 for a fair coin.
#
# From here on, suppose that $h^*$ gives every point its likelier label, as it does under all three
# shapes. To give a point the other label costs just its bias, so
# $$\mathrm{err}(h) - \nu = E\big[\beta(x) \cdot [h(x) \ne h^*(x)]\big].$$
#
# Where the bias is small, the right label is hard to find, and matters little. The rate depends on
# which of the two effects wins, and $\nu$ says nothing about that.

# %% [markdown]
# ### Massart's and Tsybakov's conditions
#
# **Massart's condition:** the bias is never below some $\beta_0 > 0$. Then a hypothesis pays in
# proportion to its distance $\rho$ from the target. Uniform flips have $\beta_0 = 1 - 2\nu$.
#
# **Tsybakov's condition** lets the bias fade at the boundary, but not too fast. For some $c > 0$
# and $\kappa \ge 1$, and every $h$,
# $$\mathrm{err}(h) - \nu \ge c \, \rho(h, h^*)^\kappa.$$
# A threshold $z$ meets it if the bias grows as $|x - z|^{\kappa - 1}$. So Massart's condition is
# $\kappa = 1$, and the ramp is $\kappa = 2$.
#
# Each slab meets Massart's condition, but the adversary lowers $\beta_0$ along with $\varepsilon$.
# No $c$ and $\kappa$ serve all the slabs: we write $\kappa = \infty$.

# %% [markdown]
# ### How far off may we be?
#
# The **tolerance** $t$ is the distance at which the excess error reaches $\varepsilon$. It shrinks
# as $\varepsilon^{1/\kappa}$.

# %% tags=["no-slide"]
inwards = 1 if inner <= 0.5 else -1


def excess_at(kind, distance):
    oracle = theory.Oracle(thresholds, inner, kind)
    return oracle.excess_error(inner + inwards * distance)


def tolerance(kind, accuracy):
    return brentq(lambda distance: excess_at(kind, distance) - accuracy, 0, 0.5)


measured["t"] = [tolerance(kinds[m.noise](1 / m.inverse), 1 / m.inverse) for m in measured.iloc]

# %%
figure, (left, right) = plt.subplots(1, 2, figsize=(10.5, 3.8))
near, distances = np.linspace(0, 0.05, 501), np.geomspace(2e-5, 0.05, 80)
for (name, kind_at), dashes in zip(kinds.items(), ["-", "--", ":"], strict=True):
    kind = kind_at(1e-4)
    chance = theory.Oracle(thresholds, inner, kind).flips.chance(inner + inwards * near)
    (line,) = left.plot(near, 1 - 2 * chance, dashes, lw=2.5, label=name)
    right.plot(distances, [excess_at(kind, x) for x in distances], dashes, lw=2.5)
    right.plot(tolerance(kind, 1e-4), 1e-4, "o", ms=10, color=line.get_color())
right.axhline(1e-4, color=INK, lw=1, label="ε")
right.plot([], [], "o", ms=10, color=GREY, label="Tolerance t")
left.set(xlabel="Distance from the target", ylabel="Bias β")
right.set(xlabel="Distance from the target", ylabel="Excess error", ylim=(1e-7, 0.1))
plots.log_axis(right, "xy")
left.legend(loc="lower right", fontsize=12), right.legend(loc="upper left", fontsize=12)
show(
    figure,
    f"""The three shapes at ν = {nu}, with the slab that is made for ε = 0.0001. All curves are
    exact. On the right, the slope of the flips and of the ramp is κ.""",
)

# %% [markdown]
# ### From the tolerance to the labels
#
# We must tell $h^*$ from a rival at the distance $t$. Only labels between the two help, and their
# mean bias is $\varepsilon/t$.
#
# The mean of $n$ tosses strays by about $1/\sqrt n$, so to see a bias of $\varepsilon/t$ takes
# about $t^2/\varepsilon^2$ of them. If we sample from a region of probability $\Delta$, only a
# share $t/\Delta$ of our labels falls between the two. So we expect to need
# $$m \approx \frac\Delta t \cdot \frac{t^2}{\varepsilon^2} = \frac{\Delta \, t}{\varepsilon^2}
#   \;\propto\; \Delta \Big(\frac1\varepsilon\Big)^{2 - 1/\kappa}$$
# labels. For $\kappa = 1$, $2$ and $\infty$, the exponent is **1, 1.5 and 2**. This is a rule of
# thumb, not a proof, so we test it.

# %% [markdown]
# ### One rule for all the measurements

# %%
measured["rule"] = measured.t * measured.inverse**2
figure, axes = plt.subplots(1, 3, figsize=(10.5, 3.8), sharey=True)
predicted = {}
for ax, (name, m) in zip(axes, measured.groupby("noise", sort=False), strict=True):
    predicted[name] = exponent(m.inverse, m.rule)
    ax.plot(m.inverse, m.rule, color=GREY, label="t/ε²")
    ax.plot(m.inverse, m.passive, "s", ms=8, color=GREY, label="Passive, measured")
    ax.plot(m.inverse, m.mass * m.rule, color=BLUE, label="Δ t/ε²")
    ax.plot(m.inverse, m.final, "o", ms=8, color=BLUE, label="A²'s final sample, measured")
    ax.set(title=f"{name}: exponent {predicted[name]:.1f}", xlabel="1/ε")
    plots.log_axis(ax, "xy")
axes[0].set_ylabel("Labels")
figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=4, fontsize=12)
show(
    figure,
    f"The measured labels at ν = {nu}, beside the rule. Nothing is fitted.",
)

# %% [markdown]
# The measurements span six powers of ten, and all lie within a factor of 5 of the rule, whose
# missing constant depends on $\delta$ and on the shape. The slab's exponent reaches 2 only once
# $\varepsilon$ is well below $\nu$.

# %% tags=["check"]
counts = np.append(measured.passive, measured.final)
factors = counts / np.append(measured.rule, measured.mass * measured.rule)
expect(
    not defaults or (round(np.ptp(np.log10(counts))) == 6 and all(abs(np.log10(factors)) < 0.69))
)

# %% [markdown]
# ## Can a learner do better?
#
# A² stops shrinking its region at $8\Theta\nu$, because it must allow for every shape. A learner
# that knew the shape could go on until $\Delta \approx t$, where every label counts. The rule
# $\Delta \, t/\varepsilon^2$ then gives
# $$m \approx \frac{t^2}{\varepsilon^2} \;\propto\; \Big(\frac1\varepsilon\Big)^{2 - 2/\kappa}.$$
#
# That is an exponent of **0** under uniform flips, which leaves only the $\log(1/\varepsilon)$
# steps of getting there. It is **1** under the ramp, and still **2** under the slab.
#
# We take the three in turn. Our learners may now ask about any point, as if from an endless pool.

# %% [markdown]
# ### Uniform flips: noisy bisection
#
# Remove no threshold, but keep a *belief* about where it is (Horstein, 1963). Ask at the belief's
# median. The answer points to one half, and is false with probability $\nu$. So by Bayes' rule that
# half now gets the weight $1 - \nu$, and the other $\nu$.


# %%
def noisy_bisection(oracle, nu):
    knots, cdf = np.array([0.0, 1.0]), np.array([0.0, 1.0])  # the belief starts flat
    while True:
        x, at = np.interp(0.5, cdf, knots), np.searchsorted(cdf, 0.5)
        yield x, knots, cdf
        knots, cdf = np.insert(knots, at, x), np.insert(cdf, at, 0.5)
        below = 1 - nu if oracle.label([x])[0] else nu  # a 1 says "at or below x"
        cdf = np.interp(cdf, [0, 0.5, 1], [0, below, 1])


# %% [markdown]
# ### What one noisy label is worth
#
# The half that holds the target had the weight $1/2$. So a true label multiplies the belief's
# density at the target by $2(1 - \nu)$, and a false one by $2\nu$. On average, the density's
# logarithm gains
# $$(1 - \nu) \log_2 2(1 - \nu) + \nu \log_2 2\nu = 1 - H(\nu)$$
# bits a label, where $H$ is the entropy of a coin. That is positive for every $\nu < 1/2$, and it
# does not fade as we close in.
#
# A belief of density $2^b$ is at most about $2^{-b}$ wide. So we expect the error to fall
# exponentially, as $2^{-n(1 - H(\nu))}$. The last exercise proves an exponential saving for a
# simpler learner.

# %% [markdown]
# ### The belief closes in

# %% tags=["no-slide"]
z, heavy = 0.4, 0.2
bits = 1 - stats.bernoulli(heavy).entropy() / np.log(2)
beliefs = list(islice(noisy_bisection(theory.Oracle(thresholds, z, heavy, seed), heavy), 21))
densities = [np.diff(cdf) / np.diff(knots) for _, knots, cdf in beliefs]
gained = np.log2([d[np.searchsorted(b[1], z) - 1] for d, b in zip(densities, beliefs, strict=True)])


def draw_belief(axes, n):
    left, right = axes
    left.stairs(densities[n], beliefs[n][1], fill=True, color=GREEN, alpha=0.6, label="Belief")
    left.axvline(z, ymax=0.87, color=INK, ls=":", label="Target")
    left.axvline(beliefs[n][0], ymax=0.87, color=BLUE, lw=1, label="Median")
    left.set(xlim=(0, 1), ylim=(0, 1.2 * densities[n].max()), xlabel="Threshold", ylabel="Density")
    right.plot(gained[: n + 1], "o-", color=GREEN, label="This run")
    right.plot([0, 20], [0, 20 * bits], "--", color=INK, lw=1.5, label="Mean, 1 − H(ν) a label")
    right.set(xlim=(-0.5, 20.5), ylim=(gained.min() - 1, max(gained.max(), 20 * bits) + 3))
    right.set(xticks=range(0, 21, 5), xlabel="Labels", ylabel="Bits at the target")
    left.set_title(f"After {n} label" + "s" * (n != 1))
    parts.key(left), right.legend(loc="upper left", fontsize=12)


# %%
figure, axes = plt.subplots(1, 2, figsize=(10.5, 3.8))
draw_belief(axes, 10)
show(
    figure,
    f"""One run for the threshold {z} under uniform flips, ν = {heavy}. Right: the logarithm to base
    2 of the belief's density at the target.""",
)

# %% [markdown]
# Each true label is a small step up on the right, and each false one a large step down. But no
# threshold ever loses all its weight, so later labels undo the damage.

# %% [markdown]
# Drag to buy the labels one by one.

# %% tags=["widget", "nbval-skip"]
plots.Explorer(draw_belief, [SelectionSlider(options=range(21), value=10, description="Labels")])

# %% [markdown]
# ### The exponential saving survives


# %% tags=["no-slide"]
def excess_errors(kind, guesses):
    """The excess error of each guess, or the least that floating point resolves."""
    judge = np.vectorize(theory.Oracle(thresholds, z, kind).excess_error)
    return np.maximum(judge(guesses), 1e-16)


def bisected(kind, sizes):
    oracle = theory.Oracle(thresholds, z, kind, rng)
    runs = [islice(noisy_bisection(oracle, heavy), sizes[-1] + 1) for _ in range(repeats)]
    return excess_errors(kind, np.array([[x for x, _, _ in run] for run in runs])[:, sizes])


def fitted(kind, sizes, times):
    runs = [[theory.passive(thresholds, z, kind, n, rng) for n in sizes] for _ in range(times)]
    return np.array([[run.excess_error for run in row] for row in runs])


def draw(ax, sizes, errors, name, colour, marker):
    low, middle, high = np.quantile(errors, [0.1, 0.5, 0.9], axis=0)
    ax.fill_between(sizes, low, high, color=colour, alpha=0.2, lw=0)
    ax.plot(sizes, middle, marker=marker, color=colour, label=name)
    return middle


# %%
sizes = np.array([5, 25, 50, 75, 100, 125, 150])
ax = plt.subplots(figsize=(9, 3.8))[1]
unchosen = draw(ax, sizes, fitted(heavy, sizes, repeats), "Passive", GREY, "s")
bold = draw(ax, sizes, bisected(heavy, sizes), "Noisy bisection", GREEN, "o")
ax.plot(sizes, 2 ** (-bits * sizes), "--", color=INK, lw=1.5, label="1 − H(ν) bits a label")
ax.set(xlabel="Labels", ylabel="Excess error")
plots.log_axis(ax, "y"), ax.legend(loc="lower left", fontsize=12)
show(
    ax,
    f"""The threshold {z} under uniform flips, ν = {heavy}: medians of {repeats} runs, and the
    middle 80%. The dashed line is the formula, not a fit.""",
)

# %% [markdown]
# With one label in five wrong, A² would not play a single round. Bisection gains the 0.28 bits a
# label that the formula says. After 150 labels its excess error is below $10^{-12}$, and passive
# learning's is still above $10^{-3}$.

# %% tags=["check"]
measured_bits = -np.polyfit(sizes, np.log2(bold), 1)[0]
expect(
    not defaults or (abs(measured_bits - 0.28) < 0.01 and bold[-1] < 1e-12 < 1e-3 < unchosen[-1])
)

# %% [markdown]
# ### The ramp: ever smaller steps
#
# Now keep $\nu$, and change only the shape. Near the target the ramp's labels are coin tosses, and
# bisection trusts them as much as ever. A learner must instead move less and less: left after a 1
# and right after a 0, by a step of $1/(2n)$ at its $n$th label (Robbins and Monro, 1951).


# %%
def small_steps(oracle, n_labels, n_runs):
    guesses = [np.full(n_runs, 0.5)]
    for n in range(1, n_labels + 1):
        direction = 1 - 2 * oracle.label(guesses[-1])
        guesses.append(np.clip(guesses[-1] + direction / (2 * n), 0, 1))
    return np.array(guesses)


# %% [markdown]
# ### The same noise rate, and only a better power

# %%
sizes, ramp = np.array([30, 100, 300, 1000, 3000, 10_000]), theory.BoundaryNoise(heavy)
guesses = small_steps(theory.Oracle(thresholds, z, ramp, rng), sizes[-1], 4 * repeats)
ax = plt.subplots(figsize=(9, 3.8))[1]
passive_fits = draw(ax, sizes, fitted(ramp, sizes, 4 * repeats), "Passive", GREY, "s")
stalled = draw(ax, sizes[:3], bisected(ramp, sizes[:3]), "Noisy bisection", GREEN, "o")
stepped = draw(ax, sizes, excess_errors(ramp, guesses[sizes].T), "Small steps", BLUE, "^")
ax.set(xlabel="Labels", ylabel="Excess error")
plots.log_axis(ax, "xy"), ax.legend(loc="lower left", fontsize=12)
show(
    ax,
    f"""The threshold {z} under the ramp, ν = {heavy}: medians of {4 * repeats} runs ({repeats} for
    bisection), and the middle 80%.""",
)

# %% [markdown]
# Bisection stalls. Passive labels grow as $1/\varepsilon^{1.5}$, and those of the small steps as
# $1/\varepsilon$: both as the rule says.

# %% tags=["check"]
ramp_powers = [-1 / exponent(sizes, errors) for errors in (passive_fits, stepped)]
expect(not defaults or (np.allclose(ramp_powers, [1.5, 1], atol=0.1) and stalled[-1] > 1e-3))

# %% [markdown]
# ### The slab: two worlds that look alike
#
# Take a strip of width $s = 2\nu + 4\varepsilon$, with sure 0s to its left and sure 1s to its
# right. Inside it, a label is 1 with probability $1/2 + \gamma$ in one world and $1/2 - \gamma$ in
# the other, where $\gamma = 2\varepsilon/s$.
#
# The best threshold is the strip's left end in the first world, and its right end in the second. In
# both, its error is $s\,(1/2 - \gamma) = \nu$.
#
# Whichever label we give a point of the strip, it costs the bias $2\gamma$ in one of the worlds. So
# any classifier's two excess errors add up to at least $2\gamma s = 4\varepsilon$. **It cannot be
# within $\varepsilon$ in both.**


# %% tags=["no-slide"]
def world(x, nu, accuracy, sign):
    """P(y = 1 | x), for a strip in the middle of the line."""
    s = 2 * nu + 4 * accuracy
    return np.where(np.abs(x - 0.5) < s / 2, 0.5 + sign * 2 * accuracy / s, x > 0.5)


# %% [markdown]
# ### To succeed is to name the world

# %%
x = (np.arange(10_000) + 0.5) / 10_000
figure, (left, right) = plt.subplots(1, 2, figsize=(10.5, 3.8), sharex=True)
for sign, name, style in ((1, "First world", "-"), (-1, "Second world", "--")):
    eta, colour = world(x, 0.08, 0.01, sign), BLUE if sign > 0 else VERMILION
    error = (np.cumsum(2 * eta - 1) + np.sum(1 - eta)) / len(x)  # of the threshold after each x
    assert np.isclose(error.min(), 0.08)
    left.plot(x, eta, style, color=colour, label=name)
    right.plot(x, error - 0.08, style, color=colour)
right.axhline(0.01, color=INK, lw=1, label="ε")
left.set(xlabel="x", ylabel="P(y = 1 | x)", xlim=(0.3, 0.7))
right.set(xlabel="Threshold", ylabel="Excess error", ylim=(0, 0.08))
left.legend(loc="upper left", fontsize=12), right.legend(loc="upper center", fontsize=12)
show(figure, "The two worlds for ν = 0.08 and ε = 0.01; exact.")

# %% [markdown]
# No threshold is below the line $\varepsilon$ in both worlds. Labels outside the strip cannot tell
# the worlds apart, and those inside are tosses of one coin, *wherever* we ask. Choosing no longer
# helps.

# %% [markdown]
# ### The lower bound
#
# The best way to tell the two coins apart is a majority vote. To see a bias of
# $2\gamma \approx 2\varepsilon/\nu$ it needs about $(q/2\gamma)^2$ tosses, where $q$ is the normal
# quantile for $1 - \delta$. So **every** learner needs of the order of
# $(\nu^2/\varepsilon^2) \log(1/\delta)$ labels in one of the worlds (Kääriäinen, 2006). The
# binomial distribution gives the exact number.


# %% tags=["no-slide"]
def tosses_needed(gamma, risk):
    """The fewest tosses whose majority is wrong with a probability of at most `risk`."""

    def enough(pairs):  # an even number is no better than the odd one before it
        return stats.binom.cdf(pairs, 2 * pairs + 1, 0.5 + gamma) <= risk

    return 2 * bisect_left(range(10**12), True, key=enough) + 1


# %%
errors = pd.Index(targets, name="ε")
gammas = errors / (nu + 2 * errors)
floor = {
    "Tosses, exact": [tosses_needed(gamma, delta) for gamma in gammas],
    "(q/2γ)²": (stats.norm.isf(delta) / (2 * gammas)) ** 2,
    f"ν²/ε², at ν = {nu}": (nu / errors) ** 2,
}
pd.DataFrame(floor, errors).map("{:,.0f}".format).rename(index=plain)

# %% [markdown]
# As $\varepsilon$ falls, the count settles at a constant times $\nu^2/\varepsilon^2$. So that term
# of Theorem 2 is no weakness of A², nor of its proof.

# %% [markdown]
# ## Limits
#
# - This is the simplified A² of the notes, which is told $\nu$ and $\Theta$. The original needs
#   neither.
# - The constants are legal, not optimal. Where A² wins depends on the bound, and the factor 8 in
#   $8\Theta\nu$ is a convenience of the proof: see the first exercise.
# - The measured label counts use hindsight. No learner could stop there and *know* that it was
#   done.
# - We derived the exponents by a rule of thumb, for thresholds, and with a target that gives every
#   point its likelier label. Bisection and the small steps each suit one shape, and we told them
#   which.
# - A² must minimise the number of mistakes over the class. For separators in many dimensions that
#   is NP-hard, which is why they are absent here.
# - Large samples are not drawn point by point. We draw counts of labels in cells of the line, and
#   split a cell only when its inside matters. The distribution is the same.

# %% [markdown]
# ## Summary
#
# - A² removes a hypothesis only when its lower bound exceeds the upper bound of another member of
#   $V$. So the target survives any noise.
# - $\Delta$ halves for a fixed price until it reaches $8\Theta\nu$. After that A² is a passive
#   learner in a magnified region.
# - It wins when both $\Theta\nu$ and $\varepsilon$ are small, and loses when $\varepsilon$ is
#   large. Above $\nu = 1/(8\Theta)$ it makes no selective query at all.
# - The *amount* of noise decides when A² gives up. The *shape* decides what any learner can do.

# %% [markdown]
# ### Labels for a threshold, by the shape of the noise
#
# | At the boundary | $\kappa$ | Best fit to random labels | Best active learner |
# |---|---|---|---|
# | The bias jumps (flips) | 1 | $1/\varepsilon$ | $\log(1/\varepsilon)$ |
# | It fades in a line (ramp) | 2 | $1/\varepsilon^{1.5}$ | $1/\varepsilon$ |
# | An adversary sets it (slab) | $\infty$ | $\nu/\varepsilon^2$ | $\nu^2/\varepsilon^2$ |
#
# Classes that overlap smoothly, as in the study of the first notebooks, are of the middle kind.
# [Notebook 11](11_theory_meets_practice.ipynb) asks what theory predicts there, and
# [notebook 20](20_theory_beside_practice.ipynb) races CAL and A² against uncertainty sampling.

# %% tags=["no-slide"]
record(
    labels=run.n_labels,
    passive_labels=rival,
    excess_error=run.excess_error,
    success_rate=success,
    exponent_flips=slopes["Uniform flips"],
    exponent_ramp=slopes["Ramp"],
    exponent_slab=slopes["Slab"],
    bisection_bits=measured_bits,
    exponent_small_steps=ramp_powers[1],
)

# %% [markdown]
# ## Exercises
#
# **1.** At $\nu = 0.1$, A² plays no round for the threshold $0.3$. Tell it that $\Theta = 1$, which
# is false, so that it does. Is its answer still right? Which step of the proof uses $\Theta$?

# %% tags=["solution"]
honest = theory.a_squared(thresholds, 0.3, 0.1, 1e-3, delta, rng)
misled = [theory.a_squared(thresholds, 0.3, 0.1, 1e-3, delta, rng, theta=1) for _ in range(repeats)]
say(f"""{sum(r.excess_error <= 1e-3 for r in misled)} of {repeats} runs end within ε, for a mean of
    {np.mean([r.n_labels for r in misled]) / 1e6:.1f} million labels instead of
    {honest.n_labels / 1e6:.1f} million. Θ enters only the promise that Δ halves. The target
    survives regardless, and we size the final sample by the Δ actually reached. The tie in the
    map's top rows reflects the proof's caution, not a law of nature.""")

# %% [markdown]
# **2.** Plug in a bound of your own that is *not* legal: one standard error of a fair coin,
# $1/(2\sqrt m)$, divided by ten. What becomes of the guarantee under the slab?


# %% tags=["solution"]
class Reckless(theory.Bound):
    def radius(self, hypotheses, m, delta, ceiling=1.0):
        return 0.05 / np.sqrt(m)


slab = theory.SlabNoise(0.01, margin=0.1)
runs = [
    theory.a_squared(thresholds, threshold, slab, 1e-3, delta, rng, bound=Reckless())
    for _ in range(repeats)
]
say(f"""The target survives in {sum(r.space.contains(threshold) for r in runs)} of {repeats} runs,
    and {sum(r.excess_error <= 1e-3 for r in runs)} end within ε. With so narrow a band, a round has
    k = {runs[0].plan.k} and a single mistake convicts, as in CAL. The same overconfidence makes the
    final sample far too small.""")

# %% [markdown]
# **3.** With the bound `dkw` the radius on thresholds is $\sqrt{2\ln(2/\delta')/m}$. Derive $k$ and
# $k'$ from the conditions of Theorem 2, and compare them with a run at $\nu = 0.01$.

# %% tags=["solution"]
check = theory.a_squared(thresholds, threshold, 0.01, 1e-3, delta, rng, bound="dkw")
log_term = np.log(2 / check.plan.round_delta)
k = int(512 * check.plan.theta**2 * log_term) + 1
k_final = int(np.ceil(8 * check.space.mass**2 * log_term / 1e-3**2))
say(f"""A radius below 1/(16Θ) needs k > 512 Θ² ln(2/δ′), so k = {k:,}. Two radii within ε/Δ need
    k′ ≥ 8 Δ² ln(2/δ′)/ε², so k′ = {k_final:,}. The run used {check.plan.k:,} and
    {check.history[-1].labels:,}.""")

# %% [markdown]
# **4. A proof.** Under uniform flips, run a plain binary search for the threshold, but buy $m$
# fresh labels at each midpoint and follow their majority. Prove that it comes within $\varepsilon$,
# with probability at least $1 - \delta$, for
# $$O\Big(\frac{\log(1/\varepsilon)}{(1 - 2\nu)^2} \, \log\frac{\log(1/\varepsilon)}\delta\Big)$$
# labels. Which step fails under the ramp? (Hoeffding's inequality: the mean of $m$ tosses exceeds
# its expectation by $a$ or more with probability at most $e^{-2ma^2}$.)

# %% [markdown] tags=["solution"]
# Take $N = \lceil \log_2(1/\varepsilon) \rceil$ steps. If every majority is true, the target stays
# in a gap that halves each time. The answer is then within $2^{-N} \le \varepsilon$ of it, and an
# excess error is never more than the distance.
#
# A majority is false or tied only if the share of flipped labels reaches $1/2$, which is
# $1/2 - \nu$ above its expectation. Wherever the search has got to, that has probability at most
# $e^{-m(1 - 2\nu)^2/2}$. With
# $$m = \Big\lceil \frac{2 \ln(N/\delta)}{(1 - 2\nu)^2} \Big\rceil$$
# each of the $N$ steps fails with probability at most $\delta/N$, and the labels number $Nm$.
# $\blacksquare$
#
# We used only that the bias at the midpoint is at least $1 - 2\nu$, which is Massart's condition.
# Under the ramp the bias fades as the midpoints close in on the target, and no fixed $m$ will do.

# %% tags=["solution"]
steps = int(np.ceil(np.log2(1e9)))
votes = int(np.ceil(2 * np.log(steps / delta) / (1 - 2 * heavy) ** 2))
oracle, low = theory.Oracle(thresholds, z, heavy, rng), np.zeros(1000)
for step in range(1, steps + 1):
    ones = oracle.label(np.repeat(low + 0.5**step, votes)).reshape(-1, votes).mean(axis=1)
    low += 0.5**step * (ones < 0.5)
say(f"""At ν = {heavy} and ε = 10⁻⁹ that is {steps} steps of {votes} labels. Of 1,000 such searches,
    {np.sum(np.abs(low - z) > 1e-9)} missed, where the proof allows {1000 * delta:g}.""")
