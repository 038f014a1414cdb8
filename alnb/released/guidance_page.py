"""The released guidance and its check, in Markdown."""

import pandas as pd

from alnb.plots.style import label
from alnb.prose import escaped, markdown, side
from alnb.released import guidance
from alnb.stats.estimates import mean
from alnb.stats.factors import levels

HOW_TO_READ = f"""\
Each entry is the **expected gain** in accuracy points over random labelling, averaged over the
budget, and in brackets the **risk of harm**: the chance that one run ends up behind the average
random run. Labelling at random has a gain of 0 and a risk of about 50%. Bold entries are
recommended: they have a gain, at a risk of {guidance.LOW_RISK:.0%} or less.

*Noise* is the error that the best possible classifier makes on continuous inputs. A *small* start
is {guidance.SMALL_START} initial labels or fewer. *Discretised* inputs take a few values each."""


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
    table.insert(0, "Classifier", [escaped(label(classifier)) for classifier, _ in table.index])
    return markdown(table)


def how_it_held(checked: pd.DataFrame) -> str:
    """The result of `guidance.leave_one_task_out`, as a table and a verdict in Markdown."""
    card = guidance.report_card(checked)
    rows = [
        {
            "Task left out": escaped(task),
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
