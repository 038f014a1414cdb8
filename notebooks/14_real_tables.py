# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 14. Which strategy wins on real tables?
#
# **Short answer.** A *strategy* is a rule for choosing which rows to label, and the simplest one
# is as good as any: label the rows that the classifier is least sure of. On 23 tables with two
# classes, that gains 1.3 to 1.5 percentage points of accuracy over labelling at random, depending
# on the classifier. On the median table it reaches the same accuracy with 36% to 42% fewer labels.
# None of eight more elaborate strategies beats it. Three draw level with it under one of our three
# classifiers, and some are no better than random labelling.
#
# Two things that we expected from simulations are not seen here: that the gain comes early, and
# that logistic regression gains most. At the end you can enter a strategy of your own.
#
# *Running time: about a minute; the long simulation is stored. The text speaks of the default
# parameters.*

# %%
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import yaml
from scipy import stats
from scipy.optimize import isotonic_regression
from statsmodels.datasets import randhie

import alnb
from alnb.assessment.savings import labels_to_reach
from alnb.checks import between, one_of
from alnb.notebook import check_parameters, expect, record, show
from alnb.plots.study import plot_panels
from alnb.plots.style import COLOURS, GREY, use_style
from alnb.resources import data_folder
from alnb.stats.estimates import Estimate, mean, median, side
from alnb.study import publish
from alnb.sweep.driver import run_sweep
from alnb.sweep.study_file import read_study

use_style()

# %% tags=["parameters"]
classifier = "Ridge LogReg"  # to draw in full, and to try your strategy with; or rf, or RBF SVM
method = ""  # your strategy, as module:function; empty for the example
all_tables = False  # try it on the 18 tables of `alnb fetch benchmark` too, beside the 5 built in
notable = 0.5  # the points of accuracy from which a loss is worth counting
seed = 0

# %%
defaults = check_parameters()
CLASSIFIERS = ["Ridge LogReg", "rf", "RBF SVM"]
one_of("classifier", classifier, CLASSIFIERS)
between("notable", notable, 0, 100)
rng = np.random.default_rng(seed)

# %% [markdown]
# ## The contest
#
# Take a table whose labels are all known, set 40% of its rows aside for testing, and hide the
# labels of the rest. Those are the [pool](../docs/glossary.md#pool). A *run* starts from 20
# random labels. A [strategy](../docs/glossary.md#strategy) then "buys" 200 more from the pool,
# five at a time, and after each five we refit the classifier and test it. A small table runs out
# sooner, and is bought in smaller batches. Our [23 tables](../docs/benchmark.md#the-tables) are
# public ones, on subjects such as tumours, spam and credit.
#
# Nine strategies take part. Some buy rows that are in doubt, some try to cover the data evenly, and
# some do both.
#
# | Idea | Strategy | Buys the rows that |
# | :-- | :-- | :-- |
# | Doubt | `margin` | the classifier is least sure of; with two classes, also called `entropy` |
# | | `qbc` | a [committee](16_committees.ipynb) of five models differs on most, in probability |
# | | `qbc_vote` | split that committee's votes |
# | Coverage | `k_centre` | lie farthest from every labelled row (Sener and Savarese, 2018) |
# | | `TypiClust` | are typical of a cluster that has no label yet (Hacohen and others, 2022) |
# | Both | `density_weighted` | are doubtful and have many neighbours (Settles and Craven, 2008) |
# | | `BADGE` | would pull the model hard, in different directions (Ash and others, 2020) |
# | | `CLUE` | are centres of clusters, weighted by doubt (Prabhu and others, 2021) |
# | | `FALCUN` | are doubtful, and differ in their probabilities (Gilhuber and others, 2024) |
#
# The four with capitals come from the library scikit-activeml. All are measured against `random`,
# the mean of three runs that label in a random order. A fourth such run is the
# [`placebo`](../docs/glossary.md#placebo): we judge it as if it were a strategy, to see what luck
# alone can do.
#
# Each strategy is tried with three classifiers: logistic regression with scikit-learn's default
# penalty (`Ridge LogReg`), a random forest (`rf`), and a support vector machine with a Gaussian
# kernel (`RBF SVM`). An SVM gives no probabilities, so we make them from its distances to the
# boundary, as a section near the end explains. Every table is split in 25 ways, and all strategies
# get the same splits.
#
# We [wrote down the rules](../docs/benchmark.md#rules) before the runs, and call later additions
# [exploratory](../docs/glossary.md#exploratory). The test was not blind, though: we had already
# seen `entropy` and `qbc` on six of these tables. And the SVM's probabilities are a second attempt,
# made after the first had proved too flat.

# %%
runs = alnb.load_study("benchmark")
rankings = alnb.rank("benchmark")  # for each classifier: its curves, their summary and the tests

RIVALS = ["qbc", "qbc_vote", "k_centre", "TypiClust", "density_weighted", "BADGE", "CLUE", "FALCUN"]
ENTRANTS = ["margin", *RIVALS, "placebo"]
curves = {
    name: 100 * ranking.curves.pivot_table("score", ["task", "n_labels"], "method")
    for name, ranking in rankings.items()
}

# %% [markdown]
# Before any ranking, look at the learning curves. To keep them legible we draw just one strategy
# of doubt and one of coverage.

# %%
error = 100 - 100 * runs.pivot_table("s_all", "task", "classifier")  # with the whole pool labelled
by_split = rankings[classifier].curves.query("method == 'random'").groupby(["task", "n_labels"])
low, high = (100 * by_split.score.quantile(q) for q in (0.25, 0.75))

# %%
figure, panels = plt.subplots(4, 6, figsize=(11.5, 8))
for ax, table in zip(panels.flat, error[classifier].sort_values().index, strict=False):
    ax.fill_between(low[table].index, low[table], high[table], color=GREY, alpha=0.2, lw=0)
    for name in ("random", "placebo", "k_centre", "margin"):
        ax.plot(curves[classifier].loc[table, name], color=COLOURS[name], lw=1.5, label=name)
    ax.set_title(table, fontsize=11)
    ax.tick_params(labelsize=9)
panels.flat[-1].legend(*ax.get_legend_handles_labels(), loc="center")
panels.flat[-1].axis("off")
figure.supxlabel("Labels", fontsize=12)
figure.supylabel("Test accuracy (%)", fontsize=12)
caption = f"""Mean curves of {classifier} over 25 splits, from the easiest table to the hardest.
    The band holds the middle half of the splits under random labelling."""
show(figure, caption, save_as="14_curves")

# %% [markdown]
# The green line, `margin`, is usually on top, by a lot on some tables and by nothing on others.
# Each panel has its own scale. On many, the luck of the split, which is the band, is as wide as the
# gap between two strategies. That is why we compare strategies split by split. Where a small
# table's pool runs out, all the curves must meet.
#
# ## Which strategies beat random labelling?
#
# We boil a curve down to its mean height, the [area](../docs/glossary.md#area). A strategy's
# [gain](../docs/glossary.md#gain) is its area less that of `random`, in percentage points of
# accuracy. We average the 25 splits of a table first, since more splits do not make more tables. So
# every interval below, at 95% and given in brackets, treats the *tables* as the things sampled.

# %%
area = {name: 100 * ranking.areas for name, ranking in rankings.items()}  # tables x strategies


def lead(name, strategy, rival="random"):
    """On each table, how far a strategy is ahead of a rival, with the classifier of this name."""
    return area[name][strategy] - area[name][rival]


def average(values):
    """The mean of one value for each table, with its 95% interval."""
    return mean(values.to_frame(), values, cluster=None)


# %%
gains = {(name, "", x): average(lead(name, x)) for name in CLASSIFIERS for x in ENTRANTS}
figure = plot_panels(gains, "Gain over random labelling (points)", share=True, scale=1)
show(figure, "Mean gains over the 23 tables, with 95% intervals.")

# %% [markdown]
# The placebo sits on zero, as it should. `margin` gains 1.3 points with logistic regression, 1.5
# with the forest and 1.4 with the SVM. `qbc_vote`, `BADGE` and `FALCUN` gain about a point or more
# with all three. The two strategies that only cover the data, `k_centre` and `TypiClust`, gain
# nothing that is clear. `density_weighted` and `CLUE` depend on the classifier: they gain over a
# point with the SVM, and lie about zero with the other two.

# %% tags=["check"]
margin_gain = pd.DataFrame({name: lead(name, "margin") for name in CLASSIFIERS})
expect(list(margin_gain.mean().round(1)) == [1.3, 1.5, 1.4] and len(margin_gain) == 23)
expect(all(abs(gains[name, "", "placebo"].value) < 0.05 for name in CLASSIFIERS))
CLOSE = ["qbc_vote", "BADGE", "FALCUN"]
expect(all(gains[name, "", x].value > 0.9 for name in CLASSIFIERS for x in CLOSE))
expect(all(gains[name, "", x].low < 0 for name in CLASSIFIERS for x in ("k_centre", "TypiClust")))
for x in ("density_weighted", "CLUE"):
    expect(gains["RBF SVM", "", x].value > 1)
    expect(all(gains[name, "", x].low < 0 < gains[name, "", x].high for name in CLASSIFIERS[:2]))

# %% [markdown]
# A mean can be carried by one table, so our rule for "beats" also asks for a test on ranks. It is
# Wilcoxon's signed-rank test over the tables, with Holm's correction for testing all 55 pairs
# among the nine strategies, `random` and the placebo. `alnb.rank` has done those tests, and draws
# them. In the upper part of its figure, each strategy hangs from its mean rank. A grey bar with
# black dots joins strategies that the tests cannot tell apart; a line that crosses it without a
# dot is not one of them.

# %%
caption = f"""{classifier}. Above: each strategy's mean rank over the tables, where 1 is best; no
    test tells apart the dots on one bar. Below: its gain on each table."""
show(rankings[classifier].plot(), caption, save_as="14_ranking")

# %% [markdown]
# `margin` has the best mean rank, and the placebo and `random` have the worst. The top left bar
# joins `margin` to `BADGE`, `FALCUN` and `qbc_vote`, and no other bar reaches it. In the coloured
# grid, `margin`'s gain runs from 0.1 on progression to 5.7 on tictactoe. A result on one table
# says little about the next.
#
# ## Does anything beat `margin`?
#
# Beating random labels is a low bar. Someone who invents a strategy must beat the simplest good
# one. For each rival we give the test's verdict against `margin`, and then the difference in
# gain. The interval is not corrected for the 55 pairs, so it can exclude zero where the verdict
# is "unclear".

# %% tags=["check"]
order = list(rankings[classifier].summary.index)
expect(not defaults or (order[0] == "margin" and set(order[-2:]) == {"random", "placebo"}))
expect(not defaults or margin_gain[classifier].agg(["min", "max"]).round(1).tolist() == [0.1, 5.7])


# %%
def for_each(entry, strategies):
    """A table with a row for each strategy and a column for each classifier."""
    return pd.DataFrame({name: {x: entry(name, x) for x in strategies} for name in CLASSIFIERS})


def verdict(name, strategy, rival):
    if rankings[name].p_values.loc[strategy, rival] >= 0.05:
        return "unclear"
    return "better" if lead(name, strategy, rival).mean() > 0 else "worse"


against_margin = for_each(lambda name, x: verdict(name, x, "margin"), RIVALS)
difference = for_each(lambda name, x: average(lead(name, x, "margin")), RIVALS)
against_margin + difference.map(": {:z.2f}".format)

# %% [markdown]
# **Nothing does, but with the SVM three rivals draw level.** There `BADGE`, `CLUE` and `FALCUN` are
# within a tenth of a point of `margin`, and all three have a better mean rank. With logistic
# regression, `qbc_vote`, `BADGE` and `FALCUN` are behind, by too little for the test to tell. The
# other 18 entries are clearly worse. Those last three rivals are the only ones that, like `margin`,
# clearly beat `random` with every classifier.
#
# This confirms what others have found. With neural networks on 69 tables, Bahri and others (2022)
# saw margin sampling match or beat every strategy that they tried.

# %% tags=["check"]
LEVEL = ["BADGE", "CLUE", "FALCUN"]
against_random = for_each(lambda name, x: verdict(name, x, "random"), ENTRANTS)
expect(list(against_random.index[(against_random == "better").all(axis=1)]) == ["margin", *CLOSE])
expect((against_margin["Ridge LogReg"][CLOSE] == "unclear").all())
expect(all(x.value < 0 for x in difference["Ridge LogReg"]))
expect((against_margin["RBF SVM"][LEVEL] == "unclear").all())
expect(all(abs(x.value) < 0.1 for x in difference["RBF SVM"][LEVEL]))
expect(set(rankings["RBF SVM"].summary.index[:3]) == set(LEVEL))
expect((against_margin == "worse").sum(axis=None) == 18)

# %% [markdown]
# ## How many labels does it save?
#
# A point of accuracy is hard to price, and a label is easy. So take the accuracy that `random` has
# halfway through its purchases, and ask how many labels each strategy needs to get there. We read
# that from a table's mean curves, after isotonic regression has ironed out their dips. A strategy
# that never gets there is charged for all its labels.
#
# The 20 labels of the start had to be paid for too, so they count on both sides.

# %%
START = 20


def labels_needed(table):
    """For each strategy on one table, the labels in all with which it reaches the target."""
    labels = table.index.get_level_values("n_labels").to_numpy()
    target = np.interp((START + labels[-1]) / 2, labels, isotonic_regression(table.random).x)
    return table.apply(lambda x: min(START + labels_to_reach(labels, x, target), labels[-1]))


needed = {name: curves[name].groupby("task").apply(labels_needed) for name in CLASSIFIERS}
saving = {name: 1 - x.div(x.random, axis=0) for name, x in needed.items()}

# %%
saved = {(name, "", x): median(saving[name], x, None) for name in CLASSIFIERS for x in ENTRANTS}
figure = plot_panels(saved, "Share of random labelling's labels that is saved (%)", share=True)
show(figure, "The median table's saving, with a 95% interval. Every label is counted.")

# %% [markdown]
# On the median table `margin` saves 36% to 42% of the labels. The intervals are wide, because
# tables differ a great deal. The next table gives the same in labels.
#
# Its last row is the measure that we had written down. It leaves out the 20 starting labels,
# which makes the saving look larger than anyone's bill would show. The row above it is the one to
# quote.

# %%
bought = {name: x - START for name, x in needed.items()}
saving_of_bought = {name: 1 - x.div(x.random, axis=0) for name, x in bought.items()}


def savings(name):
    x = needed[name]
    beyond_margin = x[RIVALS].rsub(x.margin, axis=0).median()
    return {
        "labels that random needs": f"{x.random.median():.0f}",
        "labels that margin saves": f"{median(x, x.random - x.margin, None):.0f}",
        "further labels that its best rival saves": f"{beyond_margin.max():.0f}",
        "share saved, of all labels": f"{saved[name, '', 'margin']:.0%}",
        "share saved, of those bought": f"{saving_of_bought[name].margin.median():.0%}",
    }


pd.DataFrame({name: savings(name) for name in CLASSIFIERS}).rename_axis(columns="median table")

# %% [markdown]
# `margin` saves nearly 40 labels of about 120, or about a third. That is less than the share in
# the fourth row, since each row is a median of its own, and a small table can save a large share
# of few labels. The "further labels" are negative for two classifiers: even the best rival needs
# more than `margin`. With the SVM it needs three fewer, but it is the best of eight by hindsight.

# %% tags=["check"]
shares = [saved[name, "", "margin"].value for name in CLASSIFIERS]
expect((round(min(shares), 2), round(max(shares), 2)) == (0.36, 0.42))
expect(all(115 < x.random.median() <= 120 for x in needed.values()))
expect(all(36 < (x.random - x.margin).median() < 40 for x in needed.values()))
further = [x[RIVALS].rsub(x.margin, axis=0).median().max() for x in needed.values()]
expect(max(further[:2]) < 0 and round(further[2]) == 3)

# %% [markdown]
# ## How often does a strategy do harm?
#
# There are two ways to count. A strategy *loses a table* if a t test over the 25 splits finds it
# behind `random` there. But you will label your table only once, so we also count the single runs
# that lose over half a point. Luck alone loses some of those, and the placebo says how many.

# %%
lost = for_each(lambda name, x: rankings[name].summary.losses[x], ENTRANTS)
runs["harmed"] = 100 * runs.gain < -notable
harmed = runs.pivot_table("harmed", "method", "classifier").loc[ENTRANTS, CLASSIFIERS]
pd.concat({"tables lost": lost, "runs that lose": harmed.map("{:.0%}".format)}, axis=1)

# %% [markdown]
# `margin` loses none of the 23 tables, with any classifier. About one of its runs in ten loses half
# a point, against one in three for the placebo. So choosing rows this way is *less* of a gamble
# than drawing them.
#
# Not every strategy is so safe. `k_centre` loses four or five tables with each classifier.
# `density_weighted` loses seven with logistic regression and with the forest, and `CLUE` seven with
# the forest; with the SVM, neither loses any.

# %% tags=["check"]
risk = harmed.mean(axis=1)
expect(not lost.loc["margin"].any() and list(lost.loc["CLUE"])[1:] == [7, 0])
expect(lost.loc[["density_weighted", "k_centre"]].values.tolist() == [[7, 7, 0], [5, 5, 4]])
expect(not defaults or (round(risk["margin"], 1), round(1 / risk["placebo"])) == (0.1, 3))

# %% [markdown]
# ## Does the classifier matter more than the strategy?
#
# This section and the next are exploratory. So far each classifier has been compared with itself.
# Now we compare them with each other, by their mean accuracy along the curve. The column
# `best on` counts the tables on which each is the most accurate, with `margin`.

# %%
passive = pd.DataFrame({name: area[name].random for name in CLASSIFIERS})
active = pd.DataFrame({name: area[name].margin for name in CLASSIFIERS})
best_on = active.idxmax(axis=1).value_counts()
accuracy = {"with random": passive.mean(), "with margin": active.mean(), "best on": best_on}
pd.DataFrame(accuracy).loc[CLASSIFIERS].round(1)

# %%
gap = passive.max(axis=1) - passive.min(axis=1)
choices = {
    "best classifier over worst, both random": average(gap),
    "rf over Ridge LogReg, both with margin": average(active.rf - active["Ridge LogReg"]),
    "margin over random": average(margin_gain.mean(axis=1)),
}
pd.Series(choices).map("{:z.1f}".format).to_frame("points")

# %% [markdown]
# Usually it does. A table's best and worst classifiers are 3.1 points apart on average, and that
# gap is larger than `margin`'s gain on 19 of the 23 tables. But it is a gap seen with hindsight. No
# classifier is the best on even half of the tables, and the forest's lead of a point over logistic
# regression is not clear. You cannot know the right classifier beforehand, whereas `margin` helps
# whichever you take.

# %% tags=["check"]
expect(round(gap.mean(), 1) == 3.1 and (gap > margin_gain.mean(axis=1)).sum() == 19)
forest_lead = average(active.rf - active["Ridge LogReg"])
expect(best_on.max() < 23 / 2 and round(forest_lead.value) == 1 and forest_lead.low < 0)

# %% [markdown]
# ## How much rests on a few odd tables?
#
# Not all of the 23 are what you would call real data. tictactoe lists the endings of a game, so it
# has no noise at all, and it gives the largest gain. In four others, over a third of the rows have
# an exact copy, which may land in the test set. We leave each kind out in turn. We also split the
# tables by size, since a strategy has little to choose from when it must buy much of the pool.

# %%
REPEATED = ["fair", "mammographic", "phishing", "randhie"]
pool = runs.groupby("task").pool_size.first()
subsets = {
    "all": margin_gain,
    "without tictactoe": margin_gain.drop("tictactoe"),
    "without it and the four with copies": margin_gain.drop(["tictactoe", *REPEATED]),
    "pool of under 500 rows": margin_gain[pool < 500],
    "pool of 500 or more, without tictactoe": margin_gain[pool >= 500].drop("tictactoe"),
}
subset_gain = pd.DataFrame(
    {key: x.apply(lambda y: f"{average(y):.1f}") for key, x in subsets.items()}
)
subset_gain.T.assign(tables=[len(x) for x in subsets.values()])

# %% [markdown]
# Without tictactoe the gains are 1.1, 1.3 and 1.3, and the tables with copies change nothing
# more. Averaged over the classifiers, the larger tables gain over 1.5 times as much as the
# smaller ones, though the intervals overlap.
#
# One more warning: a gain does not mean that the model is any use. The table randhie asks whether a
# person saw a doctor. Compare its models with always answering "yes".

# %% tags=["check"]
expect(all(list(x.mean().round(1)) == [1.1, 1.3, 1.3] for x in list(subsets.values())[1:3]))
small, large = list(subsets.values())[3:]
expect(1.5 < large.mean(axis=None) / small.mean(axis=None) < 2)
expect(all(average(large[name]).low < average(small[name]).high for name in CLASSIFIERS))
expect((margin_gain.idxmax() == "tictactoe").all())

# %%
always_yes = 100 * (randhie.load_pandas().data.mdvis > 0).mean()
on_randhie = {"random": passive.loc["randhie"], "margin": active.loc["randhie"]}
pd.DataFrame(on_randhie).assign(**{"always yes": always_yes}).round(1)

# %% [markdown]
# `margin` gains with every classifier, yet averaged along the curve none of them is as good as the
# constant answer. That is why `alnb compare` [checks for this first](12_your_own_data.ipynb).

# %% tags=["check"]
expect((margin_gain.loc["randhie"] > 0).all() and active.loc["randhie"].max() < always_yes)

# %% [markdown]
# ## Enter your own strategy
#
# A strategy is a function that is handed a [`Pool`](../docs/api.md#your-own-strategy) and returns
# the rows to buy. Our example is `margin` with some luck in it, so that a batch is not five near
# copies of one row. It draws rows at random, in proportion to their doubt. A quick way to do that
# is to add noise from the Gumbel distribution to the logarithm of the doubt, and take the top
# rows. Edit it, and run the next cells again.

# %%
MINE = """
import numpy as np

def noisy_margin(pool):
    p = np.sort(pool.probabilities(), axis=1)
    doubt = 1 - (p[:, -1] - p[:, -2])
    return pool.top(np.log(doubt + 1e-12) + pool.rng.gumbel(size=len(doubt)))
"""

# %% [markdown]
# At a terminal you would save that as `mine.py`, add one line to a copy of the benchmark's study
# file, and run it. Your strategy meets the very splits that the others did, and only it is
# simulated.
#
# ```sh
# cp data/benchmark/benchmark.yaml data/benchmark/benchmark_parts.py .
# echo '  - {name: Mine, use: "mine:noisy_margin"}' >> benchmark.yaml
# alnb sweep benchmark.yaml --from benchmark --out results/mine --no-report
# alnb rank results/mine --report ranking.html --latex
# ```
#
# That needs [the public tables](../docs/benchmark.md#the-tables) and [a few
# minutes](../docs/performance.md#the-other-studies). Here we do the same for one classifier, and
# unless `all_tables` is set, on just the five tables that need no download. The first cell below
# cuts the study file down to that. The second, the slow one, simulates your strategy on 25 splits
# of each table, and ranks it among the stored curves of the others.

# %%
home = data_folder() / "benchmark"
plan = yaml.safe_load((home / "benchmark.yaml").read_bytes())
plan["methods"] = [{"name": "Mine", "use": method or "mine:noisy_margin"}]
plan["classifier"] = [plan["classifier"][CLASSIFIERS.index(classifier)]]
plan["task"] = [entry for entry in plan["task"] if all_tables or "sha256" not in entry]

# %%
with TemporaryDirectory() as scratch:
    folder = Path(scratch)
    shutil.copy(home / "benchmark_parts.py", folder)
    if not method:
        (folder / "mine.py").write_text(MINE)
    (folder / "mine.yaml").write_text(yaml.safe_dump(plan))
    design = read_study(folder / "mine.yaml")
    tables = sorted({cell.task for cell in design.cells})
    published = publish(home, folder / "part", task=tables, classifier=classifier)
    swept = run_sweep(design, folder / "store", progress=False, start_from=published)
    assert not swept.failures, swept.failures
    mine = alnb.rank(folder / "store")

# %%
mine.table().set_index("Method")[["Mean rank", "Gain"]]

# %%
mine_over = {x: average(100 * (mine.areas.Mine - mine.areas[x])) for x in ("random", "margin")}
pd.Series(mine_over).map("{:z.2f}".format).to_frame("Mine's lead (points)")

# %% [markdown]
# The example lands in the upper half, a little behind `margin`. But both of its intervals include
# zero, and five tables are too few for the test on ranks to tell any two strategies apart. Notice
# that `margin` itself does not come first on these five. For a paper, run all 23;
# `mine.to_latex()` then gives the table, and `mine.plot()` the diagram.

# %% tags=["check"]
places = list(mine.summary.index)
expect(not defaults or 0 < places.index("margin") < places.index("Mine") < len(places) / 2)
expect(not defaults or all(x.low < 0 < x.high for x in mine_over.values()))

# %% [markdown]
# ## For the careful reader
#
# ### Do the simulations' lessons hold?
#
# This project [replicates a study of four simulated tasks](04_full_study.ipynb), by Evans, Adams
# and Anagnostopoulos. We took four statements from it, and wrote them down as predictions for
# `margin` on these tables. One *holds* if its interval lies above zero, and *fails* if it lies
# below. In the table, "it" is `margin`, and the last column gives the verdict with the placebo in
# its place. The match is loose: that study's logistic regression has almost no penalty, its SVM
# has a cubic kernel, and it buys more labels.


# %%
def early_less_late(name, strategy):
    """On each table, the mean lead in the first half of the purchases, less that in the second."""
    ahead = (curves[name][strategy] - curves[name].random).drop(START, level="n_labels")
    labels = ahead.index.to_frame().n_labels
    early = labels <= (START + labels.groupby(level="task").transform("max")) / 2
    return ahead[early].groupby("task").mean() - ahead[~early].groupby("task").mean()


STATEMENTS = {
    "it gains": lead,
    "it gains more than qbc": lambda name, strategy: lead(name, strategy, "qbc"),
    "it leads by more early than late": early_less_late,
}


# %%
def judge(of_margin, of_placebo):
    ours, chance = average(of_margin), average(of_placebo)
    words = "holds", "fails", "cannot tell"
    return {
        "verdict": side(ours, *words),
        "points": f"{ours:z.2f}",
        "placebo": side(chance, *words),
    }


story = {
    (statement, name): judge(measure(name, "margin"), measure(name, "placebo"))
    for statement, measure in STATEMENTS.items()
    for name in CLASSIFIERS
}
between_two = [lead("Ridge LogReg", x) - lead("RBF SVM", x) for x in ("margin", "placebo")]
story["it gains more with Ridge LogReg", "than with RBF SVM"] = judge(*between_two)
story = pd.DataFrame(story).T
story

# %% [markdown]
# **The first two statements hold, and the other two find no support.** The placebo passes none.
#
# `qbc`, which gained nothing on the four simulated tasks, gains 0.3 to 0.7 points here. That is
# exploratory, and in line with [notebook 16](16_committees.ipynb), where it gains only when there
# are more than two features.

# %% tags=["check"]
expect(
    list(story.verdict) == ["holds"] * 6 + ["cannot tell"] * 4 and "holds" not in set(story.placebo)
)
expect([round(gains[name, "", "qbc"].value, 1) for name in CLASSIFIERS] == [0.7, 0.5, 0.3])

# %% [markdown]
# ### Do easier tables gain more?
#
# On [random tasks](15_random_tasks.ipynb) with useless features, the gain grows as the noise
# falls. Mussmann and Liang (2018) found the same of the labels saved on real tables. We cannot
# know a table's noise, so we use the classifier's error with the whole pool labelled. The
# prediction holds if Spearman's correlation with that error has an interval below zero. It was
# written down for the share of the *bought* labels saved, so that is the one tested, beside the
# gain.

# %%
MEASURES = {
    "Gain (points)": lead,
    "Bought labels saved (%)": lambda name, strategy: 100 * saving_of_bought[name][strategy],
}
figure, panels = plt.subplots(2, 3, figsize=(10, 6), sharex=True, sharey="row")
for row, (title, measure) in zip(panels, MEASURES.items(), strict=True):
    for ax, name in zip(row, CLASSIFIERS, strict=True):
        for x, marker in (("placebo", "x"), ("margin", "o")):
            y = measure(name, x)
            ax.plot(error[name][y.index], y, marker, color=COLOURS[x], label=x)
        ax.axhline(0, color=GREY, lw=1, zorder=0)
        ax.set(title=name, ylabel=title)
        ax.label_outer()
figure.supxlabel("Error with the whole pool labelled (%)", fontsize=12)
figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
show(figure, "Each mark is one of the 23 tables, with the easiest on the left.")


# %% [markdown]
# The green dots sink a little from left to right, with much scatter. The placebo's crosses show
# that one table's saving, in the lower row, can be large by luck alone. Here are the
# correlations.


# %%
def spearman(x, y):
    """The rank correlation, with a 95% interval from resampling the tables."""
    x, y = (values.to_numpy() for values in x.align(y))
    rows = rng.integers(len(x), size=(2000, len(x)))
    ranks = stats.rankdata(x[rows], axis=1), stats.rankdata(y[rows], axis=1)
    again = stats.pearsonr(*ranks, axis=1).statistic
    return Estimate(stats.spearmanr(x, y).statistic, *np.quantile(again, [0.025, 0.975]))


trends = {
    (title, name): {x: spearman(error[name], measure(name, x)) for x in ("margin", "placebo")}
    for title, measure in MEASURES.items()
    for name in CLASSIFIERS
}
trends = pd.DataFrame(trends).T
trends.map("{:z.2f}".format)

# %% [markdown]
# **The prediction holds in only one case of six.** All six correlations have the expected sign, but
# they come from the same tables, so that is not six pieces of evidence. A low error is no promise:
# the easier half of the tables has the largest gains, and also some of the smallest.

# %% tags=["check"]
expect(all(x.value < 0 for x in trends.margin))
expect(not defaults or [x.high < 0 for x in trends.margin] == [False] * 5 + [True])
expect(not defaults or all(x.high > 0 for x in trends.placebo))

# %% [markdown]
# ### Six synthetic tables
#
# The collection that most of our tables come from also has six that a program made, each with two
# features. Benchmarks often count them with the rest. We planned to keep them apart; comparing the
# two kinds is exploratory.

# %%
made = alnb.load_study("benchmark/synthetic")
made = 100 * made.pivot_table("gain", "task", ["classifier", "method"])
both = {(name, "23 real", x): gain for (name, _, x), gain in gains.items()}
both |= {(name, "6 synthetic", x): average(made[name, x]) for name, _, x in gains}
figure = plot_panels(both, "Gain over random labelling (points)", share=True, scale=1)
show(figure, "Mean gains on each kind of table, with 95% intervals.")

# %% [markdown]
# They rank the strategies differently, though with six tables the intervals are wide. `FALCUN` has
# the largest mean gain with the forest, and `CLUE` with the SVM, whose probabilities were scaled on
# these very tables. With the SVM, `margin` loses a point on one of the six, which the means hide;
# it never does so on a real table. And `qbc` loses 1.7 points on average, as it also loses on
# random tasks with two features.

# %% tags=["check"]
expect(list(made.mean().unstack().idxmax(axis=1)[CLASSIFIERS]) == ["margin", "FALCUN", "CLUE"])
expect(made.xs("margin", level="method", axis=1).min(axis=None) < -1)
expect(margin_gain.min(axis=None) > -0.2)
expect(round(made.xs("qbc", level="method", axis=1).mean(axis=None), 1) == -1.7)

# %% [markdown]
# ### Probabilities for the SVM
#
# `density_weighted`, `BADGE`, `CLUE` and `FALCUN` weigh rows by their probabilities. We make the
# SVM's by dividing its decision value by a *scale*, and taking the logistic function. The smaller
# the scale, the sooner they leave one half as a row moves away from the boundary. We [chose the
# scale](../docs/benchmark.md#the-svms-probabilities) on the six synthetic tables, on three splits
# that are used nowhere else, by a rule fixed beforehand: the highest mean gain of those four.

# %%
WEIGHING = ["density_weighted", "BADGE", "CLUE", "FALCUN"]
trial = 100 * alnb.load_study("benchmark/svm_scale").pivot_table("gain", "classifier", "method")
trial["mean of the four"] = trial[WEIGHING].mean(axis=1)
trial = trial[[*WEIGHING, "mean of the four", "margin", "placebo"]]
trial.round(1).rename_axis(index=None, columns="gain (points)")

# %% [markdown]
# The rule takes 0.03. The classifier is the same in every row, and so is `margin`, yet the scale
# turns a loss of three points into a gain for `CLUE`, and one of five for `density_weighted`. So a
# benchmark that hands its strategies poor probabilities can make a good one look harmful. With so
# few runs, small differences are luck: see the placebo.

# %% tags=["check"]
flat, sharp = trial.loc["scale 1"], trial.loc["scale 0.03"]
expect(trial["mean of the four"].idxmax() == sharp.name and trial.margin.nunique() == 1)
expect([round(flat.CLUE), round(flat.density_weighted)] == [-3, -5] and (sharp[WEIGHING] > 0).all())

# %% [markdown]
# ### The ranking, by hand
#
# We have leant on `alnb.rank`, so let us check it. Rank the $k$ entrants, `random` included, on
# each of the $N$ tables. If they were all alike, each mean rank $R_j$ would be near $(k + 1)/2$,
# and Friedman's statistic
#
# $$\chi^2 = \frac{12 N}{k (k + 1)} \sum_j \left(R_j - \frac{k + 1}{2}\right)^2$$
#
# would be near its $k - 1 = 10$ degrees of freedom.


# %%
def mean_height(table):
    labels = table.index.get_level_values("n_labels")
    return table.apply(np.trapezoid, x=labels) / (labels[-1] - START)


by_hand = curves[classifier].groupby("task").apply(mean_height)
(N, k), ranks = by_hand.shape, by_hand.round(10).rank(axis=1, ascending=False).mean()
friedman = 12 * N / (k * (k + 1)) * ((ranks - (k + 1) / 2) ** 2).sum()

ranking = rankings[classifier]
assert np.allclose(ranking.summary.mean_rank[ranks.index], ranks)
assert np.isclose(stats.chi2.isf(ranking.p_value, k - 1), friedman, rtol=0.01)  # but for ties
round(friedman)

# %% [markdown]
# It is ten times that, so the strategies do differ, and `alnb.rank` agrees with us.
#
# ## Limits
#
# - The tables are small, old and of two classes, and others gathered them for convenience. Our
#   intervals treat them as a sample of the tables that one might meet, which they are not quite.
#   Two of them, breast and wdbc, are about one disease.
# - `BADGE`, `CLUE`, `FALCUN` and `TypiClust` were designed for deep networks, and for features that
#   those have learnt. Here they get standardised columns and their default settings.
# - Only the SVM's probabilities were scaled to suit the rivals, and the best scale was the smallest
#   that we tried. Sharper probabilities might help them with the other two classifiers as well.
# - No classifier is tuned, and there is one size of budget and batch. Strategies that spread their
#   picks may have more to offer when batches are large.
# - A difference that is not clear may still be real. Correcting for 55 pairs asks a lot of a test.
#
# ## Summary
#
# | Question | Answer |
# | :-- | :-- |
# | Does `margin` beat random labelling? | Yes, by 1.3 to 1.5 points |
# | Does any of eight rivals beat `margin`? | No; with the SVM, three draw level |
# | How many labels does it save? | 36% to 42% on the median table, counting every label |
# | Does it do harm? | It loses none of the 23 tables, and fewer single runs than the placebo |
# | Does the gain come early, or favour logistic regression? | No sign of either |
# | Do easier tables gain more? | Perhaps; clear in one test of six |
#
# Use `margin`, and if you invent a strategy, make it the one to beat. The
# [guidance](../docs/guidance.md) says what to run on a table of your own.

# %% tags=["check"]
expect(not defaults or round(friedman, -1) == 100)

# %%
results = {}
for key, name in zip(["logreg", "rf", "svm"], CLASSIFIERS, strict=True):
    results[f"margin_gain_{key}"] = margin_gain[name].mean()
    results[f"margin_gain_{key}_without_tictactoe"] = subsets["without tictactoe"][name].mean()
    results[f"margin_saves_{key}"] = saved[name, "", "margin"].value
    results[f"margin_saves_{key}_of_bought"] = saving_of_bought[name].margin.median()
    results[f"margin_harm_{key}"] = harmed.loc["margin", name]
    results[f"placebo_harm_{key}"] = harmed.loc["placebo", name]
    results[f"small_pool_gain_{key}"] = small[name].mean()
    results[f"large_pool_gain_{key}"] = large[name].mean()
    results[f"best_on_{key}"] = best_on[name]
record(
    tables=len(margin_gain),
    better_than_margin=(against_margin == "better").sum(axis=None),
    level_with_svm=sum(abs(x.value) < 0.1 for x in difference["RBF SVM"]),
    worse_than_margin=(against_margin == "worse").sum(axis=None),
    margin_harm=risk["margin"],
    placebo_harm=risk["placebo"],
    tables_lost=lost.loc["margin"].sum(),
    classifier_gap=gap.mean(),
    forest_lead=forest_lead.value,
    forest_lead_low=forest_lead.low,
    forest_lead_high=forest_lead.high,
    mine_gain=mine_over["random"].value,
    mine_over_margin=mine_over["margin"].value,
    **results,
)

# %% [markdown]
# ## Exercises
#
# **1.** A paper often reports five tables. If an author drew five of ours at random, how often
# would some rival seem to beat `margin` on average, and how often on all five?

# %% tags=["solution"]
ahead = pd.DataFrame({x: lead(classifier, x, "margin") for x in RIVALS}).to_numpy()
fives = ahead[[rng.choice(len(ahead), 5, replace=False) for _ in range(2000)]]
seems_better = {
    "on average": (fives.mean(axis=1) > 0).any(axis=1).mean(),
    "on all five": (fives > 0).all(axis=1).any(axis=1).mean(),
}
pd.Series(seems_better).map("{:.0%}".format).to_frame("draws in which a rival is ahead")

# %% [markdown] tags=["solution"]
# About one such paper in three would have a winner on average, although over all 23 tables there is
# none. A win on every one of the five is rare.

# %% tags=["solution", "check"]
expect(
    not defaults
    or (0.28 < seems_better["on average"] < 0.38 and seems_better["on all five"] < 0.03)
)

# %% [markdown]
# **2.** Treat every split as if it were another table. How much narrower does the interval of
# `margin`'s gain become, and why is that wrong?

# %% tags=["solution"]
splits = runs[(runs.classifier == classifier) & (runs.method == "margin")]
counted = {"tables": average(margin_gain[classifier]), "splits": average(100 * splits.gain)}
pd.Series(counted).map("{:.2f}".format).to_frame("gain")

# %% [markdown] tags=["solution"]
# It shrinks to about a quarter of its width. But the splits of one table share that table's own
# gain, so they say little about the next table, which is the one that you care about.

# %% tags=["solution", "check"]
wide, narrow = (x.high - x.low for x in counted.values())
expect(not defaults or round(wide / narrow) == 4)

# %% [markdown]
# **3.** Why does the scale of the SVM's probabilities not matter to `margin`, when it matters so
# much to `density_weighted`?

# %% [markdown] tags=["solution"]
# `margin` takes the rows nearest the boundary, and any scale keeps their order.
# `density_weighted` multiplies doubt by density. If every probability is near one half, doubt
# hardly varies, and density has most of the say: crowded rows win, wherever the boundary is.
