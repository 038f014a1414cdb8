"""Notebook 04's switch between analysing and simulating."""

import json
from types import SimpleNamespace

import nbformat
import pytest
from sweep_support import SMALL

from alnb.study import load_experiments
from alnb.sweep import shard
from alnb.sweep.execute import shard_notebook
from alnb.sweep.shard import simulate_if_asked

PROTOCOL = SMALL | {"methods": ["entropy"]}


@pytest.fixture
def transformers(monkeypatch, tmp_path):
    """What a kernel would pass each later cell's lines through."""
    shell = SimpleNamespace(input_transformers_post=[])
    monkeypatch.setattr(shard, "get_ipython", lambda: shell)
    monkeypatch.chdir(tmp_path)
    return shell.input_transformers_post


def test_with_no_factor_nothing_is_simulated_or_skipped(transformers, tmp_path):
    simulate_if_asked("some/study", "", [], {}, task=[], classifier=[])
    assert not transformers and not list(tmp_path.iterdir())


def test_factors_are_combined_and_only_what_is_missing_is_simulated(transformers, capsys):
    simulate_if_asked("", "out", [], PROTOCOL, classifier=["qda"], n_initial=[])
    simulate_if_asked("", "out", [], PROTOCOL, classifier=["qda"], n_initial=[10, 25])
    assert "Simulated 1 of 2" in capsys.readouterr().out
    assert [experiment.cell.n_initial for experiment in load_experiments("out")] == [10, 25]


def test_later_cells_are_skipped_until_the_parameters_are_run_again(transformers):
    simulate_if_asked("", "out", [], PROTOCOL, classifier=["qda"])
    (skip,) = transformers
    cells = nbformat.reads(shard_notebook(), as_version=4).cells
    (parameters,) = (cell.source for cell in cells if "parameters" in cell.metadata.get("tags", []))
    edited = parameters.replace('study = ""', 'study = "out"').splitlines(keepends=True)
    assert skip(["analyse()\n"]) == []
    assert skip(edited) == edited != parameters.splitlines(keepends=True)
    assert skip(["analyse()\n"]) == ["analyse()\n"]


@pytest.mark.parametrize(
    ("study", "out", "protocol", "factors", "message"),
    [
        ("folder", "", {}, {"task": ["sd2"]}, "one or the other"),
        ("", "folder", {}, {}, "give a factor too"),
        ("", "", {"n_trees": 5}, {}, "give a factor too"),
        ("", "", {"n_tres": 5}, {"task": ["sd2"]}, "Did you mean 'n_trees'"),
        ("", "", {}, {"task": ["sd2", "sd3"]}, "sd10, sd2, sd7, sd8"),
        ("", "", {}, {"bayes_error": [0.1, 0.4999999]}, "cannot reach"),
    ],
)
def test_bad_parameters_are_refused_before_any_simulation(
    transformers, tmp_path, study, out, protocol, factors, message
):
    with pytest.raises(ValueError, match=message):
        simulate_if_asked(study, out, [], protocol, **factors)
    assert not list(tmp_path.iterdir())


def test_a_shards_notebook_ends_with_the_simulation():
    cells = json.loads(shard_notebook())["cells"]
    assert "simulate_if_asked(" in "".join(cells[-1]["source"])
    assert not any(cell.get("outputs") for cell in cells)
