# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 22. What is left of the gain when labels are bought as people really buy them?
#
# A learning curve flatters active learning in three ways. It refits after every few labels, where
# people send out hundreds at once. It scores the model that chose the rows, where people go on to
# train another. And it counts right answers, where people may need sound probabilities, or care
# for the class that fares worst. We take these away one at a time.
#
# **Short answer.** Nearly all of it, if the labels come in five rounds or more and serve the model
# that chose them. Otherwise about half, or less. Asking for the most doubtful rows gains about two
# percentage points of accuracy in anything from five rounds to fifty, half that in two rounds, and
# nothing in one. In a single round, spread the rows out.
#
# Another model keeps a quarter to a half of the gain that it would get from choosing for itself.
# The worst class gains more than the average one. Logistic regression's probabilities improve too,
# but with many classes a forest's do not.
#
# *Running time: about 15 seconds; the long simulation is stored. The text speaks of the default
# parameters.*

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression

from alnb.checks import one_of
from alnb.notebook import check_parameters, expect, record, show
from alnb.plots.study import plot_panels
from alnb.plots.style import GREY, INK, MARKERS, palette, use_style
from alnb.resources import data_folder
from alnb.stats.estimates import Estimate
from alnb.study import load_curves

use_style()

# %% tags=["parameters"]
strategy = "margin"  # whose labels are passed on and scored anew; or BADGE, CLUE, entropy, ...
seed = 0  # for the picture of one batch

# %%
defaults = check_parameters()
refits = pd.read_parquet(data_folder() / "wider" / "refits.parquet")
strategy = one_of("strategy", strategy, refits.query("buyer != ''").arm.unique())

# %% [markdown]
# The data sets and strategies are those of [notebook 21](21_beyond_two_classes.ipynb), and the
# rules are in the same [plan](../docs/wider.md#rules). Twelve sets of tables, texts and images have
# many classes and are scored by accuracy. Seven have a rare class and are scored by average
# precision, so we keep them apart. A **point** is a hundredth of either score.
#
# Every interval here counts data sets as the things sampled. A text that was tried with two kinds
# of features counts once.

# %%
RARE = ["abalone19", "yeast6", "page-blocks0", "hiva", "sylva", "nagtegaal", "kitchenham"]


def data_set(task):
    return task.removesuffix("-minilm")


def interval(values, comparisons=1):
    """The mean, with a 95% t interval that is widened if it is one of several comparisons."""
    half_width = stats.t.isf(0.025 / comparisons, len(values) - 1) * stats.sem(values)
    return Estimate(values.mean(), values.mean() - half_width, values.mean() + half_width)


# %% [markdown]
# ## Larger batches
#
# [`margin`](../docs/glossary.md#margin) asks for the rows whose two likeliest classes are closest.
# It rates each row alone, so a large batch can hold many rows that would teach the same thing.
# Here is one such batch, on a made-up table.

# %%
X, y = make_blobs(1500, centers=4, cluster_std=1.3, random_state=seed)
first_model = LogisticRegression().fit(X[:16], y[:16])
p = np.sort(first_model.predict_proba(X), axis=1)
batch = np.argsort(p[:, -1] - p[:, -2])[:150]

ax = plt.subplots(figsize=(6, 4.5))[1]
ax.scatter(*X.T, s=6, color=GREY, alpha=0.4, label="the pool")
ax.scatter(*X[batch].T, s=14, color=palette(["margin"])["margin"], label="margin's batch")
ax.scatter(*X[:16].T, s=45, color=INK, marker="x", label="labelled")
ax.set(xticks=[], yticks=[])
ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
show(ax, "The 150 rows with the smallest margin, by a logistic regression on 16 labels.")

# %% [markdown]
# The whole batch lies along the boundaries of a model that has seen 16 labels, and those are
# probably in the wrong place. With small batches the next fit would move them. A **diverse**
# strategy guards against this by spreading its batch: `BADGE` and `CLUE` over the doubtful rows,
# `TypiClust` and `k_centre` over all rows.
#
# From what size does that pay? We bought 500 labels in batches of 10 up to 500, with
# logistic regression, on all but the TF-IDF tasks. Batches of 100 make five rounds, and a batch of
# 500 makes one. One round has no curve to average, so we compare the scores at the end, when every
# run has paid the same.


# %%
def final_leads(size):
    """Each arm's lead over the random runs after 500 labels, in points, on each task."""
    curves = load_curves("wider" if size == 50 else f"wider/batches_of_{size}", classifier="linear")
    last = 100 * curves.iloc[:, -1].groupby(["task", "arm"]).mean().unstack()
    return last.sub(last.filter(like="random").mean(axis=1), axis=0)


SIZES, DIVERSE = [10, 50, 100, 250, 500], ["BADGE", "CLUE", "TypiClust", "k_centre"]
leads = {size: final_leads(size) for size in SIZES}
leads = {size: x.loc[leads[10].index].groupby(data_set).mean() for size, x in leads.items()}
many = {size: x.drop(RARE, errors="ignore") for size, x in leads.items()}

# %%
ax = plt.subplots(figsize=(8, 4.6))[1]
colours = palette(["margin", *DIVERSE, "placebo"])
for place, (arm, colour) in enumerate(colours.items()):
    line = pd.DataFrame({size: interval(x[arm]) for size, x in many.items() if arm in x}).T
    value, half_width = line[0], line[2] - line[0]
    sizes = line.index * 1.03 ** (place - 2.5)  # so that the bars do not hide each other
    ax.errorbar(sizes, value, half_width, color=colour, marker=MARKERS[place], label=arm)
ax.axhline(0, color=GREY, zorder=0)
ax.set(xscale="log", xlabel="Labels in a batch, of 500", ylabel="Lead over random (points)")
ax.set_xticks(SIZES, SIZES)
ax.minorticks_off()
ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
show(
    ax,
    """The lead in accuracy after 500 labels, with logistic regression: the mean of 12 data sets,
    with its 95% interval. `TypiClust` was too slow to run in batches of 10.""",
    save_as="22_batches",
)

# %% [markdown]
# `margin` loses little up to batches of 100, a fifth of the budget. In two rounds it keeps under
# half of its best lead, and in one it is no better than random labelling, and perhaps worse. The
# diverse strategies fade more slowly. (We had no hypothesis about `CLUE`'s poor showing in batches
# of 10, and did not look into it.)
#
# The table has each one's lead over `margin`, with intervals widened for the four of them.

# %%
over_margin = {
    size: {arm: interval(x[arm] - x.margin, 4) for arm in [*DIVERSE, "placebo"] if arm in x}
    for size, x in many.items()
}
pd.DataFrame(over_margin).map("{:z.1f}".format, na_action="ignore").fillna("")

# %% [markdown]
# **Diversity clearly wins only when the whole budget goes at once**, and `BADGE` draws level from
# about 100. Even that win is modest. Half of it is `margin`'s own loss, which the placebo
# escapes too, and what remains is under a point over random labelling.

# %% tags=["check"]
winners = {
    size: {x for x, lead in row.items() if lead.low > 0} for size, row in over_margin.items()
}
expect(winners == dict.fromkeys(SIZES[:-1], set()) | {500: {"BADGE", "CLUE", "TypiClust"}})
expect(many[500].mean().max() < 1 and many[500].margin.mean() < 0)

# %%
rare = {size: x[x.index.isin(RARE)] for size, x in leads.items()}
best = {size: x[x.columns.intersection(DIVERSE)].mean().idxmax() for size, x in rare.items()}
on_rare = {size: f"{interval(x[best[size]] - x.margin, 4):z.1f}" for size, x in rare.items()}
pd.DataFrame({"best diverse strategy": best, "its lead over margin": on_rare}).T

# %% [markdown]
# Those are the five tables with a rare class; the two sets of abstracts are TF-IDF. They are too
# few, and too noisy, to settle anything.
#
# ## Another model
#
# Labels outlive the model that bought them. To see whether they serve its successor, we took every
# run's first 250 and 500 picks, and fitted three models to them: the two **buyers**, `linear`
# (logistic regression) and `rf` (a random forest), and `svm`, scikit-learn's `SVC()`, which chose
# nothing. A gain is now the lead over the same model fitted to as many random labels, as the mean
# of those two moments. In the stored table, the random runs are those with no buyer.

# %%
SCORES = ["score", "brier", "worst_recall"]
refits = refits.assign(data_set=refits.task.map(data_set), brier=-refits.brier)  # higher is better
baseline = refits.query("buyer == ''").groupby(["model", "data_set"])[SCORES].mean()
scores = refits.query("buyer != ''").groupby(["arm", "buyer", "model", "data_set"])[SCORES].mean()

gains = (100 * (scores - baseline)).reset_index()
gains["kind"] = np.where(gains.data_set.isin(RARE), "7 rare sets", "12 sets")
means = gains.groupby(["kind", "arm", "buyer", "model"])

# %%
KINDS, BUYERS = ["12 sets", "7 rare sets"], ["linear", "rf"]
served = {
    (kind, arm, f"{buyer} buys for {model}"): interval(
        means.get_group((kind, arm, buyer, model)).score
    )
    for kind in KINDS
    for arm in (strategy, "placebo")
    for buyer in BUYERS
    for model in (buyer, *(x for x in BUYERS if x != buyer), "svm")
}
show(
    plot_panels(served, "Gain over random labels (points)", scale=1),
    "Each model's gain from the labels that a buyer chose, with 95% intervals.",
)

# %%
gain = means.score.mean().xs(strategy, level="arm")
kept = {
    (kind, f"{buyer} buys for {model}"): gain[kind, buyer, model] / gain[kind, model, model]
    for kind in KINDS
    for buyer, model in (BUYERS, BUYERS[::-1])
}
pd.Series(kept).unstack().map("{:.0%}".format).rename_axis(columns="share of its own gain kept")

# %% [markdown]
# On the 12 sets no pairing does harm on average, but each model does best by choosing for itself.
# The forest's labels serve both other models, and logistic regression's serve the `svm`. Whether
# they serve the forest is not clear: it keeps under a third of its own gain. With a rare class more
# is kept, though only the forest's labels for `linear` are a clear gain.

# %% tags=["check"]
clear = {(kind, row) for (kind, arm, row), x in served.items() if x.low > 0 and arm != "placebo"}
expect(not defaults or ("12 sets", "linear buys for rf") not in clear and len(clear) == 8)
expect(not defaults or all(x.value > 0 for key, x in served.items() if key[1] == strategy))

# %% [markdown]
# ## Other scores
#
# Accuracy asks only which class comes first. The **Brier score** is the squared error of all the
# probabilities, and so it also asks whether they are honest. There is reason to doubt it, since a
# model that is shown only hard rows may think that all rows are hard. We turn its sign, so that a
# gain is good here too.
#
# Accuracy also lets a class be given up. The **worst recall** is the share of test rows that the
# model gets right in the class where it does worst, which may differ from run to run. Each model is
# fitted to its own picks.

# %%
TITLES = {"score": "accuracy", "brier": "Brier score", "worst_recall": "worst recall"}
rescored = {
    (kind, score, model, arm): interval(means.get_group((kind, arm, model, model))[score])
    for kind in KINDS
    for score in SCORES
    for model in BUYERS
    for arm in dict.fromkeys([strategy, "BADGE", "TypiClust", "entropy", "placebo"])
}
drawn = {
    (TITLES[score], model, arm): found
    for (kind, score, model, arm), found in rescored.items()
    if kind == "12 sets"
}
show(
    plot_panels(drawn, "Gain over random labels (points)", scale=1),
    "Gains in three scores on the 12 sets, with 95% intervals. Each panel has its own scale.",
)

# %%
table = pd.Series(rescored).rename_axis(["kind", "measure", "model", "arm"])
table.xs(strategy, level="arm").map("{:z.1f}".format).unstack("measure")[SCORES]

# %% [markdown]
# In the table, `score` is accuracy for the 12 sets, and average precision for the rare ones.
#
# **The worst class gains most**: about nine points on average, with either model. With a rare class
# the gain in its recall is nearly as large, but not clear.
#
# **The probabilities depend on the model.** Logistic regression's Brier score improves about as
# much as its accuracy. The forest's does not, on the 12 sets: its accuracy rises by more than three
# points while its probabilities, if anything, get worse. In an exploratory comparison, the
# strategies that spread their batches fare better there.

# %% tags=["check"]
holds = {key[:3] for key, x in rescored.items() if key[3] == strategy and x.low > 0}
expect(not defaults or {("12 sets", "worst_recall", model) for model in BUYERS} <= holds)
expect(not defaults or ("12 sets", "brier", "linear") in holds)
expect(not defaults or rescored["12 sets", "brier", "rf", "margin"].value < 0)
expect(not any(x.low > 0 for key, x in rescored.items() if key[3] == "placebo"))

# %% [markdown]
# ## Limits
#
# - There is one budget, so we cannot tell whether the size of a batch matters, or the number of
#   rounds. The batches were tried with logistic regression alone.
# - The three models read much the same features. Labels that are chosen on word counts, and then
#   used to fine-tune a large network, may fare otherwise.
# - We took away one convenience at a time, not all three together.
#
# ## Summary
#
# | If you | Then |
# |---|---|
# | Can label in five rounds or more | Use `margin` |
# | Have two rounds | Expect about a point, from `margin`, `BADGE` or `CLUE` alike |
# | Have one | Do not use `margin`. A diverse strategy gains under a point |
# | Will train another model | Choose with that model if you can. If not, expect part of the gain |
# | Need probabilities | Expect `margin` to improve `linear`'s, but not `rf`'s |
# | Care for the weakest class | All the more reason to choose |

# %%
record(
    **{f"margin_in_{size}": x.margin.mean() for size, x in many.items()},
    margin_in_500_low=interval(many[500].margin).low,
    margin_in_500_high=interval(many[500].margin).high,
    clue_in_500=many[500].CLUE.mean(),
    badge_in_500=many[500].BADGE.mean(),
    kept_by_rf=kept["12 sets", "linear buys for rf"],
    kept_by_linear=kept["12 sets", "rf buys for linear"],
    **{f"{x}_{m}": rescored["12 sets", x, m, strategy].value for x in SCORES[1:] for m in BUYERS},
)

# %% [markdown]
# ## Exercises
#
# These go beyond the plan, so their findings are exploratory.
#
# **1.** An average can hide harm. On which of the 12 sets do `linear`'s labels leave the forest
# worse off than random ones? Does `BADGE` pass its labels on better?

# %% tags=["solution"]
passed_on = gains.query("kind == '12 sets' and buyer == 'linear' and model == 'rf'")
passed_on.pivot(index="data_set", columns="arm", values="score")[
    ["margin", "BADGE", "placebo"]
].round(1).T

# %% [markdown] tags=["solution"]
# On three: trec6, 20newsgroups and fashion_mnist. `BADGE`'s labels do better there, and on most
# of the others. That suggests a diverse strategy where the next
# model is unknown.

# %% [markdown]
# **2.** Is the worst class's gain the work of one data set? Find the median, and count the sets on
# which it is positive.

# %% tags=["solution"]
own = gains.query("kind == '12 sets' and arm == 'margin' and buyer == model")
own.groupby("model").worst_recall.agg(
    median="median", most="max", ahead=lambda x: (x > 0).sum()
).round(1)

# %% [markdown] tags=["solution"]
# One set, reuters-r8, gives `linear` 40 points and inflates its mean. But the median is still over
# five points, and 11 sets of 12 gain.
