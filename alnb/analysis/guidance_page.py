"""The guidance as one page. `python -m alnb.analysis.guidance_page` prints docs/guidance.md."""

import pandas as pd

from alnb.analysis import guidance
from alnb.analysis.models import levels, methods
from alnb.analysis.prose import markdown, side
from alnb.analysis.rates import mean
from alnb.plots.style import label
from alnb.study import load_study

HOW_TO_READ = f"""\
Each entry is the **expected gain** in accuracy points over random labelling, averaged over the
budget, and in brackets the **risk of harm**: the chance that one run ends up behind the average
random run. Labelling at random has a gain of 0 and a risk of about 50%. Bold entries are
recommended: they have a gain, at a risk of {guidance.LOW_RISK:.0%} or less.

*Noise* is the error that the best possible classifier makes on continuous inputs. A *small* start
is {guidance.SMALL_START} initial labels or fewer. *Discretised* inputs take a few values each."""

PAGE = """\
# What to expect from active learning

Find your classifier, input type, noise and starting size. The figures come from simulated
two-class tasks with a pool of 500 rows. If you have a labelled table like yours, measure instead:
see [your own data](own-data.md).

- **With a random forest, use entropy.** It is the one case that pays at every level of noise.
- **With LogReg or QDA, use entropy if the noise is low,** and start with a fair number of random
  labels. The large gains come where the classifier is too rigid for the task.
- **Expect little with the SVM, or from QBC.** QBC did better on the real tables of notebook 10.
- **Trust the direction more than the size,** which depends on the shape of your task.

{how_to_read}

{tables}

## How well this held

{check}

## Method

For each method and classifier, the gain is fitted by least squares and the risk by logistic
regression, both additive in input type, noise and start, on the published study.
[Notebook 10](../notebooks/10_power_and_placebo.ipynb) does the same for a sweep of your own.
`python -m alnb.analysis.guidance_page > docs/guidance.md` writes this page.
"""


def look_up_table(advice: pd.DataFrame, method: str) -> str:
    """One method's rows of `guidance.guidance` as a Markdown table."""
    rows = advice[advice.method == method].copy()
    entries = [f"{100 * row.expected_gain:+z.1f} ({row.risk:.0%})" for row in rows.itertuples()]
    rows["entry"] = [
        f"**{x}**" if bold else x for x, bold in zip(entries, rows.recommended, strict=True)
    ]
    orders = {name: levels(rows, name) for name in ("classifier", "input_type")}
    for name, order in (orders | {"start": list(guidance.STARTS)}).items():
        rows[name] = pd.Categorical(rows[name].tolist(), order)
    table = rows.pivot(index=list(orders), columns=["bayes_error", "start"], values="entry")
    table = table.sort_index().sort_index(axis=1).fillna("")
    table.columns = [f"Noise {noise:.0%}, {start} start" for noise, start in table.columns]
    table.insert(0, "Input", [input_type for _, input_type in table.index])
    table.insert(0, "Classifier", [label(classifier) for classifier, _ in table.index])
    return markdown(table)


def how_it_held(checked: pd.DataFrame) -> str:
    """The result of `guidance.leave_one_task_out`, as a table and a verdict in Markdown."""
    card = guidance.report_card(checked)
    rows = [
        {
            "Task left out": task,
            "Skill for the gain": f"{row.gain_skill:+z.0%}",
            "Skill for the risk": f"{row.risk_skill:+z.0%}",
            "Runs recommended": f"{row.recommended:.0%}",
            "Their gain, promised": f"{100 * row.promised_gain:+.1f}" if row.recommended else "",
            "Their gain, found": f"{100 * row.gain:+z.1f}" if row.recommended else "",
            "Their risk, promised": f"{row.promised_risk:.0%}" if row.recommended else "",
            "Their risk, found": f"{row.harm:.0%}" if row.recommended else "",
        }
        for task, row in card.iterrows()
    ]
    chosen, rest = checked[checked.recommended], checked[~checked.recommended]
    verdict = "No situation was recommended."
    if len(chosen):
        gain = mean(chosen, 100 * chosen.gain)
        verdict = (
            f"Following the advice {side(gain, 'paid', 'did harm', 'made no clear difference')}: "
            f"recommended runs gained {gain:z.2f} points on tasks that it had not seen, and the "
            f"others {mean(rest, 100 * rest.gain):z.2f} (95% intervals)."
        )
    tasks = card.drop(index="all")
    return (
        "The tables were fitted again without each task in turn, and asked to predict that task. "
        "Skill is the share of squared error removed, against always quoting the method's average; "
        f"below zero, the average did better.\n\n{markdown(pd.DataFrame(rows))}\n\n{verdict} "
        f"The entries beat the average on {(tasks.gain_skill > 0).sum()} of {len(tasks)} tasks for "
        f"the size of the gain, and on {(tasks.risk_skill > 0).sum()} for the risk."
    )


def page(study: pd.DataFrame) -> str:
    """The text of docs/guidance.md."""
    advice = guidance.guidance(study)
    tables = "\n\n".join(f"## {label(m)}\n\n{look_up_table(advice, m)}" for m in methods(advice))
    check = how_it_held(guidance.leave_one_task_out(study))
    return PAGE.format(how_to_read=HOW_TO_READ, tables=tables, check=check)


if __name__ == "__main__":
    print(page(load_study()), end="")
