# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 13. Why does active learning work, when it does?
#
# **Short answer.** Letting a model choose which rows get labelled works partly because it repairs
# a bad fit. Logistic regression does not look for the line with the fewest errors, and labelling
# the rows that it is least sure of pushes it toward that line. On 320 simulated tasks, each point
# of accuracy that a better fit would win brings about 0.3 points of gain over labelling at
# random. The same goes for quadratic discriminant analysis, but not for a random forest.
#
# That is only half of the story. We also repaired the fit ourselves, in four ways, such as adding
# a penalty. We predicted that a repaired model would have little left to gain from choosing rows,
# and **that failed for all four**. We predicted that random labels would serve it as well as
# chosen ones serve the original, and **that failed for three**. An
# [exploratory](../docs/glossary.md#exploratory) look, taken after we saw the results, suggests
# that the explanation works with two features, and not when eight useless ones are added.
#
# *Running time: about 20 seconds; the long simulations are stored. The text speaks of the default
# parameters.*

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression

import alnb
from alnb.checks import between, one_of
from alnb.learning.experiment import make_dataset
from alnb.notebook import check_parameters, expect, record, show
from alnb.plots.study import plot_panels
from alnb.plots.style import CLASS_COLOURS, COLOURS, GREEN, GREY, INK, SKY, use_style
from alnb.resources import data_folder
from alnb.stats.estimates import Estimate, mean
from alnb.study import load_protocol

use_style()

# %% tags=["parameters"]
task = ""  # the task to draw, random-1000 to random-1319; empty to have one picked
notable = 0.5  # the points of accuracy from which a difference is worth counting
seed = 0

# %%
defaults = check_parameters()
notable = between("notable", notable, 0, 100)

# %% [markdown]
# ## The setting
#
# We use the 320 tasks that [notebook 15](15_random_tasks.ipynb) introduces. Each has two classes,
# made of Gaussian clusters in a plane. Each is run with those 2 features, and again with 10, of
# which eight are *idle*: random numbers that say nothing of the class.
#
# A run starts from 25 random labels and buys 200 more from a *pool* of 500 unlabelled rows. The
# strategy, [`entropy`](../docs/glossary.md#entropy), buys the rows whose predicted probability is
# nearest to one half. Its [gain](../docs/glossary.md#gain) is its mean lead over random
# labelling, in percentage points of accuracy. The [placebo](../docs/glossary.md#placebo) is
# random labelling dressed up as a strategy, and shows what luck alone can do.
#
# Entropy gains a little on average, and we want to know why. The usual answer is *efficiency*: a
# label near the boundary says more about where the boundary is, so the classifier arrives sooner
# at the place where it was going anyway. We test a rival answer, that it goes to a *better
# place*. We *registered* our hypotheses, which is to say that we [wrote them
# down](../docs/random-tasks.md#hypotheses), numbered and with their rules, before the runs. This
# notebook tests hypotheses 2, 3a, 3b and 3c, and states each where it comes. What we added later
# is called *exploratory*.
#
# `runs` has a row for each run, and `facts` [what is known of each
# task](../docs/random-tasks.md#facts-about-each-task). In both, `dimension` is the number of
# features. A run's `accuracy` is its mean over the run, and `settled` is the error of the same
# classifier once it has 1,000 random labels.

# %%
runs = alnb.load_study("random_tasks").query("source == 'random'")
runs = runs.assign(gain=100 * runs.gain, accuracy=100 * runs.aua, settled=100 * runs.optimum_error)
facts = pd.read_csv(data_folder() / "random_tasks" / "tasks.csv", index_col=["task", "dimension"])

# %% [markdown]
# ## The idea, in one picture
#
# Logistic regression (`logreg`, here with almost no penalty) draws a straight line. When the true
# boundary is curved, some lines are still much better than others, and since we know each task's
# formula we can search them all for the best. Logistic regression does not find that line. It
# minimises the log loss, under which a row far on the wrong side pulls much harder than a row just
# across, although each is only one error.
#
# Let us watch what entropy does about that. To make the effect easy to see, we **pick** the run
# in which it helps most, and replay it. (It must lead both random labelling and its own starting
# accuracy, `s_initial`, so we go by the smaller of the two leads.)

# %%
candidates = runs.query("method == 'entropy' and classifier == 'logreg' and dimension == 2")
if task:
    candidates = candidates[
        candidates.task == one_of("task", task, candidates.task.unique(), shown=3)
    ]
over_its_start = candidates.accuracy - 100 * candidates.s_initial
picked = candidates.loc[np.minimum(candidates.gain, over_its_start).idxmax()]

# %%
cell = alnb.Cell(
    picked.task, "continuous", 2, "logreg", 25, picked.bayes_error, int(picked.replicate)
)
data = make_dataset(cell, load_protocol("random_tasks"))
X, y, X_test, y_test = data.X_train, data.y_train, data.X_test, data.y_test


def first_labels(strategy, n):
    """The first n rows to be labelled: the 25 of the start, then the strategy's."""
    curve = alnb.learning_curve(
        X, y, X_test, y_test, range(25), "logreg", strategy, 20, 200, seed=seed
    )
    return np.r_[:25, curve.queried][:n]


# %%
x1, x2 = np.meshgrid([-3, 3], [-3, 3])
best = facts.loc[picked.task, 2]


def draw(ax, strategy, n):
    """Fit to the first n labels, draw the fitted line and the best one, and return the error."""
    rows = first_labels(strategy, n)
    model = LogisticRegression().fit(X[rows], y[rows], sample_weight=1000)  # next to no penalty
    (w1, w2), error = model.coef_[0], 100 - 100 * model.score(X_test, y_test)
    ax.scatter(*X.T, s=5, c=np.take(CLASS_COLOURS, y), alpha=0.3, lw=0)
    ax.scatter(*X[rows].T, s=16, c=np.take(CLASS_COLOURS, y[rows]), ec=INK, lw=0.4)
    ax.contour(x1, x2, w1 * x1 + w2 * x2, -model.intercept_, colors=INK, linestyles="-")
    across = np.cos(best.angle) * x1 + np.sin(best.angle) * x2
    ax.contour(x1, x2, across, [best.offset], colors=GREEN, linestyles="--")
    ax.set(title=f"{strategy}, {n} labels", xlabel=f"Error {error:.0f}%", xticks=[], yticks=[])
    ax.set(xlim=(-3, 3), ylim=(-3, 3), aspect=1)
    return error


# %%
figure, panels = plt.subplots(1, 4, figsize=(10, 3.1))
stages = [("random", 25), ("entropy", 65), ("entropy", 225), ("random", 225)]
errors = [draw(ax, *stage) for ax, stage in zip(panels, stages, strict=True)]
caption = """One picked run. Ringed rows are labelled. The black line is logistic regression's, and
    the dashed green one is the best line."""
show(figure, caption)

# %% [markdown]
# At the start, on the left, the line cuts the blue class in half and is wrong almost half of the
# time. Entropy buys the rows near it. Those soon outnumber the far rows that were pulling it
# askew, and the line slides over to the best one, which gives up the top orange cluster and errs
# on 21%. On the right are as many random labels. They leave the line where it was, because that
# is where the log loss wants it: even with 1,000 of them the error is over 40%.
#
# So here entropy did not merely arrive sooner. It changed the destination. Mussmann and Liang
# (2018) showed why: choosing the least sure rows makes a classifier take gradient steps on the
# *number of errors*, whatever loss it is fitted by. But one picked run proves nothing about the
# others, so we put the idea to three tests.

# %% tags=["check"]
expect(not defaults or round(best.best_line) == 21 and abs(errors[2] - best.best_line) < 2)
expect(not defaults or min(errors[0], errors[3], picked.settled) > 40)

# %% [markdown]
# ## Test 1: is the gain larger where there is more to repair?
#
# A classifier's *settled* error, with 1,000 random labels, is still above the [Bayes
# error](../docs/glossary.md#bayes-error), the least that any classifier can have. The gap is the
# classifier's [mismatch](../docs/glossary.md#mismatch) with the task, and [the paper that we
# replicate](04_full_study.ipynb), by Evans, Adams and Anagnostopoulos, conjectures that mismatch
# helps active learning. We split it in two:
#
# - The **recoverable** part is the settled error less that of the best boundary of the same kind. A
#   better fit would win it back.
# - The **rest** is what even that best boundary gets wrong, above the Bayes error. It is out of
#   reach.
#
# If entropy works by repair, the gain should follow the first part and ignore the second. For
# logistic regression, the best of its kind is the best line. Quadratic discriminant analysis
# (`qda`) draws a conic, such as an ellipse, so we take a conic fitted by counting errors. For the
# random forest (`rf`) we take one with at least 8 rows in a leaf, which cannot chase single noisy
# labels.

# %%
BEST = {
    "logreg": "best_line",
    "Ridge LogReg": "best_line",
    "qda": "best_conic",
    "rf": "best_forest",
}
KEYS = ["method", "classifier", "task", "dimension"]

settings = runs.groupby(KEYS)[["gain", "accuracy", "settled", "bayes_error"]].mean()
best_error = pd.concat({name: facts[column] for name, column in BEST.items()}, names=["classifier"])
parts = settings.reset_index().join(best_error.rename("best"), on=KEYS[1:], how="inner")
parts["recoverable"] = parts.settled - parts.best
parts["rest"] = parts.best - 100 * parts.bayes_error

# %% [markdown]
# We regress the gain on both parts. Hypothesis 2 says that the first slope is positive, and larger
# than the second. Here and below, brackets hold 95% intervals that treat the tasks as the things
# sampled.


# %%
def slopes(rows):
    """The gain for each point of either part, and the difference between the two."""
    model = smf.ols("gain ~ recoverable + rest + C(dimension)", rows)
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": pd.factorize(rows.task)[0]}, use_t=True)
    tests = {name: fit.t_test(name) for name in ("recoverable", "rest", "recoverable - rest")}
    return pd.Series({name: Estimate(t.effect[0], *t.conf_int()[0]) for name, t in tests.items()})


THREE = ["logreg", "qda", "rf"]
registered = parts.query("method in ['entropy', 'placebo'] and classifier in @THREE")
slope = registered.groupby(["method", "classifier"]).apply(slopes, include_groups=False)
slope.map("{:z.2f}".format)

# %% [markdown]
# **Hypothesis 2 holds for `logreg` and `qda`, and fails for the forest.** For the first two, each
# recoverable point brings 0.3 points of gain, and the rest brings nothing. So mismatch as such does
# not help; only the part that a better fit could mend. The placebo has no such slope. The forest's
# gain does not clearly follow its recoverable part.

# %% tags=["check"]
carried = slope[["recoverable", "recoverable - rest"]].map(lambda x: x.low > 0).all(axis=1)
expect(list(carried["entropy"]) == [True, True, False] and not carried["placebo"].any())
expect([round(x.value, 1) for x in slope.recoverable["entropy"][:2]] == [0.3, 0.3])
expect([x.low < 0 < x.high for x in slope.rest["entropy"][:2]] == [True, True])
expect(slope.recoverable["entropy", "rf"].low < 0 and parts.task.nunique() == 320)

# %% [markdown]
# A picture says more, though this one is exploratory. It sorts the tasks into four bands by how
# much there is to recover, and keeps the two numbers of features apart. It also adds `Ridge
# LogReg`, which is logistic regression with scikit-learn's default penalty, `C=1`.

# %%
parts["band"] = pd.cut(parts.recoverable, [-100, 0.5, 2, 5, 100], labels=False)
LINES = {
    "entropy, 2 features": ("method == 'entropy' and dimension == 2", COLOURS["entropy"], "o"),
    "entropy, 10 features": ("method == 'entropy' and dimension == 10", SKY, "s"),
    "placebo, 2 features": ("method == 'placebo' and dimension == 2", COLOURS["placebo"], ""),
}

# %%
figure, panels = plt.subplots(1, 4, figsize=(10, 3.9), sharex=True, sharey=True)
for ax, name in zip(panels, BEST, strict=True):
    for key, (which, colour, marker) in LINES.items():
        rows = parts[parts.classifier == name].query(which)
        look = {"color": colour, "marker": marker, "label": key, "legend": False}
        sns.lineplot(rows, x="band", y="gain", errorbar=("se", 2), err_style="bars", ax=ax, **look)
    ax.axhline(0, color=GREY, lw=1, zorder=0)
    ax.set(title=name, xlabel="", ylabel="Gain (points)", xlim=(-0.4, 3.4))
    ax.set_xticks(range(4), ["< ½", "½–2", "2–5", "> 5"])
figure.supxlabel("Error that a better fit of the same model would recover (points)", fontsize=12)
figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=3)
caption = """Exploratory: mean gains on 320 random tasks, with two standard errors each way. The
    forest's lines stop where no task has that much to recover."""
show(figure, caption, save_as="13_headline")

# %% [markdown]
# With two features, in dark blue, the gain climbs with what there is to repair. With ten, in
# light blue, the picture is mixed: `logreg` even loses in all but the last band.
#
# Look also at the left end of the light blue lines. With ten features and under half a point to
# recover, `Ridge LogReg` still gains 0.7 points and the forest 1.3. Repair cannot be the reason
# for those.

# %% tags=["check"]
sound = parts.query("method == 'entropy' and dimension == 10 and band == 0").groupby("classifier")
among_idle = parts.query("method == 'entropy' and dimension == 10 and classifier == 'logreg'")
expect(list(among_idle.groupby("band").gain.mean() < 0) == [True, True, True, False])
expect(list(sound.gain.mean()[["Ridge LogReg", "rf"]].round(1)) == [0.7, 1.3])
expect(all(mean(sound.get_group(k), "gain", "task").low > 0 for k in ("Ridge LogReg", "rf")))


# %% [markdown]
# ## Test 2: does a repaired model still gain?
#
# A slope is only an association. The direct test is to repair the model ourselves. We try four
# repairs.
#
# | Repair | Of | Is |
# | :-- | :-- | :-- |
# | `Ridge LogReg` | `logreg` | The same model with a penalty on its coefficients |
# | `0-1 line` | `logreg` | A line fitted by counting errors, which is called the *0-1 loss* |
# | `0-1 conic` | `qda` | A conic fitted in the same way; with two features only |
# | `RF with leaves of 8` | `rf` | The forest with at least 8 rows in each leaf |
#
# If entropy does nothing but repair, two things should follow.
#
# - **Hypothesis 3a.** The repaired model gains less than half as much from entropy as the original
#   did.
# - **Hypothesis 3b.** The repaired model on *random* labels does as well as the original with
#   entropy, to within a quarter of a point.

# %%
REPAIRS = {
    "Ridge LogReg": "logreg",
    "0-1 line": "logreg",
    "0-1 conic": "qda",
    "RF with leaves of 8": "rf",
}
gain = settings.gain["entropy"].unstack("classifier")
with_entropy = settings.accuracy["entropy"].unstack("classifier")
at_random = with_entropy - gain


def average(values):
    """The mean of values indexed by task and dimension, with its 95% interval."""
    return mean(values.dropna().reset_index(name="x"), "x", cluster="task")


# %%
def judge(repair, dimensions=(2, 10)):
    """Entropy's gain before and after a repair, and the difference that each hypothesis tests."""
    original = REPAIRS[repair]
    found = pd.DataFrame({"before": gain[original], "after": gain[repair]}).dropna()
    found["3a: before / 2 - after"] = found.before / 2 - found.after
    found["3b: repair - entropy"] = at_random[repair] - with_entropy[original]
    return {name: average(x) for name, x in found.query("dimension in @dimensions").items()}


repairs = pd.DataFrame({repair: judge(repair) for repair in REPAIRS}).T
repairs.map("{:z.2f}".format)

# %% [markdown]
# The first two columns are entropy's gain before and after the repair. The third is half of the
# first, less the second. The last is the accuracy of the repaired model on random labels, less
# that of the original with entropy. The conic's row is for two features only, in every column.
#
# **Hypothesis 3a fails for all four repairs.** It needs an interval above zero in the third column,
# and there is none. The conic comes nearest: its gain falls from 0.43 to 0.18, which is just under
# half, but too uncertainly to count. The penalty does the opposite of what we predicted, and more
# than triples the gain.
#
# **Hypothesis 3b holds for one repair of the four.** Only the line fitted by counting errors has
# an interval above −0.25, the quarter of a point that we allowed, in the last column.

# %% tags=["check"]
expect(all(x.low < 0 for x in repairs.iloc[:, 2]))
expect([x.low > -0.25 for x in repairs.iloc[:, 3]] == [False, True, False, False])
expect([round(x.value, 2) for x in repairs.loc["0-1 conic"].iloc[:2]] == [0.43, 0.18])
expect(repairs.after["Ridge LogReg"].value > 3 * repairs.before["Ridge LogReg"].value)

# %% [markdown]
# ### Two opposite cases
#
# Our registered rule pools the runs with 2 features and with 10. Afterwards we looked at them
# apart, so this part is exploratory. In each figure an original model (`logreg`, `qda` or `rf`)
# is followed by its repairs, and zero is that original on random labels. Grey dots show what a
# repair does alone, and the step from grey to blue is entropy's gain.


# %%
def plot_repairs(dimension, repairs):
    found = {}
    for repair in repairs:
        original = REPAIRS[repair]
        for name in (original, repair):
            for method, accuracy in {"random": at_random, "entropy": with_entropy}.items():
                lead = (accuracy[name] - at_random[original]).loc[:, [dimension]]
                found[f"{dimension} features", method, name] = average(lead)
    return plot_panels(found, "Accuracy over the original on random labels (points)", scale=1)


figure = plot_repairs(2, REPAIRS)
show(figure, "Each original model, then its repairs. Means over 320 tasks, with 95% intervals.")

# %% [markdown]
# With two features the explanation works for the line. `0-1 line` on random labels is level with
# `logreg` under entropy, and entropy then only hurts it. (Its two intervals overlap, but that of
# their difference, taken task by task, lies below zero.) Larger leaves cut the forest's gain from
# 1.1 to 0.2, although they do not deliver that gain themselves. The penalty changes almost
# nothing.

# %% tags=["check"]
line, leaves = judge("0-1 line", [2]), judge("RF with leaves of 8", [2])
expect(abs(line["3b: repair - entropy"].value) < 0.1 and line["after"].high < 0)
expect([round(leaves[x].value, 1) for x in ("before", "after")] == [1.1, 0.2])
expect(leaves["3b: repair - entropy"].high < -0.25)

# %%
figure = plot_repairs(10, ["Ridge LogReg", "0-1 line", "RF with leaves of 8"])
show(figure, "The same with eight idle features. The conic was fitted with two features only.")

# %% [markdown]
# With ten features it is backwards. Entropy *loses* 0.5 points with `logreg`, and gains 1.3 once
# a penalty has steadied the fit. Here a better model is not a substitute for choosing rows. It is
# what makes choosing pay. The other two are no repair at all here: on random labels `0-1 line` is
# level with `logreg`, and larger leaves make the forest worse. Both still gain from entropy.

# %% tags=["check"]
ridge = judge("Ridge LogReg", [10])
expect([round(ridge[x].value, 1) for x in ("before", "after")] == [-0.5, 1.3])
expect(ridge["before"].high < 0 < ridge["after"].low)
others = ["0-1 line", "RF with leaves of 8"]
line, leaves = (average((at_random[k] - at_random[REPAIRS[k]]).loc[:, [10]]) for k in others)
expect(line.low < 0 < line.high and leaves.high < 0)
expect(all(judge(k, [10])["after"].low > 0 for k in others))

# %% [markdown]
# ## Test 3: what if the destination cannot change?
#
# Choosing rows does two things at once. It spends labels where they say most. It also changes the
# population that the model is fitted to, and with it the destination. Survey statisticians know how
# to undo the second: draw rows at random with known chances, and weigh each by about the inverse of
# its chance. The weighted fit aims at the whole pool again, so whatever gain is left is efficiency.
#
# `Drawn and weighted` draws rows mostly in proportion to their entropy, and uses the weights of
# Farquhar, Gal and Rainforth (2021). Drawing is gentler than always taking the top rows, so the
# control, `Drawn by entropy`, draws in the same way without weights. Hypothesis 3c says that the
# weights remove over half of the gain.

# %%
logreg = settings.gain.xs("logreg", level="classifier").unstack("method")
WAYS = ["entropy", "Drawn by entropy", "Drawn and weighted", "placebo"]
GROUPS = {"Both (registered)": [2, 10], "2 features": [2], "10 features": [10]}
ways = {
    (group, "", way): average(logreg[way].loc[:, dimensions])
    for group, dimensions in GROUPS.items()
    for way in WAYS
}
figure = plot_panels(ways, "Gain with logreg (points)", share=True, scale=1)
show(
    figure, "Means over 320 tasks, with 95% intervals. The two panels on the right are exploratory."
)

# %% [markdown]
# **Hypothesis 3c holds.** In the left panel, drawing by entropy gains 0.5 points, and with
# weights it loses 0.2. With two features the weighted draws are no better than the placebo, as
# they should be if the gain lay in the change of destination. With ten they are worse. That is a
# warning about this test: unequal weights make a fit noisier, so they may be hiding some
# efficiency as well.

# %% tags=["check"]
unweighted, weighted = logreg["Drawn by entropy"], logreg["Drawn and weighted"]
expect(average(unweighted / 2 - weighted).low > 0)
expect((round(unweighted.mean(), 1), round(weighted.mean(), 1)) == (0.5, -0.2))
over_placebo = weighted - logreg.placebo
expect(average(over_placebo.loc[:, [2]]).low < 0 and average(over_placebo.loc[:, [10]]).high < 0)

# %% [markdown]
# One more sign, exploratory, needs no weights. Efficiency can only bring a model to its settled
# error sooner. So how often is `logreg`, averaged over a run of at most 225 labels, over half a
# point *better* than with 1,000 random ones?

# %%
plane = parts.query(
    "classifier == 'logreg' and dimension == 2 and method in ['entropy', 'placebo']"
)
beyond = (100 - plane.accuracy < plane.settled - notable).groupby(plane.method).mean()
beyond.map("{:.0%}".format).to_frame("share of tasks, with 2 features")

# %% [markdown]
# The placebo does it now and then, by luck. Entropy does it nearly twice as often.

# %% tags=["check"]
expect(not defaults or 1.7 < beyond["entropy"] / beyond["placebo"] < 2.5)

# %% [markdown]
# ## Summary
#
# | Hypothesis | Verdict |
# | :-- | :-- |
# | 2. The gain follows the recoverable error | Holds for `logreg` and `qda`; fails for `rf` |
# | 3a. A repair halves the gain | Fails for all four repairs |
# | 3b. A repair gets the gain from random labels | Holds for `0-1 line`; fails for the rest |
# | 3c. Weights that keep the destination halve the gain | Holds |
#
# Repair is real. By the exploratory splits, it accounts for the largest gains of a simple model on
# a curved boundary, but not for those of a forest or a penalised model among idle features.
# Efficiency is the natural suspect there, but we have not tested it.
#
# ## Limits
#
# - Every task is two classes of Gaussian clusters in a plane, with one size of start, pool and
#   budget.
# - Mismatch is measured, not assigned, so test 1 could reflect something else about the tasks.
#   Tests 2 and 3 are experiments.
# - The repairs were fixed in advance and not tuned. Counting errors is a noisy way to fit a few
#   labels, and our search can miss the best line.
# - The paper's fourth classifier, a support vector machine, tunes its own fit, so we do not split
#   its mismatch.

# %%
record(
    tasks=parts.task.nunique(),
    **slope.recoverable["entropy"].map(lambda x: x.value).add_suffix("_slope"),
    repairs_that_halve_the_gain=sum(x.low > 0 for x in repairs.iloc[:, 2]),
    repairs_as_good_as_entropy=sum(x.low > -0.25 for x in repairs.iloc[:, 3]),
    drawn_gain=unweighted.mean(),
    weighted_gain=weighted.mean(),
    share_beyond_settled=beyond["entropy"],
    drawn_run_error=errors[2],
)

# %% [markdown]
# ## For the careful reader
#
# ### The slopes, with 2 and 10 features apart
#
# Test 1 pools the two, as registered. Here is the gain for each recoverable point when they are
# kept apart, which is exploratory.

# %%
apart = (
    registered.groupby(["method", "classifier", "dimension"])
    .apply(lambda x: slopes(x.assign(dimension=0)), include_groups=False)
    .recoverable
)
apart.unstack("dimension").rename(columns="{:.0f} features".format).map("{:z.2f}".format)

# %% [markdown]
# For `logreg` and `qda` the slope is positive in both, and steeper with two features. The forest's
# flat slope turns out to hide two opposite ones. None of the placebo's six is clear.

# %% tags=["check"]
two, ten = (apart["entropy"].xs(d, level="dimension") for d in (2, 10))
expect(all(ten[k].low > 0 and two[k].value > ten[k].value for k in ("logreg", "qda")))
expect(ten["rf"].high < 0 < two["rf"].low and all(x.low < 0 < x.high for x in apart["placebo"]))

# %% [markdown]
# ### A yardstick for efficiency
#
# Let $\eta$ be a row's true chance of class 1, and $E$ the mean over rows.
# [Notebook 11](11_theory_meets_practice.ipynb) shows that with *one* feature and a correct model,
# a chosen label is worth at most $G = 1 / (4\,E[\eta(1 - \eta)])$ random ones. There the error
# above the settled one falls as one over the number of labels, so choosing could remove at most
# the share $1 - 1/G$ of it.
#
# We call that much error the *yardstick*, and we registered that we would set the gain of the
# weighted draws beside it. The column `doubt` of `facts` holds $1/G$, and the table is in points.

# %%
removable = 100 - at_random.logreg - settings.settled["entropy", "logreg"]
compared = {
    "yardstick": (1 - facts.doubt) * removable,
    "weighted draws": weighted,
    "entropy": logreg.entropy,
}
yardstick = pd.DataFrame(
    {group: {k: average(x.loc[:, d]) for k, x in compared.items()} for group, d in GROUPS.items()}
)
yardstick.map("{:z.2f}".format)

# %% [markdown]
# The weighted draws stay below the yardstick. With two features entropy is above it, and it is
# tempting to call that more than efficiency could give. **It does not follow.** The ceiling is for
# one feature and a correct model, and these tasks have neither. With more features, choosing can be
# worth more than $G$, as exercise 2 shows.

# %% tags=["check"]
expect(all(x["weighted draws"].high < x["yardstick"].low for _, x in yardstick.items()))
expect(yardstick["2 features"]["entropy"].low > yardstick["2 features"]["yardstick"].high)

# %% [markdown]
# ### Earlier work
#
# - S. Mussmann and P. Liang (2018), *Uncertainty Sampling is Preconditioned Stochastic Gradient
#   Descent on Zero-One Loss*, is the explanation that we test.
# - S. Farquhar, Y. Gal and T. Rainforth (2021), *On Statistical Bias in Active Learning: How and
#   When to Fix It*, give the weights.
#
# ## Exercises
#
# **1.** Is a large mismatch enough? Take the tasks on which `logreg`, with two features, has a
# mismatch of over 10 points. Compare those where under a point is recoverable with the others.

# %% tags=["solution"]
far = plane.query("method == 'entropy' and recoverable + rest > 10")
groups = {"under a point": far.query("recoverable < 1"), "more": far.query("recoverable >= 1")}
pd.DataFrame(
    {k: {"gain": f"{mean(x, 'gain', 'task'):z.1f}", "tasks": len(x)} for k, x in groups.items()}
).T

# %% [markdown] tags=["solution"]
# Those with little to recover gain under half as much. But there are only eight of them: where a
# line fits badly, the log loss usually picks a poor line as well. That is how mismatch as a whole
# can seem to help.

# %% tags=["solution", "check"]
little, more = groups.values()
expect(len(little) == 8 and little.gain.mean() < more.gain.mean() / 2)

# %% [markdown]
# **2.** Take two Gaussian classes that differ in $x_1$ alone, with a Bayes error of 20%, and add an
# idle $x_2$. A fitted line can now be shifted *and* tilted. Its excess error is proportional to the
# sum of the variances of its intercept and its coefficient of $x_2$, and their Fisher information
# is the mean of $\eta(1 - \eta)\,z z^\top$, where $z = (1, x_2)$. What is a label on the boundary
# worth? And one that is also far out in $x_2$?


# %% tags=["solution"]
def excess_error(eta, idle):
    z = np.c_[np.ones(len(idle)), idle]
    return np.trace(np.linalg.inv(z.T * eta * (1 - eta) @ z / len(z)))


mu = 0.8416  # classes at -mu and mu have a Bayes error of 20%
useful, idle = np.random.default_rng(seed).normal([mu, 0], size=(200_000, 2)).T
usual = excess_error(1 / (1 + np.exp(-2 * mu * useful)), idle)
chosen = {"on the boundary": idle, "and in the outer fifth": idle[abs(idle) > 1.28]}
worth = pd.Series({name: usual / excess_error(0.5, x) for name, x in chosen.items()})
worth.round(1).to_frame("worth, in random labels")

# %% [markdown] tags=["solution"]
# A typical label on the boundary is worth $G = 1.8$ random ones. One far along the boundary has
# more leverage on the tilt, and is worth about 2.7. So with two features $G$ is no ceiling.

# %% tags=["solution", "check"]
expect(np.allclose(worth, [1.8, 2.75], atol=0.05))

# %% [markdown]
# **3.** You fit logistic regression to rows that entropy chose, and want to report its
# *probabilities*. What is the danger, and which of the runs above avoids it?

# %% [markdown] tags=["solution"]
# A model of the wrong shape now describes the rows near its boundary, so its probabilities
# elsewhere can be far off. The weighted draws keep the whole pool as their target. The very bias
# that buys accuracy can cost calibration.
