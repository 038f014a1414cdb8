"""A user's own tasks, tables, classifiers and strategies in a sweep, and a store that grows."""

import hashlib
import io
import shutil
import sys
import textwrap
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.datasets import load_wine
from sklearn.metrics import balanced_accuracy_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sweep_support import GRID, SMALL, assert_same

import alnb
from alnb.cli import main
from alnb.learning.experiment import Simulator, make_dataset
from alnb.study import load_experiments, load_protocol, publish
from alnb.study.folder import Store
from alnb.study.identity import read_manifest
from alnb.study.packing import unpack
from alnb.sweep.cluster import luggage
from alnb.sweep.execute import Shard
from alnb.sweep.plan import make_plan
from alnb.sweep.report import write_report
from alnb.sweep.shard import simulate
from alnb.sweep.study_file import read_study

CODE = """
import numpy as np
from sklearn.neighbors import KNeighborsClassifier

def rings(n, rng):
    X = rng.normal(size=(n, 2))
    return X, np.array(["in", "mid", "out"])[np.digitize(np.hypot(*X.T), [0.9, 1.5])]

def knn(k=3):
    return KNeighborsClassifier(k)

def end(rows, size):
    return rows[:size]

def first(pool):
    return end(pool.unlabelled, pool.batch_size)

def nth(pool, skip=0):
    return np.roll(pool.unlabelled, -skip)[: pool.batch_size]

def vandal(pool):
    for X in (pool.X, pool.points, pool.features):
        X *= 0
    pool.labels[:] = 0
    return pool.unlabelled[: pool.batch_size]
"""


class Project:
    """A folder with a module, a table and a study file. MINE in a study stands for the module."""

    def __init__(self, folder):
        self.folder, self.out, self.name = folder, folder / "out", f"m{uuid.uuid4().hex[:8]}"
        self.module = folder / f"{self.name}.py"
        self.module.write_text(CODE)
        load_wine(as_frame=True).frame.to_csv(folder / "wine.csv", index=False)

    def edit(self, old, new):
        assert old in self.module.read_text()
        self.module.write_text(self.module.read_text().replace(old, new))

    def write(self, **changes):
        study = GRID | SMALL | {"classifier": "qda", "n_initial": 10, "methods": "entropy"}
        text = yaml.safe_dump(study | changes).replace("MINE", self.name)
        (self.folder / "study.yaml").write_text(text)
        return self.folder / "study.yaml"

    def sweep(self, **changes):
        """What `alnb sweep` does, without a kernel. Returns the plan."""
        plan = make_plan(read_study(self.write(**changes)), self.out)
        design = plan.study
        store = Store.create(self.out, design.protocol, design.cells)
        simulate(store, plan.missing, Simulator(design.protocol))
        return plan


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    return Project(tmp_path)


WINE = {"table": "wine.csv", "label": "target"}
EVERYTHING = {
    "task": ["sd7", "random-17", "MINE:rings", WINE],
    "bayes_error": [0.1, 0.2],
    "classifier": ["logreg", {"name": "5-NN", "use": "MINE:knn", "arguments": {"k": 5}}],
    "methods": ["margin", {"name": "Third <b>", "use": "MINE:nth", "arguments": {"skip": 2}}],
    "metric": "balanced_accuracy",
    "budget": 20,
    "pool_size": 30,
    "replicates": 2,
}


def test_every_kind_of_part_is_swept_stored_reported_and_packed(mine):
    mine.sweep(**EVERYTHING)
    table = alnb.load_study(mine.out)
    cells = table.query("method == 'placebo'").groupby("task").size().to_dict()
    assert cells == {"sd7": 8, "random-17": 8, f"{mine.name}:rings": 4, "wine": 4}
    assert table[table.source == "table"][["bayes_error", "input_type"]].isna().all(axis=None)
    assert set(table.classifier) == {"logreg", "5-NN"} and set(table.budget) == {20}
    assert list(alnb.load_picks(mine.out, task="sd7", method="Third <b>").iloc[0][:2]) == [12, 13]

    assert "Third <b>" in write_report(Store.open(mine.out), "mine", {})
    page = (mine.out / "report.html").read_text(encoding="utf-8")
    assert "Third &lt;b&gt;" in page and "Third <b>" not in page
    packed = publish(mine.out, mine.folder / "packed")
    pd.testing.assert_frame_equal(alnb.load_study(packed), table, rtol=1e-9, atol=1e-12)
    pd.testing.assert_frame_equal(alnb.load_curves(packed), alnb.load_curves(mine.out))
    assert str(mine.folder) not in (packed / "store.json").read_text()
    assert (packed / "study.yaml").exists() == (mine.out / "studies").exists()


def test_a_tables_curve_is_scikit_learns_on_the_same_rows(mine):
    plan = mine.sweep(task=[WINE], classifier="MINE:knn", metric="balanced_accuracy", budget=20)
    (one,) = load_experiments(mine.out)
    data = make_dataset(one.cell, plan.study.protocol)
    X, y = load_wine(return_X_y=True)
    scaled = StandardScaler().fit_transform(data.X_train)
    assert np.allclose(scaled, data.X_train) and np.allclose(data.shown(), scaled)
    assert len(data.y_train) + len(data.y_test) == len(y) and data.n_classes == 3
    rows = np.sort(np.r_[data.initial, one.picks["entropy"]])
    model = KNeighborsClassifier(3).fit(data.X_train[rows], data.y_train[rows])
    expected = balanced_accuracy_score(data.y_test, model.predict(data.X_test))
    assert one.scores["entropy"][-1] == pytest.approx(expected)


def test_a_table_is_split_anew_for_each_replicate_and_curves_may_differ_in_length(mine):
    plan = mine.sweep(task=["sd7", WINE], replicates=2, steps=20, pool_size=40)
    wine = [cell for cell in plan.study.cells if cell.task == "wine"]
    first, second = (make_dataset(cell, plan.study.protocol).X_test for cell in wine)
    assert not np.array_equal(first, second)
    assert alnb.load_study(mine.out).groupby("task").budget.first().to_dict() == {
        "sd7": 40,
        "wine": 178 - 71 - 10,
    }


def test_run_experiment_takes_the_same_things_as_objects(mine):
    names = {"task": [{"name": "rings", "use": "MINE:rings"}]}
    names["classifier"] = [{"name": "knn", "use": "MINE:knn"}]
    mine.sweep(**names, methods=[{"name": "first", "use": "MINE:first"}])
    (stored,), module = load_experiments(mine.out), sys.modules[mine.name]
    direct = alnb.run_experiment(
        module.rings, classifier=module.knn, n_initial=10, methods=[module.first], **SMALL
    )
    assert direct.cell == stored.cell
    np.testing.assert_equal(direct.scores, stored.scores)
    on_arrays = alnb.run_experiment(load_wine(return_X_y=True), methods=["entropy"], **SMALL)
    assert on_arrays.pool_size == 178 - 71 - 25


def test_a_store_gains_a_method_a_task_and_a_replicate_by_computing_only_those(mine, monkeypatch):
    mine.sweep()
    more = {"methods": ["entropy", "MINE:first"], "task": ["sd7", "sd2"], "replicates": 2}
    ran, real = [], Simulator._curves
    spy = lambda self, cell, data, arms: ran.append((cell, arms)) or real(self, cell, data, arms)  # noqa: E731
    monkeypatch.setattr(Simulator, "_curves", spy)
    plan = mine.sweep(**more)
    ((old, lacking),) = plan.lacking.items()
    assert dict(ran)[old] == lacking == [f"{mine.name}:first"] and len(ran) == 4
    assert not mine.sweep(**more).missing

    grown, mine.out = load_experiments(mine.out), mine.folder / "at_once"
    mine.sweep(**more)
    for one, other in zip(grown, load_experiments(mine.out), strict=True):
        assert_same(one, other)


def test_a_published_study_gains_a_method_without_its_own_being_run(mine):
    mine.sweep(replicates=2)
    packed = publish(mine.out, mine.folder / "packed", picks=False)
    design = read_study(mine.write(replicates=2, methods=["entropy", "MINE:first"]))
    plan = make_plan(design, mine.folder / "more", packed)
    assert list(plan.lacking.values()) == [[f"{mine.name}:first"]] * 2
    unpack(Store.open(packed), mine.folder / "more")
    mine.out = mine.folder / "more"
    mine.sweep(replicates=2, methods=["entropy", "MINE:first"])
    kept = alnb.load_curves(mine.out, method=["entropy", "placebo"])
    pd.testing.assert_frame_equal(kept, alnb.load_curves(packed))


OWN = {"task": ["MINE:rings", WINE], "classifier": "MINE:knn", "methods": "MINE:first"}


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ("return end(pool.unlabelled,", "return end(pool.unlabelled[::-1],", "method"),
        ("rows[:size]", "rows[-size:]", "method"),  # a helper
        ("k=3", "k=1", "classifier"),
        ("0.9, 1.5", "0.8, 1.5", "task"),
    ],
)
def test_changed_code_is_not_mixed_with_old_results(mine, old, new, part):
    mine.sweep(**OWN)
    mine.edit(old, new)
    with pytest.raises(ValueError, match=f"before a change to the {part} {mine.name}.*--redo"):
        mine.sweep(**OWN, replicates=2)


READERS = """
from pathlib import Path
SETTINGS = Path(__file__).with_name("skip.txt")
SKIP = int(SETTINGS.read_text())

def on_import(pool):
    return nth(pool, SKIP)

def as_it_runs(pool):
    return nth(pool, int(np.loadtxt(SETTINGS)))

def from_here(pool):
    return nth(pool, int(Path("skip.txt").read_text()))

def logs(pool):
    log = SETTINGS.with_name("log.txt")
    log.write_text(log.read_text() + "." if log.exists() else "")
    (answer := log.with_name("answer.txt")).unlink(missing_ok=True)
    answer.hardlink_to(log)  # as if another program had written it
    answer.read_text()
    return first(pool)
"""


@pytest.mark.parametrize("reader", ["on_import", "as_it_runs", "from_here"])
def test_a_changed_settings_file_is_not_mixed_with_old_results(mine, monkeypatch, reader):
    monkeypatch.chdir(mine.folder)
    mine.module.write_text(CODE + READERS)
    (settings := mine.folder / "skip.txt").write_text("1\n")
    name, methods = f"{mine.name}:{reader}", [f"MINE:{reader}", "MINE:logs"]
    plan = mine.sweep(methods=methods)
    assert str(mine.folder) not in (mine.out / "store.json").read_text()
    shard = Shard("s", plan.missing, plan.study.protocol)
    assert luggage(shard, Store.open(mine.out))["modules/skip.txt"] == settings.read_bytes()
    packed = publish(mine.out, mine.folder / "packed")
    settings.write_bytes(b"1\r\n")
    assert not mine.sweep(methods=methods).missing

    settings.write_text("4\n")
    design = read_study(mine.folder / "study.yaml")
    for where in [(mine.out,), (mine.folder / "new", packed)]:
        with pytest.raises(ValueError, match=f"method {name}: to .*skip.txt, which it reads"):
            make_plan(design, *where)
    assert len(mine.sweep(methods="MINE:logs", replicates=2).missing) == 1  # it reads no settings
    Store.open(mine.out).discard([name])
    mine.sweep(methods=methods)
    assert alnb.load_picks(mine.out, method=name, replicate=0).iloc[0, 0] == 14
    assert not mine.sweep(methods=methods).missing


def test_code_that_is_reached_by_a_computed_name_is_watched(mine):
    mine.module.write_text(CODE + "def named(pool):\n    return globals()['first'](pool)\n")
    mine.sweep(methods="MINE:named")
    mine.edit("rows[:size]", "rows[-size:]")
    with pytest.raises(ValueError, match="before a change to the method"):
        mine.sweep(methods="MINE:named")


def test_a_librarys_new_version_is_noted_but_an_edit_under_one_version_is_refused(mine):
    (installed := mine.folder / "site-packages").mkdir()
    sys.path.append(str(installed))
    mine.module = mine.module.rename(installed / mine.module.name)
    mine.sweep(methods="MINE:first")
    mine.edit("end(pool.unlabelled,", "end(pool.unlabelled[::-1],")
    with pytest.raises(ValueError, match="before a change to the method"):
        mine.sweep(methods="MINE:first")
    sys.modules[mine.name].__version__ = "2"
    assert f"now comes from {mine.name} 2" in mine.sweep(methods="MINE:first").notes[0]


def test_a_checksum_holds_whatever_the_line_ends(mine):
    lines = (mine.folder / "wine.csv").read_bytes().splitlines()
    for then, now in [(b"\n", b"\r\n"), (b"\r\n", b"\n")]:
        (mine.folder / "wine.csv").write_bytes(now.join(lines))
        task = WINE | {"sha256": hashlib.sha256(then.join(lines)).hexdigest()}
        assert len(read_study(mine.write(task=[task])).cells) == 1


@pytest.mark.parametrize("name", ["no", "On", "null", "1.10", "010", "2024-01-01"])
def test_a_column_in_a_study_file_is_named_as_it_is_written(mine, name):
    table = pd.read_csv(mine.folder / "wine.csv").rename(columns={"target": name, "ash": "off"})
    table.to_csv(mine.folder / "wine.csv", index=False)
    study = mine.write(task=[WINE | {"label": "NAME", "drop": ["OFF"], "keep_case": "NO"}])
    text = study.read_text().replace("NAME", name).replace("'OFF'", "off").replace("'NO'", "no")
    study.write_text(text)
    (task,) = read_study(study).protocol.definitions
    assert task.table == {"label": name, "drop": ["off"], "keep_case": False}


def test_another_protocol_than_that_of_from_names_that_option(mine):
    mine.sweep()
    packed, design = publish(mine.out, mine.folder / "packed"), read_study(mine.write(steps=5))
    with pytest.raises(ValueError, match="steps is 10, not 5.*or leave out --from"):
        make_plan(design, mine.folder / "new", packed)


def test_output_goes_on_where_its_encoding_lacks_a_letter(mine, monkeypatch):
    def printed(*command):
        monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(stream := io.BytesIO(), "cp1252"))
        assert main([*map(str, command)]) == 0
        sys.stdout.flush()
        return stream.getvalue()

    mine.sweep(methods=[{"name": "γ=ł", "use": "MINE:first"}], task=["sd7", "sd2"], replicates=2)
    study = mine.folder / "study.yaml"
    assert rb"\u03b3=\u0142" in printed("sweep", study, "--out", mine.out, "--dry-run")
    assert "=ł" in printed("rank", mine.out, "--latex").decode()


def test_a_changed_table_is_not_mixed_but_one_that_is_only_saved_anew_is(mine):
    mine.sweep(**OWN)
    table = pd.read_csv(mine.folder / "wine.csv")
    table.to_csv(mine.folder / "wine.csv", index=False, sep=";", lineterminator="\r\n")
    assert not mine.sweep(**OWN).missing
    table.loc[5, "alcohol"] += 0.01
    table.to_csv(mine.folder / "wine.csv", index=False)
    with pytest.raises(ValueError, match="before a change to the task wine"):
        mine.sweep(**OWN)


@pytest.mark.filterwarnings("ignore::alnb.classifiers.forest.SlowForestWarning")
@pytest.mark.parametrize(("kind", "name"), [("classifier", "rf"), ("methods", "qbc")])
def test_many_class_curves_of_scikit_learns_forest_are_not_mixed(mine, monkeypatch, kind, name):
    study = {"task": WINE, "n_trees": 2, "budget": 2, kind: name}
    with monkeypatch.context() as release:
        reason = "Only binary classification is supported. The table has 3 classes."
        release.setattr("alnb.classifiers.forest._beyond_limits", lambda *_: reason)
        mine.sweep(**study)
    assert not mine.sweep(**study).missing
    assert mine.sweep(**study | {"classifier": "logreg", "methods": "margin"}).missing
    with pytest.raises(ValueError, match=f"scikit-learn's forest.*--redo '{name}'"):
        mine.sweep(**study, replicates=2)
    assert make_plan(read_study(mine.folder / "study.yaml"), mine.out, redo=[name]).missing
    Store.open(mine.out).discard([name])
    assert mine.sweep(**study).missing
    assert len(mine.sweep(**study, replicates=2).missing) == 1


def test_density_weighting_by_raw_decision_values_is_not_mixed(mine, monkeypatch):
    dense, svc = {"name": "Dense", "use": "density_weighted"}, "sklearn.svm:SVC"
    study = {"task": WINE, "budget": 2, "methods": dense, "classifier": [svc, "MINE:knn", "qda"]}
    with monkeypatch.context() as release:  # it left no such note
        release.setattr("alnb.learning.strategies.RANKED", "")
        mine.sweep(**study)
    assert not mine.sweep(**study).missing
    assert mine.sweep(**study | {"classifier": ["MINE:knn", "qda"]}, replicates=2).missing
    with pytest.raises(ValueError, match="Dense with .*SVC.* for logits.*--redo 'Dense'"):
        mine.sweep(**study, replicates=2)
    assert make_plan(read_study(mine.folder / "study.yaml"), mine.out, redo=["Dense"]).missing
    Store.open(mine.out).discard(["Dense"])
    assert mine.sweep(**study).missing
    assert mine.sweep(**study, replicates=2).missing


def test_an_unrelated_edit_does_not_lock_a_store(mine):
    mine.sweep(**OWN)
    mine.edit("def first(pool):", '# Mine.\ndef first(pool):\n    """The first rows."""\n')
    mine.edit("-skip", "skip")
    mine.edit("def knn(", "def another(pool):\n    return 1\n\ndef knn(")
    assert len(mine.sweep(**OWN, replicates=2).missing) == 2


def test_a_strategy_that_a_package_re_exports_is_followed_to_its_file(mine):
    (package := mine.folder / f"{mine.name}_pkg").mkdir()
    (package / "__init__.py").write_text("from .inner import first as s\n")
    (package / "inner.py").write_text(CODE)
    mine.sweep(methods="MINE_pkg:s")
    (package / "inner.py").write_text(CODE.replace("rows[:size]", "rows[-size:]"))
    with pytest.raises(ValueError, match="before a change to the method"):
        mine.sweep(methods="MINE_pkg:s")


def test_an_edit_takes_effect_in_the_same_process(mine):
    mine.sweep(methods="MINE:first")
    before, mine.out = alnb.load_picks(mine.out).iloc[0, 0], mine.folder / "again"
    mine.edit("rows[:size]", "rows[-size:]")
    mine.sweep(methods="MINE:first")
    assert (before, alnb.load_picks(mine.out).iloc[0, 0]) == (10, 28)


def test_after_every_experiment_failed_the_mended_code_runs(mine):
    mine.edit("rows[:size]", "rws[:size]")
    with pytest.raises(RuntimeError, match="1 of 1 failed"):
        mine.sweep(methods="MINE:first")
    mine.edit("rws", "rows")
    mine.sweep(methods="MINE:first")
    assert len(load_experiments(mine.out)) == 1


def test_discarding_a_method_keeps_the_other_arms(mine):
    mine.sweep(methods=["entropy", "MINE:first"])
    before = alnb.load_curves(mine.out, method="entropy")
    mine.edit("rows[:size]", "rows[-size:]")
    design, name = read_study(mine.folder / "study.yaml"), f"{mine.name}:first"
    assert list(make_plan(design, mine.out, redo=[name]).lacking.values()) == [[name]]
    Store.open(mine.out).discard([name])
    mine.sweep(methods=["entropy", "MINE:first"])
    pd.testing.assert_frame_equal(alnb.load_curves(mine.out, method="entropy"), before)
    assert alnb.load_picks(mine.out, method=name).iloc[0, 0] == 28


@pytest.mark.parametrize("classifier", ["logreg", "rf", "MINE:knn"])
def test_a_strategy_that_edits_what_it_sees_changes_no_arm(mine, classifier):
    curves = []
    for use in ("vandal", "first"):
        mine.out = mine.folder / use
        methods = [{"name": "own", "use": f"MINE:{use}"}, "entropy"]
        mine.sweep(task=["sd7", WINE], classifier=classifier, methods=methods, budget=20)
        curves.append(alnb.load_curves(mine.out))
    pd.testing.assert_frame_equal(*curves)


def test_a_store_of_format_1_goes_on_under_its_own_forest(mine):
    shutil.copytree(Path(__file__).parent / "stores" / "format_1_sweep", mine.out)
    before, settings = alnb.load_curves(mine.out), load_protocol(mine.out).settings()
    old = {name: settings[name] for name in SMALL} | {"input_type": "mixed", "classifier": "rf"}
    with pytest.raises(ValueError, match="forest is sklearn, not r.*set those as it has them"):
        mine.sweep(**old)
    mine.sweep(**old, forest="sklearn", methods=["entropy", "margin"], replicates=2)
    assert load_protocol(mine.out).forest == "sklearn"
    pd.testing.assert_frame_equal(alnb.load_curves(mine.out).loc[before.index], before)
    assert read_manifest(mine.out)["format_version"] == 2


def test_filters_choose_the_same_rows_of_a_sweep_and_of_its_packed_copy(mine):
    mine.sweep(classifier=["qda", "logreg"], replicates=3)
    whole, chosen = alnb.load_study(mine.out), {"classifier": "qda", "replicate": range(1, 3)}
    expected = whole.query("classifier == 'qda' and replicate > 0").reset_index(drop=True)
    for store in (mine.out, publish(mine.out, mine.folder / "packed")):
        pd.testing.assert_frame_equal(alnb.load_study(store, **chosen), expected, rtol=1e-8)
        assert len(alnb.load_curves(store, **chosen, method="entropy")) == 2 * (1 + 3)
        with pytest.raises(ValueError, match="has no classifier 'QDA'. It has 'logreg', 'qda'"):
            alnb.load_study(store, classifier="QDA")
        with pytest.raises(ValueError, match="Did you mean 'classifier'"):
            alnb.load_experiments(store, clasifier="qda")


def test_a_large_study_is_packed_in_parts_that_open_as_one(mine, monkeypatch):
    mine.sweep(replicates=12)
    whole = publish(mine.out, mine.folder / "packed")
    monkeypatch.setattr(
        "alnb.study.packing.LARGEST_FILE", (whole / "curves.parquet").stat().st_size - 1
    )
    parts = publish(mine.out, whole, overwrite=True)
    assert len(list((parts / "curves.parquet").iterdir())) > 1
    pd.testing.assert_frame_equal(alnb.load_curves(parts), alnb.load_curves(mine.out))
    assert len(alnb.load_study(parts)) == 24


def test_a_compressed_table_takes_the_plain_ones_place(mine):
    mine.sweep()
    plain = alnb.load_study(packed := publish(mine.out, mine.folder / "packed"))
    publish(mine.out, packed, overwrite=True, compress=True)
    assert [path.name for path in packed.glob("results.*")] == ["results.csv.gz"]
    pd.testing.assert_frame_equal(alnb.load_study(packed), plain)


SIZES = ["dimension", "pool_size", "n_trees", "n_initial", "test_size", "levels", "n_random"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        *(({name: 10**9}, f"{name} is 1,000,000,000, beyond its limit") for name in SIZES),
        ({"replicates": 10**12}, "at most 100,000"),
        ({"dimension": 9000, "test_size": 900_000}, "draws at most 100,000,000"),
        ({"budget": 21}, "beyond the pool of 20"),
        ({"task": "gone.csv"}, "There is no table .*gone.csv"),
        ({"task": [WINE | {"sha256": "00"}]}, "not the table that the study names"),
        ({"task": [WINE | {"lable": "x"}]}, "Did you mean 'label'"),
        ({"task": [WINE], "n_initial": 200}, "leaves no pool in wine"),
        ({"task": "MINE:knn"}, r"A task is a function of \(n, rng\)"),
        ({"task": "MINE:rings", "n_initial": 4}, "Raise n_initial to 6"),
        ({"classifier": "sklearn.svm:SVC"}, "'entropy' needs probabilities"),
        ({"classifier": "MINE:nothing"}, "Cannot import the classifier"),
        ({"methods": [{"name": "entropy", "use": "MINE:first"}]}, "name of a built-in"),
        ({"methods": [{"name": "=1+1", "use": "MINE:first"}]}, "cannot be called"),
        ({"methods": [{"use": "MINE:nth", "arguments": {"skp": 1}}]}, "skp"),
        ({"metric": "acuracy"}, "Did you mean 'accuracy'"),
    ],
)
def test_a_fault_is_one_line_before_anything_is_simulated(mine, capsys, changes, message):
    assert main(["sweep", str(mine.write(**changes)), "--out", str(mine.out), "--dry-run"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert pd.Series([line]).str.contains(message).all(), line
    assert not mine.out.exists()


def test_the_dry_run_describes_tables_and_what_a_store_lacks(mine, capsys):
    checksum = hashlib.sha256((mine.folder / "wine.csv").read_bytes()).hexdigest()
    mine.sweep(task=[WINE | {"sha256": checksum}], budget=20)
    study = mine.write(task=[WINE], budget=20, methods=["entropy", "margin"])
    assert main(["sweep", str(study), "--out", str(mine.out), "--dry-run"]) == 0
    said = capsys.readouterr().out
    assert "add to  wine-qda-n10-r0: margin" in said
    assert "71 test rows, 10 initial labels and a pool of 97, of which 20 are bought" in said


def test_a_task_that_ignores_its_random_stream_is_refused(mine):
    unseeded = "def loose(n, rng):\n    return rings(n, np.random.default_rng())\n"
    mine.module.write_text(CODE + textwrap.dedent(unseeded))
    with pytest.raises(ValueError, match="other rows each time"):
        mine.sweep(task="MINE:loose")
