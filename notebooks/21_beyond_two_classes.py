# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 21. Does the saving survive many classes, a rare class, text and images?
#
# [The paper](https://arxiv.org/abs/1408.1319) that alnb replicates, and our own benchmark, have two
# classes and a few columns of numbers. People label handwriting with 26 classes, customers'
# questions with 77, and abstracts of which one in 40 matters. Does it still pay to let the model
# choose the rows?
#
# **Short answer.** Yes, if it asks for the rows whose two likeliest classes are closest, which is
# called `margin`. With logistic regression that gains about two percentage points of accuracy over
# labelling at random. On the median data set it saves about 40% of the labels on tables with many
# classes, 30% on images, 15% to 30% on text, and half with a rare class. Of six other strategies,
# only one clearly beats it, in one contest of ten.
#
# The paper's own measure of doubt, `entropy`, is less safe: on tables with many classes it does
# worse than random labelling, by 12 points on the worst. Nor could we foresee how much a data set
# would gain.
#
# *Running time: about 20 seconds; the long simulation is stored. The text speaks of the default
# parameters.*

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
import yaml
from scipy import stats
from scipy.optimize import isotonic_regression
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from alnb.assessment.savings import labels_to_reach
from alnb.checks import one_of
from alnb.notebook import check_parameters, expect, record, show
from alnb.plots.study import plot_panels
from alnb.plots.style import COLOURS, GREY, INK, use_style
from alnb.resources import data_folder
from alnb.stats.estimates import Estimate
from alnb.study import load_curves, load_study

use_style()

# %% tags=["parameters"]
classifier = "linear"  # the one to draw, where a figure shows only one; or rf

# %%
defaults = check_parameters()
CLASSIFIERS = ["linear", "rf"]
classifier = one_of("classifier", classifier, CLASSIFIERS)

# %% [markdown]
# ## The study
#
# We took 19 public data sets. Four come with two kinds of features, which makes 23 **tasks**; the
# encoded ones end in `-minilm`. We committed a [plan](../docs/wider.md) before running any of this.
# Each run starts from 50 random labels (154 where there are 77 classes), and buys 500 more, 50 at a
# time, from a pool of up to 2,000 rows. Everything is repeated on five splits into training and
# test rows, with two classifiers: `linear`, which is scikit-learn's logistic regression, and `rf`,
# a random forest.
#
# | Track | Holds | Score |
# |---|---|---|
# | `many_classes` | Six tables with 6 to 26 classes | Accuracy |
# | `text` | Four sets of texts with 6 to 77 classes, as TF-IDF word weights | Accuracy |
# | `encoded_text` | The same four, as a pretrained sentence encoder's vectors | Accuracy |
# | `images` | Clothes and digits, as the features of a pretrained network | Accuracy |
# | `rare_class` | Five tables and two sets of abstracts, 1% to 10% rare | Average precision |
#
# Accuracy says little of a class that a model can afford to ignore. Average precision asks instead
# how well the model ranks the rare rows above the rest. Seven strategies choose the rows:
#
# | Strategy | Asks for |
# |---|---|
# | `margin` | Rows whose two likeliest classes are closest |
# | `entropy` | Rows whose probability is most spread over all the classes |
# | `committee` | Rows on which four different classifiers' votes are most split |
# | `BADGE` | Rows that would move the model far, in different directions |
# | `CLUE` | A row from each cluster of the doubtful rows |
# | `TypiClust` | A typical row from each large cluster that has no label yet |
# | `k_centre` | Rows far from all that are labelled |
#
# The baseline, `random`, is the mean of three runs that buy rows at random. A fourth is the
# **placebo**: we treat it as a strategy, and whatever it achieves is luck. Strategies and random
# runs alike are called **arms**.

# %%
TRACKS = ["many_classes", "text", "encoded_text", "images", "rare_class"]
STRATEGIES = ["margin", "entropy", "committee", "BADGE", "CLUE", "TypiClust", "k_centre", "placebo"]

files = {x: yaml.safe_load((data_folder() / "wider" / f"{x}.yaml").read_text()) for x in TRACKS}
tasks = {track: [entry["name"] for entry in files[track]["task"]] for track in TRACKS}
track_of = {task: track for track in TRACKS for task in tasks[track]}

study = load_study("wider")
study = study.assign(track=study.task.map(track_of), gain=100 * study.gain)

# %%
runs = 100 * load_curves("wider").rename(columns=lambda step: 50 * step)
runs = runs.rename(index=dict.fromkeys(["random_0", "random_1", "random_2"], "random"))
curves = runs.groupby(["classifier", "task", "arm"]).mean()

figure, panels = plt.subplots(1, 5, figsize=(12, 3.8))
for ax, track in zip(panels, TRACKS, strict=True):
    rows = runs.query("classifier == @classifier and task in @tasks[@track]")
    by_split = rows.xs("random", level="arm").groupby("replicate").mean()
    ax.fill_between(runs.columns, by_split.min(), by_split.max(), color=GREY, alpha=0.25, lw=0)
    for arm in ("random", "entropy", "margin"):
        ax.plot(rows.xs(arm, level="arm").mean(), color=COLOURS[arm], label=arm)
    ax.set_title(track)
panels[0].set_ylabel("Score (%)")
panels[0].legend()
figure.supxlabel("Labels bought", fontsize=12)
show(
    figure,
    f"""Learning curves with `{classifier}`, averaged over each track's data sets and five splits.
    The band spans random labelling's five splits. With the two classes of the last panel, `entropy`
    and `margin` are one rule.""",
    save_as="21_tracks",
)

# %% [markdown]
# `margin` is above random labelling in every track. `entropy` is below it in the first. With two
# classes the two rules pick the same rows, so the paper had no reason to tell them apart.
#
# ## Which strategy wins?
#
# A strategy's **gain** is its mean lead over `random` along the curve, in **points**: hundredths of
# the score. Here is every gain.

# %%
gains = study.pivot_table("gain", ["classifier", "task"], "method")[STRATEGIES]

ax = plt.subplots(figsize=(9, 8))[1]
shading = {"cmap": "RdBu", "vmin": -8, "vmax": 8, "cbar": False}
sns.heatmap(gains.loc[classifier].loc[list(track_of)], annot=True, fmt="z.1f", ax=ax, **shading)
ax.hlines(np.cumsum([len(tasks[track]) for track in TRACKS]), 0, len(STRATEGIES), color=INK)
ax.set(xlabel="", ylabel="")
show(ax, f"Gains in points with `{classifier}`, as means of five splits. Lines part the tracks.")

# %% [markdown]
# Read down the first column: `margin` is ahead on every task but two, both with a rare class.
# `entropy` loses 12 points on letter. `TypiClust`, which reads no label, is the best on a few tasks
# and poor on several others.
#
# Then read the last column, before trusting any one cell. The placebo "gains" as much as `margin`
# on letter, and "loses" five points on kitchenham, whose test rows hold only 18 abstracts of the
# rare class. Five splits are too few to judge one data set, so we average over each track.

# %% tags=["check"]
ours = gains.loc["linear"]
expect(set(ours.index[ours.margin < 0]) == {"abalone19", "page-blocks0"})
expect(round(ours.entropy["letter"]) == -12 and ours.placebo["letter"] > ours.margin["letter"])


# %%
def interval(values, comparisons=1):
    """The mean, with a 95% t interval that is widened if it is one of several comparisons."""
    half_width = stats.t.isf(0.025 / comparisons, len(values) - 1) * stats.sem(values)
    return Estimate(values.mean(), values.mean() - half_width, values.mean() + half_width)


splits = study.pivot_table("gain", ["classifier", "track", "replicate"], "method")
found = {
    (track, name, strategy): interval(splits.loc[name, track][strategy])
    for track in TRACKS
    for name in CLASSIFIERS
    for strategy in STRATEGIES
}
show(
    plot_panels(found, "Gain over random labelling (points)", scale=1),
    """Mean gains by track. The 95% intervals count the five splits, so they speak of these data
    sets alone. Each panel has its own scale.""",
)

# %% [markdown]
# Five tracks and two classifiers make ten contests. `margin` gains in all of them, and is at or
# near the top of each. `k_centre` does harm on TF-IDF text, and with `rf` on encoded text and
# images.
#
# On `many_classes` with `linear`, the placebo's interval lies just above zero too. By the plan's
# rule that contest then does not count, although `margin`'s gain is five times the placebo's. The
# same tables return below with ten new splits, where `margin` gains 1.6 and the placebo nothing.
#
# Does the best of the six rivals beat `margin`? We picked it for being the best, so its interval
# is widened for six tries.

# %% tags=["check"]
expect(all(found[track, name, "margin"].low > 0 for track in TRACKS for name in CLASSIFIERS))
expect(0 < found["many_classes", "linear", "placebo"].low < 0.2)


# %%
def contest(name, track):
    means, by_task = splits.loc[name, track], gains.loc[name].loc[tasks[track]]
    rival = means.mean().drop(["margin", "placebo"]).idxmax()
    return {
        "margin's gain": f"{interval(means.margin):.1f}",
        "best rival": rival,
        "its lead over margin": f"{interval(means[rival] - means.margin, 6):z.1f}",
        "sets where it leads": f"{(by_task[rival] > by_task.margin).sum()} of {len(by_task)}",
    }


pd.DataFrame({(name, x): contest(name, x) for name in CLASSIFIERS for x in TRACKS}).T

# %% [markdown]
# Once: on encoded text with `linear`, `CLUE` leads by about half a point. Elsewhere a rival at most
# draws level.
#
# To speak of data sets beyond these, we must count data sets, not splits. Twelve are scored by
# accuracy, if a text's two encodings are averaged, and seven have a rare class. The table has
# `margin`'s gain, each rival's lead over `margin`, and the placebo's gain.

# %%
by_set = gains.rename(index=lambda task: task.removesuffix("-minilm"))
by_set = by_set.groupby(["classifier", "task"]).mean()
is_rare = by_set.index.isin(tasks["rare_class"], level="task")


def against_margin(table):
    rivals = {f"{x} less margin": interval(table[x] - table.margin, 6) for x in STRATEGIES[1:-1]}
    return {"margin": interval(table.margin), **rivals, "placebo's gain": interval(table.placebo)}


kinds = {"12 sets": by_set[~is_rare], "7 rare sets": by_set[is_rare]}
overall = {(x, name): against_margin(kinds[x].loc[name]) for x in kinds for name in CLASSIFIERS}
pd.DataFrame(overall).map("{:z.1f}".format)

# %% [markdown]
# No rival leads, so `margin` stays alnb's default. With `linear`, `BADGE` and `CLUE` are as good.
# The gain with a rare class is the largest and the least certain: with `linear`, two of the seven
# show none.

# %% tags=["check"]
expect(all(x["margin"].low > 0 and x["placebo's gain"].low < 0 for x in overall.values()))
expect(
    all(x[f"{rival} less margin"].low <= 0 for x in overall.values() for rival in STRATEGIES[1:-1])
)

# %% [markdown]
# ## How many labels does it save?
#
# Take the score that `random` has after buying 250 labels, and ask how many each strategy needs to
# get there. Isotonic regression first irons the dips out of each mean curve. The labels at the
# start had to be paid for too, so they count on both sides.

# %%
start = study.groupby("task").n_initial.first()


def saving(arms, n_initial):
    """For each arm on one task, the per cent of random labelling's labels that it does without."""
    bought = arms.index.to_numpy()
    target = np.interp(250, bought, isotonic_regression(arms.random).x)
    needed = n_initial + arms.apply(lambda x: min(labels_to_reach(bought, x, target), 500))
    return 100 * (1 - needed / needed.random)


saved = pd.DataFrame({key: saving(curves.loc[key].T, start[key[1]]) for key in gains.index}).T
saved = saved.rename(index=track_of).groupby(level=[0, 1]).median()
saved[STRATEGIES].reindex(TRACKS, level=1).round().astype(int)

# %% [markdown]
# These are per cents, on each track's median task. The saving is smallest on `text`. One likely
# reason, which we did not test, is that its curves still climb steeply, so that random labelling
# soon makes up a lead. These figures are rough: the placebo's reach 11 by luck, and far more on
# single tasks.

# %% tags=["check"]
expect(list(saved.margin["linear"][TRACKS].round()) == [43, 17, 29, 31, 55])

# %% [markdown]
# ## Why does entropy fail?
#
# Here are two rows, and a model's probabilities for five classes.

# %%
two_rows = pd.DataFrame(
    [[0.48, 0.48, 0.02, 0.01, 0.01], [0.40, 0.15, 0.15, 0.15, 0.15]], ["torn", "faint"]
)
two_rows.assign(entropy=stats.entropy(two_rows, axis=1).round(2), margin=two_rows[0] - two_rows[1])

# %% [markdown]
# The `torn` row lies on the boundary between two classes, and its label would move that boundary.
# `margin` asks for it. The `faint` row has a clear favourite, but no class is ruled out, and
# `entropy` asks for that one. The more classes there are, the more room there is for faintness.
#
# That is a story, and the plan has three tests of it, with `linear` on the six tables and ten
# splits. The first keeps a table's rows and merges its classes, the most alike first. If their
# number is the cause, entropy's **deficit**, `margin`'s gain less its own, should shrink with it.

# %%
merging = load_study("wider/entropy")
merging[["table", "classes"]] = merging.task.str.rsplit("-", n=1, expand=True)
merging = 100 * merging.astype({"classes": int}).pivot_table("gain", ["table", "classes"], "method")
deficit = (merging.margin - merging.entropy).rename("deficit").reset_index()

ax = sns.lineplot(deficit, x="classes", y="deficit", hue="table", style="table", markers=True)
ax.set(xscale="log", xlabel="Classes, after merging", ylabel="Entropy's deficit (points)")
ax.set_xticks([2, 3, 4, 6, 10, 26], [2, 3, 4, 6, 10, 26])
ax.minorticks_off()
show(ax, "How far `entropy` trails `margin`, with `linear`, as means of ten splits.")

# %%
several = deficit[deficit.classes > 2].groupby("table")  # with two, there is no deficit to find
slopes = several.apply(lambda x: np.polyfit(np.log2(x.classes), x.deficit, 1)[0])
print(f"Each doubling of the classes adds {interval(slopes):.1f} points to the deficit.")

# %% [markdown]
# **The first test holds:** the deficit's slope is positive on all six tables. But merging also
# makes a task easier, and the count is not everything: banking77 has 77 classes, and a small
# deficit.
#
# But by what means? We tried two repairs, and said beforehand that an explanation holds if its
# repair wins back half the deficit.
#
# - *Faint rows.* `entropy_rescaled` first stretches every row's logits (the model's scores for the
#   classes) to the same spread, so that a row cannot win by being faint all over. Its control,
#   `faintest`, asks for faintness alone.
# - *Crowding.* Perhaps entropy's picks pile up in a few classes. `entropy_in_turns` takes the
#   predicted classes in turn. Its control, `random_in_turns`, takes turns and nothing else.

# %% tags=["check"]
expect(interval(slopes).low > 0 and (slopes > 0).all())

# %%
REPAIRS = ["entropy_rescaled", "entropy_in_turns", "entropy_both"]
CONTROLS = ["faintest", "random_in_turns", "placebo"]
unmerged = merging.groupby("table").tail(1)
better = unmerged[REPAIRS].sub(unmerged.entropy, axis=0)

repairs = unmerged[["margin", "entropy", *REPAIRS, *CONTROLS]].mean().round(1).to_frame("gain")
repairs["deficit won back"] = better.mean() / (unmerged.margin - unmerged.entropy).mean()
repairs["tables improved"] = (better > 0).sum().map("{} of 6".format)
repairs.round(2).astype("string").fillna("")

# %% [markdown]
# **By the plan's rule, neither explanation holds.** Each repair helps on five tables, but wins back
# under half. Much of that is letter: on the other five it is about a quarter (exploratory). The
# controls show that faint rows are bad ones to buy, and that taking turns does nothing by itself.
#
# After seeing this, we tried both repairs at once. In that exploratory run, `entropy_both` wins
# back six tenths, which only brings it level with random labelling. Each may be a part of the
# cause, but we have not found all of it. The practical cure is `margin`.

# %% tags=["check"]
expect(repairs["deficit won back"][REPAIRS[:2]].between(0.4, 0.5).all())
expect(round(repairs["deficit won back"]["entropy_both"], 1) == 0.6)
others = unmerged.drop("letter", level="table")
expect(
    (
        better.loc[others.index, REPAIRS[:2]].mean() < 0.3 * (others.margin - others.entropy).mean()
    ).all()
)

# %% [markdown]
# ## Can the gain be foreseen?
#
# A strategy can hardly gain more than the **room**: the score with the whole pool labelled, less
# random labelling's mean score. Our first hypothesis was that it gains a fixed share of that. We
# fit the share to the 23 two-class tables of [notebook 14](14_real_tables.ipynb), and try it on the
# 12 sets. In a study's table, `s_initial` and `s_all` are the scores with the starting labels and
# with all, and `aua` is an arm's mean score.


# %%
def facts(name, classifier):
    """For each data set of a study, in points: two arms' gains, and what might foretell them."""
    rows = load_study(name, classifier=classifier, method=["margin", "placebo"])
    table = rows.pivot_table("gain", "task", "method")
    mean = rows.groupby("task")[["s_all", "s_initial", "aua", "gain", "steps", "budget"]].mean()
    random_score = mean.aua - mean.gain
    table["room"], table["error"] = mean.s_all - random_score, 1 - mean.s_initial

    random = load_curves(name, classifier=classifier).query("arm.str.startswith('random')")
    step = np.ceil(100 * mean.steps / mean.budget).clip(upper=mean.steps)  # at 100 labels bought
    random = random.groupby("task").mean()
    table["rise"] = [random.loc[x, int(step[x])] - random.loc[x, 0] for x in table.index]
    return 100 * table.groupby(lambda task: task.removesuffix("-minilm")).mean()


# %%
N_CLASSES = {"satimage": 6, "trec6": 6, "segment": 7, "reuters-r8": 8, "texture": 11}
N_CLASSES |= dict.fromkeys(["penbased", "optdigits", "fashion_mnist", "mnist"], 10)
N_CLASSES |= {"20newsgroups": 20, "letter": 26, "banking77": 77}

seen, unseen = {}, {}
for name, in_benchmark in {"linear": "Ridge LogReg", "rf": "rf"}.items():
    seen[name] = facts("benchmark", in_benchmark).assign(classes=np.log2(2))
    unseen[name] = facts("wider", name).loc[list(N_CLASSES)]
    unseen[name]["classes"] = np.log2(pd.Series(N_CLASSES))
share = {name: x.room @ x.margin / (x.room @ x.room) for name, x in seen.items()}
pd.Series(share).round(2).to_frame("share of the room gained")

# %%
ax = plt.subplots()[1]
ax.axline((0, 0), slope=share[classifier], color=GREY, label="the rule, fitted to the 23")
ax.plot("room", "margin", "o", data=seen[classifier], color=GREY, label="23 two-class tables")
ax.plot("room", "margin", "s", data=unseen[classifier], color=INK, label="12 sets, many classes")
ax.set(xlabel="Room (points)", ylabel="Margin's gain (points)")
ax.legend()
show(ax, f"Each data set's gain against its room, with `{classifier}`.")

# %% [markdown]
# The share is about a third, and it does not carry over. The sets with the most room gain no more
# than the others.
#
# Perhaps another rule does better. We leave each of the 35 sets out in turn, fit a line to the
# rest, and foretell its gain. A rule's **skill** is the share of the squared error that it removes
# from the plain guess, the mean gain of the rest. The rules use the `room`, the number of
# `classes`, the `error` at the start, or `all three`. But the room needs the whole pool's labels.
# So the rule that matters is `visible`, which swaps it for how much the first 100 random labels
# add. Our second hypothesis was that this has a skill of 50%.

# %%
RULES = {"room": ["room"], "classes": ["classes"], "error": ["error"]}
RULES |= {"all three": ["room", "classes", "error"], "visible": ["classes", "error", "rise"]}


def skill(truth, foretold, plain):
    return round(100 * (1 - np.sum((truth - foretold) ** 2) / np.sum((truth - plain) ** 2)))


def left_out(table, arm):
    """Each rule's skill, in per cent, on data sets that it was not fitted to."""
    plain = (table[arm].sum() - table[arm]) / (len(table) - 1)
    found = {}
    for rule, columns in RULES.items():
        foretold = cross_val_predict(
            LinearRegression(), table[columns], table[arm], cv=LeaveOneOut()
        )
        found[rule] = skill(table[arm], foretold, plain)
    return found


skills = {}
for name in CLASSIFIERS:
    old, new = seen[name], unseen[name]
    carried = skill(new.margin, share[name] * new.room, old.margin.mean())
    skills[name, "23, then 12"] = {"room": carried}
    skills[name, "all 35"] = left_out(pd.concat([old, new]), "margin")
    skills[name, "the 12 alone"] = left_out(new, "margin")
    skills[name, "placebo, all 35"] = left_out(pd.concat([old, new]), "placebo")
skills = pd.DataFrame(skills).T.astype("Int64")
skills.astype("string").fillna("")

# %% [markdown]
# **Both hypotheses fail.** A skill below zero is worse than the plain guess. The rule of a third,
# in the rows `23, then 12`, is far worse, and what a user can see has little skill or none. The
# best rule, `all three`, removes a quarter to a third of the error, and it needs the very labels
# that one hopes to save. So expect the average: two points with `linear`, and three with `rf`.

# %% tags=["check"]
expect(skills.visible.max() < 20 and (skills.room.xs("23, then 12", level=1) < -100).all())

# %% [markdown]
# ## Limits
#
# - Five splits, one budget and pools of up to 2,000 rows. A track has two to seven data sets, and
#   the networks are small and frozen: nothing here trains or fine-tunes one.
# - Each run starts with a label from every class. Finding the first row of a rare class is a
#   different problem.
# - `margin` and `entropy` had been tried on most of these sets before the plan was written. The
#   rivals run with their usual settings, untuned.
# - The gains that we tried to foresee are noisy themselves, which lowers any rule's skill.
#
# ## Summary
#
# | Question | Answer |
# |---|---|
# | Does the saving survive? | Yes, in every track, with `margin`. It is smallest on TF-IDF text |
# | Is there a better strategy? | Not overall. `CLUE` leads on encoded text with `linear` |
# | Why does `entropy` fail? | More classes make it worse. Neither repair wins back half |
# | Can the gain be foreseen? | Not by any rule that we tried |
#
# [Notebook 22](22_batches_and_other_models.ipynb) asks what is left in larger batches, for another
# model, and in other scores. You can also
# [enter a strategy](../docs/wider.md#enter-your-own-strategy).

# %%
record(
    **overall["12 sets", classifier]["margin"]._asdict(),
    gain_rf=overall["12 sets", "rf"]["margin"].value,
    entropy_less_margin=overall["12 sets", classifier]["entropy less margin"].value,
    deficit_per_doubling=slopes.mean(),
    skill_visible=int(skills.visible[classifier, "all 35"]),
    entropy_worst=gains.entropy[classifier].min(),
    **{f"gain_{x}": found[x, classifier, "margin"].value for x in TRACKS},
    **{f"saves_{x}": saved.margin[classifier, x] / 100 for x in TRACKS},
)

# %% [markdown]
# ## Exercises
#
# These go beyond the plan, so their findings are exploratory.
#
# **1.** Which is worth more on text: choosing the rows, or using the sentence encoder? Compare the
# scores after 500 labels.

# %% tags=["solution"]
last = curves.loc["linear", 500].unstack("arm")[["random", "margin"]]
last.loc[sorted(tasks["text"] + tasks["encoded_text"])].round(1)

# %% [markdown] tags=["solution"]
# It depends on the texts. On banking77, with its short questions and many classes, the encoder adds
# 13 points, three times what `margin` adds. On the other three it adds two points or loses as much,
# and `margin` helps with either kind of features.

# %% [markdown]
# **2.** Is letter alone to blame for `entropy`'s bad name? Count the tasks with many classes on
# which it trails `margin`, and those on which it trails random labelling.

# %% tags=["solution"]
many = gains.drop(tasks["rare_class"], level="task")
trails = pd.DataFrame({"margin": many.entropy < many.margin, "random": many.entropy < 0})
trails.groupby("classifier").sum()

# %% [markdown] tags=["solution"]
# No. Letter is much the worst, but `entropy` trails `margin` on all 16 tasks with either
# classifier, and trails random labelling on seven.
