"""No leak by default: groups, copies, identifiers, disguised labels and placeholders."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_digits, load_iris, make_blobs, make_classification
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import alnb
from alnb.answers import comparison
from alnb.cli import main
from alnb.tables.screening import screen
from alnb.tables.splits import draw_split

TABLES = Path(__file__).parent / "tables"
PATIENTS = pd.read_csv(TABLES / "patients.csv.gz")
READINGS, WHO, ILL = PATIENTS.iloc[:, 1:-1], PATIENTS.patient_id, PATIENTS.y
COPIES = READINGS.groupby(WHO).transform("first")
X, Y = make_classification(150, 4, n_redundant=0, class_sep=0.7, random_state=1)
FRAME = pd.DataFrame(X.round(6), columns=list("abcd"))
QUICK = {"repeats": 6, "budget": 100, "batch_size": 50, "n_jobs": 1}


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr(comparison, "RESAMPLES", 20)


def same_partition(one, other):
    return np.array_equal(pd.factorize(one)[0], pd.factorize(other)[0])


def test_splits_keep_groups_whole_and_every_class_on_both_sides():
    rng, shares = np.random.default_rng(0), []
    for trial in range(100):
        n_classes, n_groups = rng.integers(2, 6), rng.integers(20, 60)
        groups = np.repeat(np.arange(n_groups), rng.integers(1, 12, n_groups))
        codes = groups % n_classes if trial % 2 else rng.integers(n_classes, size=len(groups))
        split = draw_split(codes, 0.4, 2 * n_classes, rng, groups)
        assert sorted([*split.train, *split.test]) == list(range(len(codes)))
        assert not {*groups[split.train]} & {*groups[split.test]}
        assert {*codes[split.test]} == {*codes[split.train[split.initial]]} == {*codes}
        shares.append(len(split.test) / len(codes))
    assert np.mean(shares) == pytest.approx(0.4, abs=0.02)


@pytest.mark.parametrize(
    ("features", "groups"),
    [
        (PATIENTS.drop(columns="y"), None),
        (PATIENTS.drop(columns="y"), "patient_id"),
        (PATIENTS.drop(columns="y"), WHO),
        (READINGS.assign(Subject="p" + WHO.astype(str)), None),
        (READINGS.to_numpy(), list(WHO)),
        (COPIES, None),
        (COPIES.assign(id=range(480)), None),
    ],
)
def test_meaningless_labels_of_patients_score_chance(features, groups):
    result = alnb.compare(features, ILL, groups=groups, **QUICK)
    assert (result.n_groups, result.n_features) == (60, 30)
    assert result.random_scores[:, -1].mean() < 0.62 and "always answering" in result.headline


def test_as_is_lets_them_leak():
    assert alnb.compare(COPIES, ILL, as_is=True, **QUICK).random_scores[:, -1].mean() > 0.7


@pytest.mark.parametrize(
    ("options", "n_groups"),
    [("", 60), ("--group Patient_ID", 60), ("--drop patient_id", 60), ("--keep patient_id", 480)],
)
def test_the_command(options, n_groups, capsys):
    line = f"--label y --repeats 2 --budget 2 --jobs 1 --json {options}"
    assert main(["compare", str(TABLES / "patients.csv.gz"), *line.split()]) == 0
    assert json.loads(capsys.readouterr().out)["n_groups"] == n_groups


@pytest.mark.parametrize("name", ["visit_id", "nickname"])
def test_an_identifier_that_the_reader_leaves_out_still_groups(name, tmp_path):
    rows = PATIENTS.groupby(WHO).head(2).drop_duplicates().iloc[5:]
    rows.assign(patient_id="p" + WHO.astype(str)).rename(columns={"patient_id": name}).to_csv(
        tmp_path / "t.csv", index=False
    )
    table = alnb.read_table(tmp_path / "t.csv", "y")
    assert name in table.left_out and same_partition(screen(table).groups, rows.patient_id)


def test_a_column_that_may_name_an_owner_is_refused_with_both_ways_on():
    noise = np.random.default_rng(0).integers(2, size=480)
    for name, labels in (("store_id", noise), ("mouse", ILL)):
        frame = READINGS.assign(**{name: WHO})
        with pytest.raises(ValueError, match=f"--group '{name}'.*--keep '{name}'"):
            screen(frame, labels)
        assert same_partition(screen(frame, labels, groups=name).groups, WHO)
        assert screen(frame, labels, keep=name).groups is None


def test_what_is_fixed_for_a_patient_stays_a_feature():
    assert "height" in screen(READINGS.assign(height=COPIES.x0), ILL, groups=WHO).X


def test_the_interval_counts_groups():
    result = alnb.compare(READINGS, ILL, groups=WHO, **QUICK)
    row, t = result.summary.iloc[0], stats.t.ppf(0.975, 5)
    spread = (row.gain_high - row.gain) / t * np.sqrt(6)
    added = ((row.new_data_high - row.gain) / t / spread) ** 2 - 1 / 6
    assert added == pytest.approx(comparison.between_tables(60, 110))
    assert comparison.independent_rows(np.repeat([0, 1, 2], [2, 1, 1])) == pytest.approx(16 / 6)


@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        sparse.csr_matrix,
        lambda rows: sparse.csr_matrix(np.tile(rows, 10)),
        lambda rows: [f"it read {a} and {b}" for a, b in zip(rows.x0, rows.x1, strict=True)],
    ],
)
def test_copies_in_every_form(form):
    assert same_partition(screen(form(COPIES), ILL).groups, WHO)
    assert screen(form(READINGS + np.c_[:480]), ILL).groups is None


def test_a_copy_joins_two_groups():
    features = READINGS.copy()
    features.iloc[8] = features.iloc[0]
    assert same_partition(screen(features, ILL, WHO).groups, WHO.replace(WHO[8], WHO[0]))


def test_a_row_that_most_groups_have_does_not_join_them_all():
    features = READINGS.copy()
    features.iloc[::8] = 0
    rows = screen(features, ILL, WHO)
    assert same_partition(rows.groups, WHO) and "59 repeats count as different" in rows.notes[0]


def test_rows_that_must_coincide_are_different_cases():
    rng = np.random.default_rng(0)
    answers = rng.integers(2, size=(300, 2))
    labels = answers[:, 0] ^ answers[:, 1] ^ (rng.random(300) < 0.1)
    result = alnb.compare(answers, labels, KNeighborsClassifier(), "random", **QUICK)
    assert result.n_groups == 300 and result.random_scores[:, -1].mean() > 0.8


def test_a_data_frame_loses_its_identifier_as_a_file_does(tmp_path):
    rng = np.random.default_rng(0)
    labels = (np.arange(300) >= 150) ^ (rng.random(300) < 0.05)
    frame = pd.DataFrame(rng.normal(size=(300, 3)).round(5), columns=list("abc"))
    frame = frame.assign(id=range(300), name=[f"n{i}" for i in range(300)])
    frame.assign(y=labels * 1).to_csv(tmp_path / "t.csv", index=False)
    from_file = alnb.compare(alnb.read_table(tmp_path / "t.csv", "y"), **QUICK)
    assert np.array_equal(
        alnb.compare(frame, labels, **QUICK).random_scores, from_file.random_scores
    )
    by_name = make_column_transformer(("passthrough", ["a", "id"]), ("drop", ["name"]))
    piped = make_pipeline(by_name, KNeighborsClassifier())
    for given in ((frame, labels, piped), (frame.iloc[:, :4].to_numpy(), labels)):
        assert alnb.compare(*given, **QUICK).random_scores[:, -1].mean() < 0.6
    assert alnb.compare(frame, labels, piped, keep="id", **QUICK).random_scores[:, -1].mean() > 0.85
    assert frame.id.tolist() == list(range(300))


@pytest.mark.parametrize(
    "leak",
    [
        Y,
        -3.5 * Y + X[:, 0] / 10,
        np.where(Y, "paid", "open"),
        np.where(Y, X[:, 0], np.nan),
        np.where(Y, np.where(X[:, 1] > 0, "a", "c"), "b"),
        np.r_[1 - Y[0], Y[1:]],
    ],
)
def test_a_column_that_gives_the_label_away_is_refused(leak, tmp_path):
    frame = FRAME.assign(status=leak)
    frame.assign(y=Y).to_csv(path := tmp_path / "t.csv", index=False)
    for given in ((frame, Y), (alnb.read_table(path, "y"),)):
        with pytest.raises(ValueError, match="'status' gives the label away.*--drop.*--keep"):
            alnb.compare(*given)
    assert "status" in screen(frame, Y, keep="status").X
    assert "status" in screen(alnb.read_table(path, "y", keep="Status")).X


def test_a_cut_that_has_to_be_learnt_is_run_and_questioned():
    result = alnb.compare(FRAME, FRAME.b > 0, repeats=6, n_jobs=1)
    assert "One cut in column 'b'" in result.doubts[0] and "read the notes" in result.headline


def test_sound_tables_pass():
    wide = np.random.default_rng(0).integers(2, size=(12, 300)), [0, 1] * 6
    for features, labels in (wide, load_iris(return_X_y=True), load_digits(return_X_y=True)):
        rows = screen(features, labels)
        assert np.array_equal(rows.X, features) and not rows.doubts
    assert screen(*make_blobs(100, centers=[[0, 0], [30, 1]], random_state=0)).X.shape == (100, 2)


def test_two_spellings_of_a_label_are_not_two_classes_unasked():
    labels = np.resize(["no", "yes", "Yes "], 150)
    with pytest.raises(ValueError, match="'Yes ' and 'yes' are spelt alike.*keep='yes'"):
        alnb.compare(X, labels)
    assert len(screen(X, labels, keep="yes").classes) == 3


def test_indexes_in_different_orders_are_refused():
    labels, ordered = pd.Series(Y), FRAME.sort_values("a")
    with pytest.raises(ValueError, match=re.escape("y.loc[X.index]; by position, y.to_numpy()")):
        alnb.compare(ordered, labels)
    with pytest.raises(ValueError, match=re.escape("groups.loc[X.index]")):
        alnb.compare(ordered, labels[ordered.index], groups=labels)
    assert screen(FRAME.set_axis(range(1, 300, 2)), labels).y.tolist() == Y.tolist()


def test_a_label_that_says_not_labelled_is_none():
    result = alnb.compare(alnb.read_table(TABLES / "placeholder.csv", "y"), repeats=2, n_jobs=1)
    assert result.classes == {"no": 87, "yes": 74} and "set aside: 139" in repr(result)
    assert "161 labelled rows" in repr(result.table) and "not labelled" not in repr(result.table)


@pytest.mark.parametrize("mark", [-1, -1.0, "-1", 999, -999, "pending", "None", "unknown", "n/a"])
def test_a_label_that_may_mean_none_is_refused_until_it_is_settled(mark, tmp_path):
    labels = [mark] * 20 + (Y[20:].astype(str) if isinstance(mark, str) else Y[20:]).tolist()
    with pytest.raises(ValueError, match="--not-missing=.*--unlabelled="):
        alnb.compare(X, labels)
    assert len(screen(X, labels, keep=mark).classes) == 3
    FRAME.assign(y=labels).to_csv(path := tmp_path / "t.csv", index=False)
    assert len(screen(alnb.read_table(path, "y", not_missing=mark)).classes) == 3
    assert len(screen(alnb.read_table(path, "y", unlabelled=mark)).classes) == 2


@pytest.mark.parametrize("classes", [[-1, 1], ["none", "some"], [-2, -1, 0, 1], [97, 98, 99]])
def test_real_classes_are_not_questioned(classes):
    assert screen(X, np.resize(classes, 150)).classes.tolist() == classes


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        (Y, "No split of 2 groups"),
        (Y[1:], "one value a row"),
        ([None, *range(149)], "missing in 1 row"),
        ("who", "Unknown column 'who'"),
    ],
)
def test_unusable_groups(groups, message):
    with pytest.raises(ValueError, match=message):
        alnb.compare(FRAME, Y, groups=groups)
