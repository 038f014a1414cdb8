# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 4. Where does active learning beat labelling at random?
#
# Labels cost money, so it seems obvious that a model should choose which rows to have labelled.
# That is **active learning**. In "When does Active Learning Work?" (2013), Evans, Adams and
# Anagnostopoulos put that to a large simulation, and found that it seldom helped. We rebuilt their
# study and ran it three times over.
#
# **Short answer.** In many places by a little, and in one by a lot. Over 3,456 experiments,
# labelling the rows that the classifier is least sure of raises its accuracy by **0.67 percentage
# points** on average. Three quarters of that comes from one of our four simulated tasks, and the
# other three average 0.23. An exploratory look finds the large gains on that task, with the two
# simplest classifiers and clean labels.
#
# Of the paper's 17 claims, 8 replicate, 1 fails and 8 stay open. But a placebo (random labelling,
# judged as if it were a clever strategy) passes 5 of those 8, and two more look weak on a closer,
# exploratory look. What stands is the paper's main claim: its test finds a gain in only a small
# minority of experiments.
#
# *Running time: about half a minute, since the simulation is stored. The text speaks of the default
# parameters.*
#
# The parameters below let you analyse a [sweep](../docs/glossary.md#sweep), a grid of experiments
# of your own. Calls of `expect` check the text against the results, and are silent while it holds.

# %%
import numpy as np
import pandas as pd
import seaborn as sns
from scipy.special import entr
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

import alnb
from alnb.learning.experiment import make_dataset
from alnb.notebook import check_parameters, expect, if_possible, interact, record, show
from alnb.plots import study as plots
from alnb.plots import style
from alnb.protocol import FACTORS
from alnb.replication.claims import claims_table, poisson_table
from alnb.stats import estimates, factors
from alnb.stats.pairing import lead_curves
from alnb.sweep.shard import simulate_if_asked

style.use_style()
pd.set_option("display.max_colwidth", None)

# %% tags=["parameters"]
study = ""  # the folder of a sweep to analyse; empty for the published study
task = []  # factor values to simulate; left empty while another is given, this one is sd7,
input_type = []  # continuous,
dimension = []  # 2,
classifier = []  # logreg,
n_initial = []  # 25,
bayes_error = []  # 0.2
replicate = []  # and 0
protocol = {}  # settings of the simulation to change, such as {"n_trees": 100}
out = ""  # where to store the simulation; empty for a folder under results/
cells = []  # or exact settings to simulate, each as a list of the seven values above

# %%
defaults = check_parameters()
folder = simulate_if_asked(
    study,
    out,
    cells,
    protocol,
    task=task,
    input_type=input_type,
    dimension=dimension,
    classifier=classifier,
    n_initial=n_initial,
    bayes_error=bayes_error,
    replicate=replicate,
)

# %% [markdown]
# ## One experiment
#
# An [experiment](../docs/glossary.md#experiment) starts with a few labelled rows, a
# [pool](../docs/glossary.md#pool) of 500 unlabelled ones, and a test set. It fits a classifier and
# scores it, buys five more labels, and goes round again until the pool is empty. The scores form a
# [learning curve](../docs/glossary.md#learning-curve), and the 500 labels are its **budget**.
#
# A **strategy** decides which five to buy. The best-known one,
# [`entropy`](../docs/glossary.md#entropy), takes the rows whose predicted class probabilities are
# nearest to a coin toss.


# %%
def entropy_curve(X, y, X_test, y_test, n_initial, batch):
    labelled, curve = np.arange(len(y)) < n_initial, []
    while True:
        model = LogisticRegression(solver="newton-cholesky", tol=1e-10)
        model.fit(X[labelled], y[labelled], sample_weight=1000)  # leaves next to no penalty
        curve.append(model.score(X_test, y_test))
        if labelled.all():
            return curve
        pool = np.flatnonzero(~labelled)
        doubt = entr(model.predict_proba(X[pool])).sum(axis=1)
        labelled[pool[np.argsort(-doubt)[:batch]]] = True


# %% [markdown]
# There is no more to it than that. Given the rows of one experiment, these lines produce the very
# curve that the published study has stored.

# %%
setting = alnb.Cell("sd2", "continuous", 2, "logreg", n_initial=25, bayes_error=0.2, replicate=0)
data = make_dataset(setting, alnb.Protocol())
scale = StandardScaler().fit(data.X_train).transform
curve = entropy_curve(scale(data.X_train), data.y_train, scale(data.X_test), data.y_test, 25, 5)

(stored,) = alnb.load_experiments(**vars(setting))
expect(np.allclose(curve, stored.scores["entropy"]))

# %% [markdown]
# Almost any new labels make a curve rise, so a strategy has to be judged against a rival. Each
# experiment therefore labels the same pool, from the same start, in 13 ways:
#
# - By `entropy`.
# - By [query by committee](../docs/glossary.md#committee) (`qbc`), which buys the rows on which
#   five different models disagree most.
# - Ten times at random. These runs are the rival.
# - Once more at random. This run is the [`placebo`](../docs/glossary.md#placebo). We judge it
#   exactly as we judge a strategy, so whatever it "achieves" is chance.
#
# We then reduce each curve to two numbers. The [**gain**](../docs/glossary.md#gain) is its lead in
# accuracy over the random runs' mean, averaged over the budget. We give it in **points**: 81%
# against 80% is one point. The [**zone**](../docs/glossary.md#zone) is the paper's measure. It
# counts the opening steps over which the strategy *improves faster* than the random runs, by more
# than chance would explain ([notebook 3](03_assessment_methodology.ipynb) builds it). The paper's
# test is simply whether there is a zone of any length. If so, active learning "works" in that
# experiment.
#
# ## Thousands of experiments
#
# One experiment can say anything, so the study runs one for every combination of six factors.
#
# - `task`: the shape of the boundary between two classes in the plane. It is nearly straight in
#   `sd10`, one curve in `sd2`, an S in `sd7` and three curves in `sd8`. The names are the paper's.
#   Its tasks are unpublished, so the shapes are [our reconstructions](01_task_generation.ipynb).
# - `input_type`: whether the features are continuous, cut into five levels (discretised), or half
#   and half (mixed).
# - `dimension`: the two useful features alone, or with eight more that are pure noise.
# - `classifier`: logistic regression (`logreg`), quadratic discriminant analysis (`qda`), a random
#   forest (`rf`) or a support vector machine with a cubic kernel (`svm`).
# - `n_initial`: the number of labels at the start.
# - `bayes_error`: the noise in the labels, as the error rate of the best possible classifier.

# %%
table = alnb.load_study(folder).assign(points=lambda rows: 100 * rows.gain)
values = {name: factors.levels(table, name) for name in [*FACTORS, "replicate"]}
pd.DataFrame(
    [(len(x), ", ".join(map(str, x[:8])) + ", …" * (len(x) > 8)) for x in values.values()],
    index=list(values),
    columns=["count", "values"],
)

# %% [markdown]
# That makes 1,152 settings. Each is run on three fresh draws of the data, called **replicates**,
# which gives 3,456 experiments. The four classifiers share each draw, so there are only 864
# independent data sets. Our 95% intervals allow for that. In tables they stand in brackets.
#
# The results have a row for each experiment and strategy. Here is the first experiment, with the
# strategy in the column `method` and its gain in `points`.

# %%
table[["method", "points", "zone", *FACTORS]].head(3).round(2)

# %% tags=["check"]
datasets = estimates.cluster_codes(table).max() + 1
expect(not defaults or (sum(table.method == "placebo"), datasets) == (3 * 1152, 864))

# %% [markdown]
# ## How often, and by how much?
#
# One task can carry an average. The first replicate suggested that `sd8` would, so before running
# the others we resolved to give every headline figure both with it and without it.

# %%
leads = lead_curves(alnb.load_experiments(folder))
show(
    plots.plot_headline(table, leads),
    """Every experiment of the study, each against its own random runs. Left and middle: means with
    95% intervals; the diamonds are the paper's figures, 11% for `entropy` and 6% for `qbc`.
    Right: the mean lead along the budget, with 95% bands.""",
    save_as="04_headline",
)


# %%
def headline(rows):
    tested = rows.dropna(subset="zone")
    return {
        "gain": estimates.mean(rows, "points"),
        "median_gain": estimates.median(rows, "points"),
        "zone_percent": estimates.rate(tested, tested.zone > 0).times(100),
    }


groups, methods = factors.task_groups(table), factors.methods(table)
found = {(k, m): headline(rows[rows.method == m]) for k, rows in groups.items() for m in methods}
figures = pd.DataFrame(found).T.map("{:z.2f}".format)
figures.columns = ["mean gain (points)", "median gain (points)", "with a zone (%)"]
figures.loc[list(groups)[:2]]

# %% [markdown]
# Start with the placebo. It gains nothing and hardly ever has a zone, so the measures do not
# flatter. `entropy` is ahead on every task, and has a zone in 6.7% of experiments, where the paper
# found 11%.
#
# But look at the scale. `entropy` gains 2.0 points on `sd8` and 0.23 on the rest, and its median
# gain is half its mean. A typical experiment is a third of a point better off, which is one more
# right answer in 300.
#
# `qbc` does slightly *worse* than random selection, though it gains on `sd10`, and [notebook
# 6](06_qbc_comparison.ipynb) asks why. In the right-hand panel every lead closes at the end. It
# must, because by then all runs hold the same labels.


# %% tags=["check"]
def agrees(measure, tasks, method, typed, digits):
    return round(found[tasks, method][measure].value, digits) == typed


expect(
    not defaults
    or agrees("gain", "All tasks", "entropy", 0.67, 2)
    and agrees("gain", "Without sd8", "entropy", 0.23, 2)
    and agrees("gain", "sd8", "entropy", 2.0, 1)  # a quarter of the rows, so 3/4 of the total
    and agrees("median_gain", "All tasks", "entropy", 0.34, 2)
    and agrees("zone_percent", "All tasks", "entropy", 6.7, 1)
    and agrees("gain", "All tasks", "placebo", 0, 2)
    and found["All tasks", "qbc"]["gain"].high < 0 < found["sd10", "qbc"]["gain"].low
    and all(
        found[k, "entropy"]["zone_percent"].low > found[k, "placebo"]["zone_percent"].high
        and found[k, "entropy"]["gain"].low > 0
        for k in groups
    )
)

# %% [markdown]
# ## Where?
#
# A small average could be a little everywhere or a lot somewhere. To find out, we take one factor
# at a time and average over the other five. This section describes what we saw, and is
# [exploratory](../docs/glossary.md#exploratory): none of it was predicted in advance.

# %%
show(
    plots.plot_margins(table, "gain"),
    "The mean gain over random selection at each value of each factor, with 95% intervals.",
)

# %% [markdown]
# Four factors stand out for `entropy`. It gains most on `sd8`, with `qda` and `logreg`, with little
# noise, and without the useless features of dimension 10. The input type and the number of labels
# at the start matter less.
#
# Averages hide combinations, though. So here is each classifier on each task, and at each level of
# noise.


# %%
def plot_maps(rows, measure, down="classifier", across=("task", "bayes_error")):
    """Heat maps of the mean gain, or of the share with a zone."""
    value = rows.points if measure == "gain" else 100 * (factors.zoned(rows).zone > 0)
    figure, panels = plots.panel_grid(len(across), 2, (4.8, 2.8))
    for ax, factor in zip(panels, across, strict=True):
        keys = [pd.Series(factors.categories(rows, name), rows.index) for name in (down, factor)]
        grid = value.groupby(keys, observed=True).mean().unstack()
        grid = grid.rename(index=style.literal, columns=style.literal)
        most, few = grid.abs().max(axis=None) or 1, grid.shape[1] < 9
        look = {"cmap": "PRGn", "fmt": "z.1f", "annot": few, "cbar": not few}
        sns.heatmap(grid, vmin=-most, vmax=most, ax=ax, **look).set(xlabel=factor, ylabel=down)
        ax.tick_params(axis="y", rotation=0)
    figure.suptitle(plots.MEASURES[measure])
    return figure


# %%
ours = table[table.method == ("entropy" if "entropy" in methods else methods[0])]
show(
    plot_maps(ours, "gain"),
    """The gain of `entropy` (in a sweep without it, of the first strategy), averaged over the
    factors that are not shown. Green is ahead of random selection, and purple behind.
    Each panel has its own colour scale.""",
)

# %% [markdown]
# There are three stories here.
#
# - **`logreg` and `qda` gain a lot, in one corner.** The first can draw only a straight boundary,
#   and the second only a simple curve. Both gain over 3 points on `sd8`, which needs three curves.
#   Their gain fades as the noise rises, and is all but gone at a Bayes error of 0.35.
# - **The forest gains a little everywhere**, about two thirds of a point whatever the noise.
# - **The support vector machine gains next to nothing**, and loses when labels are noisy.
#
# Would the paper's measure have drawn the same map?

# %% tags=["check"]
by_task, by_noise = (ours.pivot_table("points", "classifier", x) for x in ("task", "bayes_error"))
expect(
    not defaults
    or (by_task.sd8[["logreg", "qda"]] > 3).all()
    and (by_noise.loc[["logreg", "qda"], 0.35] < 0.2).all()
    and by_noise.loc["rf"].between(0.55, 0.75).all()
    and by_noise.loc["svm", 0.35] < 0 < by_noise.loc["svm", 0.1] < 0.3
)

# %%
with if_possible("a map of zones"):
    show(plot_maps(ours, "zone"), "The same experiments, by the share that have a zone.")

# %% [markdown]
# Only in part. The zone also favours `logreg` and `qda` on `sd8` and with clean labels, but it all
# but misses the forest, and it ranks the support vector machine, which gains nothing, well above
# it. The two measures ask different questions, and [notebook 10](10_power_and_placebo.ipynb) finds
# out what each can see.
#
# In a running notebook you can choose the strategy and the axes.

# %% tags=["check"]
zones = (ours.zone > 0).groupby(ours.classifier).mean()
expect(not defaults or zones["logreg"] > zones["svm"] > 3 * zones["rf"])


# %% tags=["widget", "nbval-skip"]
@interact(
    method=methods,
    measure=["gain", "zone"],
    down=["classifier", "input_type", "dimension"],
    across=["n_initial", "bayes_error", "task"],
)
def explore(method, measure, down, across):
    with if_possible("this map"):
        drawn = plot_maps(table[table.method == method], measure, down, [across])
        show(drawn, "Each square averages over the factors that are not shown.")


# %% [markdown]
# ## When?
#
# People turn to active learning when they can afford few labels, so a lead is worth most if it
# comes early. The paper concludes that it does.

# %%
show(
    plots.plot_leads_by(leads, "classifier"),
    "The mean lead over random selection along the budget, with 95% bands.",
)

# %% [markdown]
# Follow the curves of `entropy`. The lead does come early for the forest, where it peaks about a
# quarter of the way through. For `logreg` and `qda` the mean lead is still growing when half the
# pool has been bought. Someone who stopped at 50 labels would see little of their large gains. With
# `svm` there is no lead to speak of.

# %% tags=["check"]
mean_leads = leads.query("method == 'entropy'").groupby("classifier").mean()
expect(
    not defaults
    or 0.2 < mean_leads.loc["rf"].idxmax() < 0.3
    and all(
        lead.idxmax() > 0.5 and lead.iloc[10] < lead.max() / 3
        for lead in (mean_leads.loc["logreg"], mean_leads.loc["qda"])
    )
)

# %% [markdown]
# ## Do the paper's claims hold?
#
# We drew 17 claims from the paper. Before running anything, we **registered** [how to measure
# each](../docs/analysis.md#claims-and-verdicts): we wrote it down, so that the results could not
# sway us. The verdict looks only at our 95% interval.
#
# | The paper claims | It replicates if the interval lies | It fails if the interval lies |
# |---|---|---|
# | That A is helped more than B | Wholly on the paper's side | Wholly on the other side |
# | That A and B are alike | Within the ratios 2/3 to 3/2 | Wholly outside them |
# | A rate or a length | Within a factor of 2 of the paper's | Wholly outside that |
#
# Anything else is "cannot tell". A claim can also be true and say nothing about active learning, so
# each is judged a second time with the placebo in the strategy's place.
#
# Three notes on the wording. A claim that names no strategy is about `entropy`. "Autocorrelated"
# means that each score of a curve (or each difference between successive scores) resembles the one
# before. We measure the correlation between neighbours, at "lag 1", and count it as none within
# ±0.2. And the last ten claims concern a regression of the zone's length on the factors ([notebook
# 5](05_nb_regression.ipynb)). There, "helped more" means longer zones on average. Poisson and the
# negative binomial are two models of counts, called over- or underdispersed if the counts vary
# more, or less, than the model expects. The Pearson dispersion is the ratio of the two variances,
# so 1 is a good fit.

# %%
claims = claims_table(table)
count = claims.verdict.value_counts().reindex(["replicates", "fails", "cannot tell"], fill_value=0)
claims.set_index("claim")[["verdict", "placebo"]].rename_axis(None)

# %% [markdown]
# Eight claims replicate, one fails, and eight stay open. The open ones all rest on the regression,
# which has few zones to work with. The failure is the paper's 6% of experiments in which `qbc` has
# a zone: we find 1.3%. That verdict hangs on one detail that the paper leaves unstated, and
# [notebook 10](10_power_and_placebo.ipynb) tries it the other way.
#
# Eight successes sound like a good replication. Here are their figures, beside the placebo's. An
# experiment is **clearly ahead** if its gain is positive with p < 0.05, by a t test against its ten
# random runs. A ratio is "too imprecise" to print if its interval spans more than a factor of
# 1,000.

# %%
columns = {
    "ours": "ours",
    "placebo_ours": "placebo",
    "paper": "the paper",
    "measure": "measured as",
}
passed = claims[claims.verdict == "replicates"].set_index("claim").rename_axis(None)
passed[list(columns)].rename(columns=columns)

# %% [markdown]
# **The placebo passes five of the eight.** They are facts about learning curves and about the test,
# and hold for labels drawn from a hat. Take "gains come early". Where `entropy` is clearly ahead,
# its lead peaks with 33% of the budget spent. But where the placebo is ahead, by luck, its lead
# peaks earlier still, at 25%. Curves wobble most when labels are few. (These figures count each
# experiment once. Larger gains peak later, and they weigh more in the mean curves above.)
#
# That leaves three, and two of them are weak. What follows is exploratory, and changes no verdict.
#
# **The median zone** is 16% of the budget in the paper, 20% for `entropy` and 17% for the placebo.
# So the placebo is the *nearer* to the paper. It escapes the verdict "replicates" only because its
# 21 zones give a wide interval.
#
# **That `logreg` is helped more than `svm`** is true of our four tasks. But [notebook
# 15](15_random_tasks.ipynb) draws 320 more at random. Its runs are too short for zones, so we
# compare gains there:

# %%
drawn = alnb.load_study("random_tasks").query("method == 'entropy' and source == 'random'")
per_task = 100 * drawn.pivot_table("gain", "task", "classifier")
edge = estimates.mean(per_task, per_task.logreg - per_task.svm)
pd.DataFrame({"logreg's gain minus svm's (points)": f"{edge:z.2f}"}, [f"{len(per_task)} tasks"])

# %% [markdown]
# The advantage is gone. What stands is the third claim: the paper's test finds `entropy` better in
# a small minority of experiments, and far more often than it finds the placebo better.

# %% tags=["check"]
wobble = leads.query("method == 'placebo'").std()
clear = ours.query("gain > 0 and p_value < 0.05")
expect(
    not defaults
    or list(count) == [8, 1, 8]
    and sum((claims.verdict == "replicates") & (claims.placebo == "replicates")) == 5
    and list(claims.index[claims.support]) == ["entropy_rate", "median_zone", "logreg_svm"]
    and set(claims.verdict.iloc[:8]) == {"replicates", "fails"}
    and claims.ours["qbc_rate"].startswith("1.3%")
    and list(claims.value[["early", "median_zone"]].round(2)) == [0.33, 0.2]
    and [claims.placebo_ours[x][:2] for x in ("early", "median_zone")] == ["25", "17"]
    and sum(table.zone[table.method == "placebo"] > 0) == 21
    and wobble.idxmax() < 0.1
    and clear.peak_step[clear.points > 5].mean()
    > 45
    > 30
    > clear.peak_step[clear.points < 5].mean()
    and len(per_task) == 320
    and -0.25 < edge.low < 0 < edge.high < 0.25
)

# %% [markdown]
# ## Limits
#
# - **Our tasks are not the paper's.** Nor, perhaps, are the sizes and settings that it leaves
#   unstated, for which [we had to choose](../docs/protocol.md). A claim that fails here may have
#   been right about the paper's own tasks.
# - The intervals speak of this grid alone, and four tasks are few. [Notebook
#   15](15_random_tasks.ipynb) tries hundreds, and [notebook 14](14_real_tables.ipynb) real tables.
#   For the grid itself the intervals err on the wide side: they treat its settings as a random
#   sample, although every one was run.
# - The verdicts are not corrected for multiple testing, and several rest on the same few zones.
# - A count of zones is only as good as the test behind it. [Notebook
#   10](10_power_and_placebo.ipynb) measures how much that test misses.
#
# ## Summary
#
# Choosing labels by `entropy` beats choosing them at random, but in most of this study by a
# fraction of a point. The exceptions are two simple classifiers on one task with clean labels, and
# [notebook 13](13_why_it_works.ipynb) asks why. The paper's main message, that its test seldom
# finds a gain, replicates. Most of its finer claims are either true of a placebo as well, or beyond
# what a study of this size can decide.
#
# ## Details
#
# ### Task by task
#
# These are the numbers behind the first figure. (In a sweep that has no `sd8`, the task that is set
# apart is the one with the largest gain.)

# %%
figures.loc[list(groups)[2:] or list(groups)]

# %% [markdown]
# ### How long zones last, and when leads peak
#
# The paper takes its short zones to show that gains come early. But a zone starts at the first step
# by definition, and it has to end: all curves share their last score, so a strategy that improves
# faster at first must improve more slowly later. That is why we judged the claim by the peak of the
# lead, among the experiments whose gain is positive with p < 0.05. All three columns are shares of
# the budget.


# %%
def timing(rows):
    zones, ahead = rows.query("zone > 0"), rows.query("gain > 0 and p_value < 0.05")
    return {
        "mean zone": estimates.mean(zones, zones.zone / zones.steps),
        "median zone": estimates.median(zones, zones.zone / zones.steps),
        "peak of the lead": estimates.mean(ahead, ahead.peak_step / ahead.steps),
    }


pd.DataFrame({m: timing(table[table.method == m]) for m in methods}).T.map("{:.0%}".format)

# %% [markdown]
# ### A second opinion on the claims about factors
#
# The paper's regression is a negative binomial, whose intervals are wide on counts that are mostly
# zero. A Poisson regression is more precise. We thought of it after seeing the first replicate, and
# registered it before the others ran. So it **settles** a claim only if the two later replicates,
# taken alone, give the same verdict as all three. Those two verdicts are the middle columns below.
# What it settles is counted apart, and changes no verdict above.

# %%
by_poisson = poisson_table(table)
columns = {"verdict": "settled as", "overall": "all replicates", "fresh": "later ones alone"}
by_poisson.set_index("claim")[[*columns, "placebo"]].rename(columns=columns).rename_axis(None)

# %% [markdown]
# It settles two of the eight, both for the paper. Notebooks [5](05_nb_regression.ipynb) and
# [6](06_qbc_comparison.ipynb) give the ratios behind them.
#
# A claim that a study cannot measure at all is also "cannot tell". The table below gives the
# regression's own reason. Here there is one such claim: `qbc` never has a zone with the forest, so
# no ratio can compare the forest with the rest.

# %% tags=["check"]
settled = by_poisson.verdict[by_poisson.verdict != "cannot tell"].to_dict()
expect(
    not defaults
    or settled == {"logreg_svm": "replicates", "sd7_sd8": "replicates"}
    and list(claims.index[claims.value.isna()]) == ["classifier_qbc"]
)

# %%
unmeasured = claims[claims.value.isna()].groupby("note", sort=False).claim.agg("; ".join)
pd.DataFrame({"why not measured": unmeasured.index}, index=unmeasured.to_numpy())

# %% [markdown]
# ### A study of your own
#
# This notebook analyses the folder of any [sweep](../docs/sweeps.md), with its own tasks,
# strategies and metric. Given values of any factor instead, it simulates their combinations, stores
# them in `out`, and analyses those. Where a sweep is too small for a step, the notebook says why
# and goes on.
#
#     papermill 04_full_study.ipynb mine.ipynb -p study results/quick
#     papermill 04_full_study.ipynb qda.ipynb -p classifier qda -p n_initial "[10, 100]"
#
# The next cell records the main numbers, for scripts that read the executed notebook.

# %%
results = {"experiments": sum(table.method == "placebo"), "support": claims.support.sum(), **count}
for tasks in list(groups)[:2]:
    end = "" if tasks == "All tasks" else "_" + tasks.lower().replace(" ", "_")
    for method in methods:
        for measure, (value, low, high) in found[tasks, method].items():
            key = f"{method}_{measure}{end}"
            results |= {key: value, f"{key}_low": low, f"{key}_high": high}
record(**results, logreg_minus_svm_on_random_tasks=edge.value)

# %% [markdown]
# ## Exercises
#
# **1.** Can a strategy have a zone and still be behind over the whole budget? And how often is it
# clearly ahead (a positive gain with p < 0.05) with no zone? Count both.

# %% tags=["solution"]
outcome = np.select([ours.gain < 0, ours.p_value < 0.05], ["behind", "clearly ahead"], "between")
counts = pd.crosstab(outcome, ours.zone > 0, rownames=["gain"], colnames=["has a zone"])
counts

# %% [markdown] tags=["solution"]
# Of the 232 experiments with a zone, 28 are behind. Of the 556 that are clearly ahead, 420 have no
# zone. Improving faster at first is one thing, and being ahead is another.

# %% tags=["solution", "check"]
expect(
    not defaults
    or (counts[True].sum(), counts[True]["behind"]) == (232, 28)
    and list(counts.loc["clearly ahead"]) == [420, 556 - 420]
)

# %% [markdown]
# **2.** The paper expects active learning to need room, which it measures as the share of the final
# score that is still to be gained at the start (`space_for_al`). Split the experiments into thirds
# by it. Does more room mean a larger gain?

# %% tags=["solution"]
thirds = pd.cut(ours.space_for_al.rank(method="first"), 3, labels=["least", "middle", "most"])
by_room = estimates.by_group(ours.assign(room=thirds), "room", "points")
by_room.round(2).rename(columns={"value": "gain (points)", "n": "experiments"})

# %% [markdown] tags=["solution"]
# It is the other way round. A classifier of the wrong shape learns little from random labels, so it
# seems to have no room. Yet chosen labels can lift it *above* the score that it gets from the whole
# pool ([notebook 2](02_single_trajectory.ipynb) shows one). That score is no ceiling.

# %% tags=["solution", "check"]
expect(not defaults or by_room.low["least"] > by_room.high["most"])

# %% [markdown]
# **3.** The paper suggests that discretised features hurt because they make the pool less diverse.
# One sign of that would be ties: identical rows, between which a strategy can only toss a coin.
# What share of picks do ties decide (`tie_share`), by input type and dimension?

# %% tags=["solution"]
ties = ours.groupby(["input_type", "dimension"], dropna=False).tie_share.mean().unstack()
ties.round(2)

# %% [markdown] tags=["solution"]
# Two features of five levels make only 25 distinct rows, so most picks there are one of many
# copies. With eight more features the rows are distinct again, though no more informative.

# %% tags=["solution", "check"]
expect(not defaults or ties.loc["discretised", 2] > 0.8 > 0.05 > ties.loc["discretised", 10])
