"""The stored runs behind notebook 10, and docs/guidance.md, still match the code."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import alnb
from alnb.analysis import guidance_page, power, rates, real_tables, sensitivity
from alnb.assessment.summary import ASSESSMENT_VERSION
from alnb.experiment import make_dataset, make_learner, run_one
from alnb.protocol import FACTORS, SIMULATION_VERSION
from alnb.resources import data_folder
from alnb.strategies import random
from alnb.study import load_experiments


@pytest.fixture(scope="module")
def study():
    return alnb.load_study()


def assert_same_counts(ours, stored):
    """Rounding on another machine may move a few test rows across the boundary."""
    assert np.abs(ours - stored).mean() < 1


@pytest.mark.parametrize("name", ["power", "sensitivity", "real_tables"])
def test_runs_come_from_this_simulation_and_assessment(name):
    about = json.loads((data_folder() / name / "provenance.json").read_text())
    versions = about["simulation_version"], about["assessment_version"]
    assert versions == (SIMULATION_VERSION, ASSESSMENT_VERSION), f"Run: {about['command']}"


def test_stored_trials_are_those_of_the_published_curves():
    experiments = load_experiments()
    stored, fresh = power.load_trials(experiments), power.run_trials(experiments[::145])
    key = [*FACTORS, "replicate"]
    same_cells = stored.merge(fresh[key].drop_duplicates(), on=key)
    pd.testing.assert_frame_equal(same_cells, fresh, atol=0.01)


def test_the_gains_t_test_holds_its_level_on_the_placebo(study):
    assert 0.03 <= (study.query("method == 'placebo'").p_value < 0.05).mean() <= 0.07


@pytest.mark.parametrize("measure", ["gain", "labels_saved"])
def test_the_placebo_centres_on_zero(study, measure):
    estimate = rates.mean(study.query("method == 'placebo'").dropna(subset=measure), measure)
    assert estimate.low < 0 < estimate.high


@pytest.mark.parametrize("name", sensitivity.READINGS)
def test_a_reading_holds_its_cells_and_replays(name):
    reading = sensitivity.READINGS[name]
    stored = load_experiments(data_folder() / "sensitivity" / name)
    assert [one.cell for one in stored] == sorted(filter(reading.covers, sensitivity.subset()))
    one = next(one for one in stored if one.cell.classifier in ("qda", "svm"))
    assert one.protocol == reading.protocol
    data = make_dataset(one.cell, one.protocol)
    learner = make_learner(one.cell.classifier, data, one.protocol)
    curve = run_one(learner, "placebo", random, data, one.protocol)
    assert_same_counts(*(x * one.protocol.test_size for x in (curve.scores, one.scores["placebo"])))


@pytest.mark.parametrize(
    ("name", "classifier"),
    list(zip(real_tables.TABLES, ["logreg", "qda", "rf", "svm", "logreg", "qda"], strict=True)),
)
def test_a_real_table_replays(name, classifier):
    curves = pd.read_parquet(data_folder() / "real_tables" / "curves.parquet")
    curves = curves.set_index([*real_tables.KEY, "arm"]).sort_index()
    data = real_tables.split_table(name, 1)
    learner = make_learner(classifier, data, real_tables.PROTOCOL)
    curve = run_one(learner, "placebo", random, data, real_tables.PROTOCOL)
    stored = curves.correct[name, 1, classifier, "placebo"]
    assert_same_counts(curve.scores * len(data.y_test), stored)


def test_the_real_tables_results_are_the_assessment_of_their_curves():
    curves = pd.read_parquet(data_folder() / "real_tables" / "curves.parquet")
    stored = real_tables.load_real_tables()
    assert len(stored) == len(real_tables.TABLES) * real_tables.SPLITS * 4 * 3
    fresh = real_tables.assess_curves(curves.query("split == 2"))
    pd.testing.assert_frame_equal(
        fresh, stored.query("split == 2").reset_index(drop=True), atol=1e-3, check_dtype=False
    )


def test_the_guidance_page_is_in_step_with_the_study(study):
    written = (Path(__file__).parents[1] / "docs" / "guidance.md").read_text(encoding="utf-8")
    mend = "Run: python -m alnb.analysis.guidance_page > docs/guidance.md"
    assert written == guidance_page.page(study), mend
