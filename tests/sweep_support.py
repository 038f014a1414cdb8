"""A study small enough to sweep many times, whose strategy misbehaves on request."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import yaml

from alnb.learning.experiment import run_cell
from alnb.study import load_experiments, load_study
from alnb.study.folder import Store
from alnb.sweep.study_file import read_study

SMALL = {
    "pool_size": 20,
    "steps": 10,
    "test_size": 100,
    "n_random": 3,
    "n_trees": 10,
    "optimum_sets": 1,
    "optimum_train_size": 40,
    "optimum_test_size": 50,
}
GRID = {
    "task": "sd7",
    "input_type": "continuous",
    "dimension": 2,
    "classifier": ["logreg", "qda"],
    "n_initial": [10, 11, 12],
    "bayes_error": 0.2,
}

STRATEGY = """
import os
import resource
import signal
import time
from contextlib import contextmanager
from pathlib import Path


def choose(pool):
    n_initial = len(pool.X) - 20
    order = Path({folder!r}) / f"order-{{n_initial}}"
    what = os.readlink(order) if order.is_symlink() else ""  # a store would watch a file's content
    if what == "raise":
        raise RuntimeError("told to fail")
    if what == "die once":
        order.unlink()
    if what.startswith("die"):
        os.kill(os.getpid(), signal.SIGKILL)
    if what == "fill the disk":
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
    if what == "hang":
        order.with_name(f"hanging-{{os.getpid()}}").touch()
        while order.is_symlink():
            time.sleep(0.05)
    return pool.top(-abs(pool.probabilities()[:, 0] - 0.5))
"""


def write_study(folder, **changes):
    """Write a study file of six cells, with a strategy's module of a name of its own beside it."""
    module = f"own_{folder.name}"
    (folder / f"{module}.py").write_text(STRATEGY.format(folder=str(folder)))
    path = folder / "small.yaml"
    path.write_text(yaml.safe_dump(GRID | SMALL | {"methods": [f"{module}:choose"]} | changes))
    return path


def order(study, n_initial, what):
    """Tell the strategy what to do in the cells with `n_initial`; None lets it work again."""
    path = study.with_name(f"order-{n_initial}")
    path.unlink(missing_ok=True)
    if what:
        path.symlink_to(what)


def hanging_kernels(study):
    return [int(path.name.partition("-")[2]) for path in study.parent.glob("hanging-*")]


def command(study, out, *options):
    return [sys.executable, "-m", "alnb", "sweep", str(study), "--out", str(out), *options]


@contextmanager
def start(study, out, *options):
    """Start a sweep that may be killed, so with its temporary files in the test's own folder."""
    with subprocess.Popen(
        command(study, out, "--no-report", *options),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(study.parent)},
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def sweep(study, out, *options):
    """Run a sweep to its end, without the report."""
    arguments = command(study, out, "--no-report", *options)
    return subprocess.run(arguments, capture_output=True, text=True, timeout=600)


def wait_until(condition, seconds=400):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def assert_same(one, other):
    """Two experiments are equal in all but the time that they took."""
    assert (one.cell, one.protocol) == (other.cell, other.protocol)
    assert list(one.scores) == list(other.scores)
    for name in vars(one).keys() - {"cell", "protocol", "seconds", "query_seconds"}:
        np.testing.assert_equal(getattr(one, name), getattr(other, name), err_msg=name)


def table_made_here(study):
    """What `load_study` gives if this process simulates each cell, with no sweep."""
    asked = read_study(study)
    store = Store.create(study.with_name("here"), asked.protocol)
    for cell in asked.cells:
        store.write(run_cell(cell, asked.protocol))
    return load_study(store.path)


def assert_complete(study, out):
    """The store holds just what simulating each cell in this process gives, and no drafts."""
    asked = read_study(study)
    stored = load_experiments(out)
    assert [experiment.cell for experiment in stored] == sorted(asked.cells)
    for experiment in stored:
        assert_same(experiment, run_cell(experiment.cell, asked.protocol))
    assert not list(Path(out).rglob(".unfinished*"))
