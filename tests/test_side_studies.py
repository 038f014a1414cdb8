"""The code behind the sensitivity runs and the real tables."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from alnb.analysis import real_tables, sensitivity
from alnb.protocol import FACTORS, Protocol


def test_the_subset_is_balanced():
    cells = pd.DataFrame(map(asdict, sensitivity.subset()))
    assert (cells.classifier == "rf").sum() == sensitivity.FOREST_DATASETS
    for factor in set(FACTORS) - {"classifier"}:
        counts = cells[cells.classifier == "qda"][factor].value_counts()
        assert counts.tolist() == [sensitivity.DATASETS // len(FACTORS[factor])] * len(
            FACTORS[factor]
        )


@pytest.mark.parametrize("reading", sensitivity.READINGS.values(), ids=sensitivity.READINGS)
def test_a_reading_changes_one_setting(reading):
    default = Protocol(optimum_sets=0).settings()
    changed = [name for name, x in reading.protocol.settings().items() if x != default[name]]
    assert changed == [reading.setting]


def test_changes_are_paired_by_cell_whatever_the_order():
    baseline = pd.DataFrame(map(asdict, sensitivity.subset())).assign(method="entropy", zone=0)
    baseline = baseline.assign(gain=np.linspace(0.01, 0.5, len(baseline)), p_value=0.01)
    reading = baseline[::-3].assign(gain=baseline.gain + 0.002, zone=7)
    changes = sensitivity.paired_changes(baseline, {"x": reading}).droplevel([1, 2])
    assert changes.loc["gain", ["low", "high"]].tolist() == pytest.approx([0.002, 0.002])
    assert changes.value[["zone", "ahead"]].tolist() == [1, 0]
    assert (changes.cells == len(reading)).all()
    with pytest.raises(ValueError, match="baseline lacks 1 rows"):
        sensitivity.paired_changes(baseline[:-1], {"x": reading})


def test_an_interrupted_sensitivity_run_resumes(tmp_path, monkeypatch):
    command = [str(tmp_path), "--datasets", "2", "--readings", "ridge_0.1"]
    run_cell, started = sensitivity.run_cell, []

    def interrupted_once(cell, protocol):
        started.append(cell)
        if len(started) == 2:
            raise KeyboardInterrupt
        return run_cell(cell, protocol)

    monkeypatch.setattr(sensitivity, "run_cell", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        sensitivity.main(command)
    sensitivity.main(command)
    assert started[0] != started[1] == started[2] and len(started) == 3
    (table,) = sensitivity.load_readings(tmp_path).values()
    assert table.classifier.tolist() == ["qda"] * 6


@pytest.mark.parametrize(
    ("name", "rows", "positives"),
    [("breast_cancer", 569, 357), ("diabetes", 442, 221), ("fair", 6366, 2053)],
)
def test_tables_have_their_published_class_counts(name, rows, positives):
    _, y = real_tables.load_table(name)
    assert (len(y), y.sum()) == (rows, positives)


@pytest.mark.parametrize("name", real_tables.TABLES)
def test_no_feature_gives_the_answer_away(name):
    data = real_tables.split_table(name, 0)
    assert np.bincount(data.y_train[data.initial]).min() >= 2
    for column in data.X_test.T:
        no, yes = column[data.y_test == 0], column[data.y_test == 1]
        assert no.max() >= yes.min() and yes.max() >= no.min()


def test_a_split_shares_no_row_between_training_and_test():
    data = real_tables.split_table("breast_cancer", 3)
    assert len(np.unique(np.vstack([data.X_train, data.X_test]), axis=0)) == 569
    assert (len(data.X_train), len(data.X_test)) == (225, 344)


def test_the_real_tables_command(tmp_path):
    options = ["--splits", "1", "--tables", "diabetes", "--classifiers", "qda"]
    real_tables.main([str(tmp_path), *options])
    results = real_tables.load_real_tables(tmp_path)
    assert results.method.tolist() == ["entropy", "qbc", "placebo"]
    curves = pd.read_parquet(tmp_path / "curves.parquet").set_index("arm").correct
    lead = curves["qbc"] - np.mean(curves.filter(like="random").tolist(), axis=0)
    assert results.gain[1] == pytest.approx(lead.sum() / 100 / 217)
