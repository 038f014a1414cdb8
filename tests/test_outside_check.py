"""Results that others published: Lu et al., arXiv 2306.08954.

The tables are not ours to ship, so these tests skip until `alnb fetch benchmark` has run.
"""

import pytest

import alnb
from benchmarks.outside_check import FOLDER, MODEL, TABLES, areas, beside_published

pytestmark = pytest.mark.skipif(
    not all((FOLDER / f"{name}.libsvm").exists() for name in TABLES),
    reason="it needs `alnb fetch benchmark`",
)


@pytest.mark.parametrize(
    ("name", "published"), [("sonar", [0.78400, 0.81399]), ("heart", [0.81941, 0.80285])]
)
def test_single_seed_areas(name, published):
    assert areas(name, 2).margin.tolist() == pytest.approx(published, abs=5e-6)


@pytest.mark.slow
@pytest.mark.skipif(not (FOLDER / "published_areas.csv").exists(), reason="no published_areas.csv")
@pytest.mark.parametrize("name", TABLES[:5])
def test_mean_areas_agree_within_sampling_error(name):
    """The three largest tables run the same code, at three times the cost of these five."""
    ours = areas(name, 10)
    found = beside_published(name, ours)
    assert found.z.abs().max() < 3, found
    if found.theirs["lead"] > 0.02:  # there, ten seeds must notice if the arms are mixed up
        swapped = ours.rename(columns={"random": "margin", "margin": "random"})
        assert beside_published(name, swapped).z["lead"] < -3


@pytest.mark.slow
@pytest.mark.parametrize(("name", "helps"), [("sonar", True), ("haberman", False)])
def test_verdicts_over_100_splits(name, helps):
    table = alnb.read_table(FOLDER / f"{name}.libsvm")
    result = alnb.compare(table, None, MODEL, ["margin"], n_initial=20, budget=None, repeats=100)
    assert (result.summary.loc["margin", "verdict"] == "better") == helps, repr(result)
