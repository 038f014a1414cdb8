"""The published benchmark and random tasks are whole, and are what their study files give."""

import os
import re
import shutil

import numpy as np
import pytest
import yaml
from scipy import stats
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

import alnb
from alnb.cli import main
from alnb.learning.experiment import make_dataset
from alnb.resources import data_folder
from alnb.study import load_experiments, publish
from alnb.sweep.plan import make_plan
from alnb.sweep.study_file import read_study

HOME = data_folder() / "benchmark"
SYNTHETIC = {"banana", "checkerboard", "ex8a", "ex8b", "gcloudb", "gcloudub"}


def plan_of(path):
    return yaml.safe_load(path.read_bytes())


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """The benchmark's files as a reader copies them, cut to one table that needs no download."""
    shutil.copy(HOME / "benchmark_parts.py", tmp_path)
    plan = plan_of(HOME / "benchmark.yaml")
    plan["task"] = [entry for entry in plan["task"] if entry.get("name") == "progression"]
    (file := tmp_path / "benchmark.yaml").write_text(yaml.safe_dump(plan, sort_keys=False))
    monkeypatch.chdir(tmp_path)
    return file


def test_every_arm_has_every_split_and_the_synthetic_tables_are_apart():
    real, made = alnb.load_study("benchmark"), alnb.load_study("benchmark/synthetic")
    assert set(made.task) == SYNTHETIC and not SYNTHETIC & set(real.task)
    for study, tables in ((real, 23), (made, 6)):
        splits = study.groupby(["task", "classifier", "method"]).replicate.nunique()
        assert len(splits) == tables * 3 * 10 and set(splits) == {25}
    first, second = plan_of(HOME / "benchmark.yaml"), plan_of(HOME / "synthetic/synthetic.yaml")
    assert {key for key in first if first[key] != second[key]} == {"description", "task"}
    assert list(first)[-1] == "methods", "A reader adds a method by appending a line."


def nearest_the_boundary(values, X):
    return -abs(values)


def doubtful_and_dense(values, X):
    p = expit(-abs(values) / 0.03)
    density = np.exp(-cdist(X, X, "sqeuclidean") / X.shape[1]).mean(axis=1)
    return stats.entropy([p, 1 - p]) * density


@pytest.mark.parametrize(
    ("name", "model", "method", "worth"),
    [
        ("Ridge LogReg", LogisticRegression(tol=1e-10), "margin", nearest_the_boundary),
        ("RBF SVM", SVC(gamma="auto"), "margin", nearest_the_boundary),
        ("RBF SVM", SVC(gamma="auto"), "density_weighted", doubtful_and_dense),
    ],
)
def test_a_stored_curve_is_that_of_a_plain_loop(copy, name, model, method, worth):
    (one,) = load_experiments("benchmark", task="progression", classifier=name, replicate=0)
    data = make_dataset(one.cell, read_study(copy).protocol)
    centre, spread = data.X_train.mean(axis=0), data.X_train.std(axis=0)
    X, X_test = ((rows - centre) / spread for rows in (data.X_train, data.X_test))
    known, scores = np.arange(len(X)) < 20, []
    for _ in range(41):
        scores.append(model.fit(X[known], data.y_train[known]).score(X_test, data.y_test))
        known[np.argsort(np.where(known, np.inf, -worth(model.decision_function(X), X)))[:5]] = True
    assert np.abs(scores - one.scores[method]).mean() * one.test_size < 0.5


def test_the_svm_has_the_scale_that_its_rule_chooses_on_other_splits():
    trial = alnb.load_study("benchmark/svm_scale")
    assert set(trial.task) == SYNTHETIC and trial.replicate.min() >= 25
    gains = trial.pivot_table("gain", "classifier", "method")
    best = gains[["density_weighted", "BADGE", "CLUE", "FALCUN"]].mean(axis=1).idxmax()
    svm = plan_of(HOME / "benchmark.yaml")["classifier"][-1]
    assert best == f"scale {svm['arguments']['scale']}"
    assert gains.margin.nunique() == 1, "The scale must not matter to margin."


@pytest.mark.slow
def test_one_more_line_simulates_one_more_arm_and_ranks_it(copy, capsys):
    (copy.parent / "mine.py").write_text("def first(pool): return pool.unlabelled[:5]")
    copy.write_text(f'{copy.read_text()}- {{name: Mine, use: "mine:first"}}\n')
    publish(HOME, "part", task=["progression", "fair"])
    assert main(["sweep", str(copy), "--from", "part", "--out", "out", "--no-report"]) == 0
    assert "75 simulated (75 of them only for the methods" in capsys.readouterr().out
    assert not list(copy.parent.glob("out/studies/kept-*"))  # the published file is no edit
    before, after = (alnb.rank(x, classifier="rf", task="progression") for x in ("part", "out"))
    assert after.areas.drop(columns="Mine").equals(before.areas)
    assert main(["rank", "out", "--latex"]) == 1
    assert "Mine on fair" in capsys.readouterr().err
    assert main(["rank", "out", "--latex", "--task", "progression"]) == 0
    assert capsys.readouterr().out.count("\nMine & ") == 3


@pytest.mark.slow
@pytest.mark.parametrize(
    "file",
    [
        "benchmark/benchmark.yaml",
        "benchmark/synthetic/synthetic.yaml",
        "benchmark/svm_scale/svm_scale.yaml",
        "random_tasks/conic.yaml",
        "random_tasks/weighted.yaml",
        "random_tasks/forecast/tables.yaml",
    ],
)
def test_a_study_file_finds_nothing_left_to_simulate(file, tmp_path, monkeypatch):
    path = data_folder() / file
    public = re.findall(r"\$ALNB_PUBLIC_TABLES/[\w.]+", path.read_text())
    if not all(os.path.exists(os.path.expandvars(table)) for table in public):
        pytest.skip("it needs `alnb fetch benchmark`")
    monkeypatch.chdir(HOME)  # for the module that the synthetic tables share
    plan = make_plan(read_study(path), tmp_path / "out", start_from=path.parent)
    assert plan.done and not plan.missing
