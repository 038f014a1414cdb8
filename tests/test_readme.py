"""The README's findings are those of data/. nbval holds the notebooks' recorded results to it."""

import re
from pathlib import Path

import pytest
import scrapbook

import alnb
from alnb.replication.claims import claims_table
from alnb.stats.estimates import mean, rate

ROOT = Path(__file__).parents[1]


def recorded(number):
    (path,) = ROOT.glob(f"notebooks/{number}_*.ipynb")
    return scrapbook.read_notebook(str(path)).scraps["results"].data


def phrases():
    study, power = alnb.load_study(), recorded("10")
    found = {"experiments": f"{(study.method == 'placebo').sum():,} experiments"}
    for method in ("entropy", "qbc", "placebo"):
        every = study[study.method == method]
        both = every, every[every.task != "sd8"]
        cells = [f"{mean(rows, 100 * rows.gain):z.2f}" for rows in both]
        cells += [f"{rate(rows, rows.zone > 0):.1%}" for rows in both]
        found[method] = f"| `{method}` | {' | '.join(cells)} |"

    claims = claims_table(study)
    count = claims.verdict.value_counts()
    found["claims"] = (
        f"Of the paper's {len(claims)} claims, {count['replicates']} replicate, {count['fails']} "
        f"fail{'s' * int(count['fails'] == 1)} and {count['cannot tell']} stay open"
    )
    found["placebo_too"] = f"passes {count['replicates'] - claims.support.sum()} of those"
    assert list(claims.verdict[["entropy_rate", "qbc_rate"]]) == ["replicates", "fails"]
    found["power"] = (
        f"better in {power['entropy_by_zone']:.0%} of experiments, and a test of the area under "
        f"the curve in {power['entropy_by_area']:.0%}"
    )
    found["saved"] = (
        "saves {:.0%} of those that random labelling needs to get half way to its final accuracy, "
        "and {:.0%} to get 90% of the way; without `sd8`, {:.0%} and {:.0%}"
    ).format(
        *(power[f"entropy_saved_share_{n}{x}"] for x in ("", "_without_sd8") for n in (50, 90))
    )
    why = recorded("13") | recorded("15") | recorded("17")
    found["random"] = (
        f"On {why['tasks']} random tasks `entropy` gains {why['entropy_gain']:.2f} "
        f"({why['entropy_gain_low']:.2f} to {why['entropy_gain_high']:.2f}) points"
    )
    for name in ("logreg", "qda"):
        found[f"{name}_slope"] = f"about {why[f'{name}_slope']:.1f} of each point"
    assert (why["repairs_that_halve_the_gain"], why["repairs_as_good_as_entropy"]) == (0, 1)
    found["forest"] = f"the forest gains most ({why['rf_gain']:.1f})"
    found["alike"] = f"{why['ridge_gain_on_tables']:.2f} against the tasks' {why['ridge_gain']:.2f}"
    found["skill"] = f"explains {why['skill']:.0%} of its variation"
    real = recorded("14")
    gains, saves, fewer = (
        [real[f"margin_{key.format(k)}"] for k in ("logreg", "rf", "svm")]
        for key in ("gain_{}", "saves_{}", "gain_{}_without_tictactoe")
    )
    shares = f"{min(saves):.0%} to {max(saves):.0%}"
    found["lead"] = (
        f"gains {min(gains):.1f} to {max(gains):.1f} points of accuracy, or needs {shares} fewer"
    )
    found["rivals"] = f"On {real['tables']} real tables, {real['better_than_margin'] or 'none'} of"
    found["real"] = (
        "gains {:.1f} points with logistic regression, {:.1f} with a forest and {:.1f} with a "
        "support vector machine, and saves {} of all labels".format(*gains, shares)
    )
    assert real["level_with_svm"] == 3
    found["level"] = "three rivals come within 0.1 of `margin`"
    found["game"] = "the gains are {:.1f}, {:.1f} and {:.1f} (exploratory)".format(*fewer)
    wider, left = recorded("21"), recorded("22")
    tracks = ("many_classes", "text", "encoded_text", "images", "rare_class")
    found["wider"] = (
        "gains {value:.1f} ({low:.1f} to {high:.1f}) points with logistic regression, and "
        "{gain_rf:.1f} with a forest".format(**wider)
    )
    found["worst"] = f"can lose {-wider['entropy_worst']:.0f}."
    found["gains"] = " | ".join(f"{wider[f'gain_{track}']:.1f}" for track in tracks)
    found["saves"] = " | ".join(f"{wider[f'saves_{track}']:.0%}" for track in tracks)
    found["rounds"] = (
        "{margin_in_100:.1f} points in five rounds, {margin_in_250:.1f} in two and "
        "{margin_in_500:.1f} ({margin_in_500_low:.1f} to {margin_in_500_high:.1f}) in one".format(
            **left
        )
    )
    found["kept"] = "keeps {kept_by_rf:.0%} to {kept_by_linear:.0%} of".format(**left)
    for model in ("linear", "rf"):
        found[f"recall_{model}"] = f"class gains about {left[f'worst_recall_{model}']:.0f} points"
    assert left["brier_rf"] < 0
    unseen = recorded("18")
    found["bias"] = f"chose is {-unseen['bias_cross_validation']:.0f} points too low"
    found["error"] = "misses by {error:.1f} points, against {error_test_set:.1f}".format(**unseen)
    found["covers"] = "{coverage:.0f}% of the time, and it kept {gain_kept:.0%} of".format(**unseen)
    found["stop"] = "by {:.1f} ({:.1f} to {:.1f}) points".format(
        *(unseen[f"stopping_lead{end}"] for end in ("", "_low", "_high"))
    )
    return found


@pytest.fixture(scope="module")
def readme():
    return " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())


def test_each_figure_is_that_of_the_data(readme):
    assert [phrase for phrase in phrases().values() if phrase not in readme] == []


def test_it_links_every_notebook_and_every_page(readme):
    wanted = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("docs/*.md")]
    linked = set(re.findall(r"\]\(([^)#]+)", readme))
    assert {path.relative_to(ROOT).as_posix() for path in wanted} <= linked
