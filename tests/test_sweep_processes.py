"""Sweeps lose nothing: real processes, killed, starved and doubled."""

import json
import os
import signal
import subprocess
import sys

import nbformat
import pandas as pd
import psutil
import pytest
import scrapbook
from sweep_support import (
    SMALL,
    assert_complete,
    command,
    gone,
    hanging_kernels,
    order,
    start,
    sweep,
    table_made_here,
    wait_until,
    write_study,
)

from alnb.resources import notebook_folder
from alnb.study import load_experiments, load_provenance, load_study

slow = pytest.mark.slow
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield write_study(tmp_path)
    for left in tmp_path.glob("order-*"):  # lets a failed test's processes run to their end
        left.unlink()


@pytest.fixture
def out(tmp_path):
    return tmp_path / "résultats {1}"


def results(out):
    return {path: path.stat().st_mtime_ns for path in (out / "experiments").iterdir()}


def test_a_sweep_simulates_through_papermill_and_reports(study, out, tmp_path):
    rival = tmp_path / "jupyter" / "kernels" / "python3"
    rival.mkdir(parents=True)
    (rival / "kernel.json").write_text(
        json.dumps({"argv": ["false"], "display_name": "Another Python", "language": "python"})
    )
    done = subprocess.run(
        command(study, out, "--jobs", "1"),
        capture_output=True,
        text=True,
        env=os.environ | {"JUPYTER_PATH": str(tmp_path / "jupyter")},
    )
    assert done.returncode == 0, done.stderr
    assert_complete(study, out)
    assert "6 of 6 experiments" in done.stderr and "left" in done.stderr
    assert ":choose is " in done.stdout and "than labelling at random: over 6" in done.stdout
    assert str(out / "report.html") in done.stdout and (out / "report.html").exists()

    (kept,) = (out / "notebooks").iterdir()
    notebook = nbformat.read(kept, as_version=4)
    assert len(notebook.metadata.papermill.parameters.cells) == 6
    assert "jupytext" not in notebook.metadata
    assert "Simulated 6 of 6" in notebook.cells[-1].outputs[0].text

    provenance = load_provenance(out)
    ((shard,),) = (run["shards"] for run in provenance["runs"])
    assert 0 < shard["experiment_cpu_seconds"] < shard["cpu_seconds"] < provenance["cpu_seconds"]
    assert 50 < provenance["peak_worker_megabytes"] < 2000
    assert provenance["commands"] == [f"alnb sweep small.yaml --out '{out.name}' --jobs 1"]
    assert str(tmp_path) not in json.dumps(provenance)


@slow
def test_jobs_and_sharding_change_nothing_and_a_rerun_mends_only_the_damage(study, out, tmp_path):
    write_study(tmp_path, methods=["entropy", "qbc"], classifier=["rf", "svm"], n_initial=[10, 11])
    assert sweep(study, out, "--jobs", "2", "--shards", "3").returncode == 0
    assert len(list((out / "notebooks").iterdir())) == 3

    before = results(out)
    cut = min(before)
    cut.write_bytes(cut.read_bytes()[:-100])
    again = sweep(study, out)
    assert "is damaged; recomputing it" in again.stderr
    assert "1 simulated, 3 done already" in again.stdout
    assert [path for path, time in results(out).items() if time != before[path]] == [cut]
    assert_complete(study, out)
    pd.testing.assert_frame_equal(load_study(out), table_made_here(study), check_exact=True)

    assert "0 simulated, 4 done already" in sweep(study, out).stdout
    assert len(list((out / "notebooks").iterdir())) == 4


@slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, 9], ids=["INT", "TERM", "KILL"])
def test_a_signal_leaves_no_kernel_and_a_rerun_finishes(study, out, number):
    with start(study, out, "--jobs", "2") as process:
        kernels = wait_until(psutil.Process(process.pid).children)  # these are only starting
        process.send_signal(number)
        first = process.communicate(timeout=120)[1]
    assert process.returncode == (-9 if number == 9 else 128 + number)
    wait_until(lambda: all(gone(kernel.pid) for kernel in kernels), 20)

    order(study, 11, "hang")
    with start(study, out, "--jobs", "1") as process:
        (kernel,) = wait_until(lambda: hanging_kernels(study))  # this one is in mid-experiment
        finished = load_study(out)  # a store can be read while a sweep writes to it
        process.send_signal(number)
        second = process.communicate(timeout=120)[1]
    wait_until(lambda: gone(kernel), 20)
    for errors in (first, second):
        assert "Traceback" not in errors and "died" not in errors
        assert number == 9 or "run the same command to go on" in errors
    assert set(finished["n_initial"]) == {10}
    assert load_provenance(out)["runs"][-1]["status"] in ("running", "interrupted")

    before = results(out)
    order(study, 11, None)
    assert sweep(study, out, "--jobs", "1").returncode == 0
    assert results(out).items() >= before.items()
    assert_complete(study, out)


@slow
def test_a_dead_kernel_is_retried(study, out):
    order(study, 11, "die once")
    done = sweep(study, out, "--jobs", "1")
    assert done.returncode == 0, done.stderr
    assert "A kernel died" in done.stderr
    assert load_provenance(out)["runs"][0]["shards"][0]["kernels"] == 2
    assert_complete(study, out)


@slow
def test_failing_experiments_are_named_and_the_rest_go_on(study, out, tmp_path):
    write_study(tmp_path, classifier="qda", n_initial=[10, 11, 12, 13])
    order(study, 10, "raise")
    order(study, 12, "die")
    done = sweep(study, out, "--jobs", "1")
    assert done.returncode == 1
    raised, died = done.stderr.splitlines()[-2:]
    assert "sd7-continuous-d2-qda-n10-b0.2-r0" in raised and "told to fail" in raised
    assert "sd7-continuous-d2-qda-n12-b0.2-r0: The kernel died 3 times" in died
    assert [experiment.cell.n_initial for experiment in load_experiments(out)] == [11, 13]
    assert any("Traceback" in path.read_text() for path in (out / "notebooks").iterdir())

    order(study, 10, None)
    order(study, 12, None)
    assert sweep(study, out, "--jobs", "1").returncode == 0
    assert_complete(study, out)


@slow
def test_a_write_that_fails_part_way_stops_the_sweep_with_one_line(study, out):
    order(study, 11, "fill the disk")
    done = sweep(study, out, "--jobs", "1", "--quiet")
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "Cannot write" in line and "Free some space" in line
    assert len(results(out)) == len(load_experiments(out)) == 2


@slow
@pytest.mark.skipif(sys.platform != "win32" and os.geteuid() == 0, reason="root may write anywhere")
def test_a_read_only_folder_gets_one_line(study, out):
    out.mkdir(mode=0o500)
    done = sweep(study, out)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert "Permission denied" in line and "choose a folder" in line


@slow
def test_a_second_sweep_on_one_folder_is_turned_away(study, out):
    order(study, 11, "hang")
    with start(study, out, "--jobs", "1") as first:
        wait_until(lambda: hanging_kernels(study))
        second = sweep(study, out)
        order(study, 11, None)
        first.communicate()
    assert (first.returncode, second.returncode) == (0, 1)
    assert "Another alnb command is writing to" in second.stderr
    assert_complete(study, out)


def papermill(folder, *parameters):
    notebook = notebook_folder() / "04_full_study.ipynb"
    arguments = [sys.executable, "-m", "papermill", notebook, "out.ipynb", *parameters]
    return subprocess.run(arguments, cwd=folder, capture_output=True, text=True)


@slow
def test_plain_papermill_simulates_and_analyses_what_it_stored(tmp_path):
    protocol = json.dumps(SMALL | {"methods": ["entropy"]})
    factors = ["-p", "classifier", "qda", "-p", "n_initial", "[10, 12]"]
    done = papermill(tmp_path, *factors, "-p", "protocol", protocol)
    assert done.returncode == 0, done.stderr
    (store,) = (tmp_path / "results").iterdir()
    assert [experiment.cell.name for experiment in load_experiments(store)] == [
        "sd7-continuous-d2-qda-n10-b0.2-r0",
        "sd7-continuous-d2-qda-n12-b0.2-r0",
    ]
    results = scrapbook.read_notebook(str(tmp_path / "out.ipynb")).scraps["results"].data
    assert results["experiments"] == 2


@slow
def test_plain_papermill_refuses_an_unknown_value_before_simulating(tmp_path):
    done = papermill(tmp_path, "-p", "classifier", '["qda", "forest"]')
    assert done.returncode != 0
    assert "Choose from: logreg, qda, rf, svm" in done.stderr
    assert not (tmp_path / "results").exists()
