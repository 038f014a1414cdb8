"""The guidance names the defaults, and its figures are the notebooks' recorded results."""

import re
from pathlib import Path

import scrapbook

from alnb.answers import defaults

ROOT = Path(__file__).parents[1]
PAGE = " ".join((ROOT / "docs" / "guidance.md").read_text(encoding="utf-8").split())
TRACKS = dict.fromkeys(["many_classes", "text", "encoded_text", "images"], ", and")
TRACKS |= {"rare_class": " in average precision, and"}


def recorded(number):
    (path,) = ROOT.glob(f"notebooks/{number}_*.ipynb")
    return scrapbook.read_notebook(str(path)).scraps["results"].data


def phrases():
    real, simulated, foreseen = map(recorded, (14, 15, 17))
    others = [simulated[f"{name}_gain"] for name in ("logreg", "qda", "svm")]
    wider, left = recorded(21), recorded(22)
    return [
        *(
            f"A gain of {wider[f'gain_{track}']:.1f}{link} {wider[f'saves_{track}']:.0%} fewer"
            for track, link in TRACKS.items()
        ),
        "{margin_in_100:.1f} points ahead of random labelling in five rounds".format(**left),
        "and {margin_in_250:.1f} in two".format(**left),
        "{margin_in_500:.1f} ({margin_in_500_low:.1f} to {margin_in_500_high:.1f})".format(**left),
        "and `Clue` at {clue_in_500:.1f}".format(**left),
        "{kept_by_rf:.0%} of its gain on `linear`'s labels".format(**left),
        "`linear` {kept_by_linear:.0%} on the forest's".format(**left),
        "A gain of {margin_gain_logreg:.1f}, and {margin_saves_logreg:.0%} fewer".format(**real),
        "About {margin_harm_logreg:.0%} of runs".format(**real),
        "by luck alone, {placebo_harm_logreg:.0%} do".format(**real),
        "Less: a gain of {small_pool_gain_logreg:.1f}".format(**real),
        "More: a gain of {large_pool_gain_logreg:.1f}".format(**real),
        "{tables} tables | {margin_gain_logreg:.1f} | {margin_gain_rf:.1f} |".format(**real),
        "| {best_on_logreg} | {best_on_rf} |".format(**real),
        "{forest_lead:.1f} ({forest_lead_low:.1f} to {forest_lead_high:.1f})".format(**real),
        "lie {classifier_gap:.1f} points apart".format(**real),
        "| {ridge_gain_in_most_noise:.1f} | {rf_gain_in_most_noise:.1f} |".format(**simulated),
        f"gain only {min(others):.1f} to {max(others):.1f}",
        f"only {foreseen['skill']:.0%} of the variation",
    ]


def test_each_figure_is_a_recorded_result():
    assert [phrase for phrase in phrases() if phrase not in PAGE] == []
    assert recorded(14)["better_than_margin"] == 0


def test_no_gain_or_share_goes_unchecked():
    rest = PAGE
    for phrase in phrases():
        rest = rest.replace(phrase, "")
    assert re.findall(r"\d+\.\d+|\d+%", rest) == ["1.5", "35%", "95%"]  # settings, not results


def test_it_advises_the_defaults():
    assert f"defaults: the classifier `{defaults.CLASSIFIER}`" in PAGE
    assert f"the strategy `{defaults.STRATEGY}`" in PAGE


def test_it_says_when_compare_treats_classes_as_unequal():
    ratio = float(re.search(r"over ([\d.]+) times the rows", PAGE)[1])
    assert defaults.metric([1000, 1000 * ratio]) == "accuracy"
    metric = defaults.metric([1000, 1000 * ratio + 1])
    assert f"turns to `{defaults.classifier(metric)}` and {metric.replace('_', ' ')}" in PAGE
