"""Sweeps on a real Dask scheduler and two workers, all bound to the loopback address."""

import json
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import pandas as pd
import psutil
import pytest
from sklearn.datasets import load_wine
from sweep_support import (
    assert_complete,
    gone,
    hanging_kernels,
    order,
    start,
    sweep,
    table_made_here,
    wait_until,
    write_study,
)

from alnb.study import load_provenance, load_study
from alnb.sweep import cluster
from alnb.sweep.driver import run_sweep
from alnb.sweep.study_file import read_study

pytestmark = pytest.mark.slow
pytest.importorskip("distributed", reason="needs the extra alnb[cluster]")


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield write_study(tmp_path)
    for left in tmp_path.glob("order-*"):
        left.unlink()


@pytest.fixture
def dask(tmp_path):
    """A scheduler's address and its two workers, which cannot import the study's strategy."""
    home = tmp_path / "cluster"
    home.mkdir()
    with ExitStack() as stack:

        def launch(program, *options):
            local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            arguments = [sys.executable, "-m", f"distributed.cli.{program}", *local, *options]
            log = stack.enter_context((home / "log").open("a"))
            process = stack.enter_context(subprocess.Popen(arguments, cwd=home, stderr=log))
            stack.callback(process.kill)
            return process

        launch("dask_scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        wait_until(lambda: "Scheduler at" in (home / "log").read_text())
        file = home / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        options = [address, "--nthreads", "1", "--no-nanny", "--local-directory", "."]
        workers = [launch("dask_worker", *options) for _ in range(2)]
        wait_until(lambda: (home / "log").read_text().count("Registered to") == 2)
        yield address, workers


def test_a_cluster_gives_the_local_results_even_if_a_worker_is_killed(study, dask, tmp_path):
    address, workers = dask
    out = tmp_path / "out"
    order(study, 11, "hang")
    with start(study, out, "--scheduler", address) as process:
        kernel = wait_until(lambda: hanging_kernels(study))[0]
        parent = psutil.Process(kernel).ppid()
        (victim,) = (worker for worker in workers if worker.pid == parent)
        victim.kill()
        wait_until(lambda: gone(kernel), 20)
        order(study, 11, None)
        errors = process.communicate()[1]
    assert process.returncode == 0, errors

    assert_complete(study, out)
    pd.testing.assert_frame_equal(load_study(out), table_made_here(study), check_exact=True)
    (run,) = load_provenance(out)["runs"]
    assert run["on_cluster"] and run["workers"] == 2 and address not in run["command"]
    for kept in (out / "notebooks").iterdir():  # each kernel wrote only to its worker's disk
        parameters = json.loads(kept.read_text())["metadata"]["papermill"]["parameters"]
        assert parameters["out"].startswith(str(tmp_path.resolve() / "cluster"))
    assert len(list((out / "notebooks").iterdir())) == len(run["shards"]) >= 2


def test_a_table_travels_and_a_cluster_adds_a_method_to_stored_cells(study, dask, tmp_path):
    load_wine(as_frame=True).frame.to_csv(tmp_path / "wine.csv", index=False)
    own = {"task": [{"table": "wine.csv", "label": "target"}], "n_initial": 10, "budget": 20}
    for methods in (["margin"], ["margin", f"own_{tmp_path.name}:choose"]):
        write_study(tmp_path, **own, methods=methods)
        done = sweep(study, tmp_path / "out", "--scheduler", dask[0])
        assert done.returncode == 0, done.stderr
    assert "2 of them only for the methods that they lacked" in done.stdout
    pd.testing.assert_frame_equal(load_study(tmp_path / "out"), table_made_here(study))


def test_killing_the_sweep_ends_its_kernels_on_the_workers(study, dask, tmp_path):
    address, workers = dask
    order(study, 10, "hang")
    with start(study, tmp_path / "out", "--scheduler", address, "--shards", "1") as process:
        (kernel,) = wait_until(lambda: hanging_kernels(study))
        process.send_signal(signal.SIGKILL)
        process.communicate()
    wait_until(lambda: gone(kernel), 60)
    assert [worker.poll() for worker in workers] == [None, None]


def test_an_absent_scheduler_is_reported(study, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with socket.socket() as ours:  # bound but not listening, so that nothing else can answer
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(OSError, match=f"No Dask scheduler answers at {address}"):
            run_sweep(read_study(study), tmp_path / "out", scheduler=address)
