"""The wider study's stored results, against a plain scikit-learn loop and against each other."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, brier_score_loss, recall_score

import alnb
from alnb.learning.experiment import Simulator
from alnb.resources import data_folder
from alnb.study import load_curves, load_experiments, load_protocol, load_provenance
from alnb.study.identity import digests
from alnb.sweep.plan import make_plan
from alnb.sweep.study_file import read_study

HOME = data_folder() / "wider"
TRACKS = {"many_classes": 6, "rare_class": 7, "text": 4, "encoded_text": 4, "images": 2}
needs_tables = pytest.mark.skipif(
    not Path(os.environ.get("ALNB_PUBLIC_TABLES", ""), "segment.dat").is_file(),
    reason="needs `alnb fetch`",
)


@pytest.fixture(scope="module")
def refits():
    return pd.read_parquet(HOME / "refits.parquet")


def test_every_task_has_every_arm_on_every_split():
    runs = alnb.load_study("wider").groupby(["task", "classifier", "method"]).size()
    assert len(runs) == sum(TRACKS.values()) * 2 * 8 and set(runs) == {5}
    assert runs.index.unique("task").str.removesuffix("-minilm").nunique() == 19


def test_a_model_refitted_on_its_own_picks_scores_as_its_curve_does(refits):
    curves = load_curves("wider")[10].rename("stored").reset_index()
    own = refits.query("bought == 500 and (buyer == model or buyer == '')")
    both = own.merge(
        curves,
        left_on=["task", "replicate", "arm", "model"],
        right_on=["task", "replicate", "arm", "classifier"],
    )
    assert len(both) == len(curves)
    assert (both.score - both.stored).abs().max() < 0.005


def test_all_batch_sizes_share_their_splits():
    start = load_curves("wider", classifier="linear", method="margin")[0]
    for size in (10, 100, 250, 500):
        other = load_curves(f"wider/batches_of_{size}", method="margin")
        assert other.shape[1] == 500 // size + 1 and other.index.unique("task").size == 17
        assert other[0].to_numpy() == pytest.approx(start.loc[other.index].to_numpy())


def plain_loop(data, strategy, score):
    """The curve, and the last model. Only the rows and their split are alnb's."""
    known, curve = list(data.initial), []
    while len(curve) < 11:
        model = LogisticRegression(tol=1e-9, max_iter=10_000)
        model.fit(data.X_train[known], data.y_train[known])
        curve.append(score(model))
        left = np.setdiff1d(np.arange(len(data.y_train)), known)
        p = np.sort(model.predict_proba(data.X_train[left]), axis=1)
        sureness = p[:, -1] - p[:, -2] if strategy == "margin" else (p * np.log(p)).sum(axis=1)
        known += left[np.argsort(sureness)[:50]].tolist()
    return np.array(curve), model


@needs_tables
@pytest.mark.slow
@pytest.mark.parametrize("file", sorted(HOME.rglob("*.yaml")), ids=lambda file: file.stem)
def test_a_study_file_finds_nothing_left_to_simulate(file, tmp_path, monkeypatch):
    folder = Path(os.environ["ALNB_PUBLIC_TABLES"])
    if ":features" in file.read_text() and len(list(folder.glob("*-features.npz"))) < 6:
        pytest.skip("it needs data/wider/features.py")
    monkeypatch.chdir(HOME)  # for the modules that all parts share
    plan = make_plan(read_study(file), tmp_path / "out", start_from=file.parent)
    assert plan.done and not plan.missing


def test_the_published_strategies_are_those_of_the_code(monkeypatch):
    monkeypatch.syspath_prepend(HOME)
    for folder in (path.parent for path in HOME.rglob("store.json")):
        made, now = load_provenance(folder)["digests"], digests(load_protocol(folder), [])
        assert len(now) >= 3 and now.items() <= made.items()


@needs_tables
@pytest.mark.parametrize(
    ("track", "task"), [("many_classes", "satimage"), ("rare_class", "page-blocks0")]
)
def test_two_data_sets_against_a_plain_loop(track, task, refits):
    (one,) = load_experiments("wider", task=task, classifier="linear", replicate=0)
    data = Simulator(read_study(HOME / f"{track}.yaml").protocol).dataset(one.cell)
    X, y = data.X_test, data.y_test

    def score(model):
        if data.n_classes > 2:
            return model.score(X, y)
        return average_precision_score(y, model.decision_function(X))

    for strategy in ("entropy", "margin"):
        curve, model = plain_loop(data, strategy, score)
        assert one.scores[strategy] == pytest.approx(curve, abs=0.002)
    last = refits.query(
        "task == @task and replicate == 0 and arm == 'margin' and bought == 500"
        " and buyer == model == 'linear'"
    ).iloc[0]
    brier = brier_score_loss(y, model.predict_proba(X), scale_by_half=False)
    assert last.brier == pytest.approx(brier, abs=0.001)
    worst = recall_score(y, model.predict(X), average=None).min()
    assert last.worst_recall == pytest.approx(worst, abs=0.01)
