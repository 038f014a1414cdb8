"""`alnb compare`, as a user runs it."""

import json
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file, make_classification

import alnb
from alnb.cli import main

X, Y = make_classification(80, 3, n_redundant=0, random_state=0)
X = X.round(4)
FRAME = pd.DataFrame(X, columns=["a", "b", "c"]).assign(kind=np.array(["cat", "dog"])[Y])
QUICK = ["--repeats", "3", "--budget", "6", "--jobs", "1"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr("alnb.answers.comparison.RESAMPLES", 50)
    FRAME.to_csv("t.csv", index=False)
    return lambda line, *more: (
        main(["compare", *QUICK, *line.split(), *more]),
        *capsys.readouterr(),
    )


def test_every_format_gives_the_functions_answer(run):
    expected = alnb.compare(X, Y, repeats=3, budget=6, n_jobs=1).to_dict()["summary"]
    FRAME.iloc[:, ::-1].to_csv("t.tsv", sep="\t", decimal=",", encoding="utf-16")
    FRAME.to_excel("t.xlsx", startrow=2, startcol=1)
    FRAME.to_parquet("t.parquet")
    dump_svmlight_file(X, Y, "t.libsvm", zero_based=False)
    for suffix in ("csv", "tsv", "xlsx", "parquet", "libsvm"):
        status, out, err = run(f"t.{suffix} --json" + " --label kind" * (suffix != "libsvm"))
        answer = json.loads(out)
        assert (status, answer["n_rows"], answer["n_features"]) == (0, 80, 3)
        assert answer["summary"] == expected
        assert "80 labelled rows" in err


def test_account_verdict_and_report(run, tmp_path):
    status, out, err = run("t.csv --label kind --strategy margin,random --report out/r.html")
    assert (status, err) == (0, "")
    for part in ("cat (40), dog (40)", "margin", "random ", "3 splits of 80 rows"):
        assert part in out
    assert "random labelling" in out.partition("\n")[0]  # the answer comes before the account
    assert "cat (40), dog (40)" in (tmp_path / "out/r.html").read_text(encoding="utf-8")


def test_own_strategy_and_classifier_from_the_working_folder(run, tmp_path):
    (tmp_path / "my_picks.py").write_text(
        "def first(pool):\n    print('chatter')\n    return pool.unlabelled[:pool.batch_size]\n"
    )
    line = "t.csv --label kind --json --strategy my_picks:first --classifier sklearn.svm:SVC"
    answer = json.loads(run(line, "--budget", "all", "--batch-size", "20")[1])
    assert list(answer["summary"]) == ["my_picks:first"]
    assert (answer["settings"]["classifier"], answer["settings"]["budget"]) == ("SVC()", 38)


@pytest.mark.parametrize("form", ["", " --json"])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("t.csv --label knd", "Did you mean 'kind'?"),
        ("t.csv", "--label"),
        ("t.csv --label a", "Column 'a' looks continuous"),
        ("t.csv --label kind --missing dog", "only one class, 'cat'"),
        ("rare.csv --label kind", "aside with --unlabelled 'emu'"),
        ("t.csv --label kind --budget 500", "beyond the pool of 38"),
        ("t.csv --label kind --group who", "Unknown column 'who'"),
        ("empty.csv --label kind", "is empty"),
        ("absent.csv --label kind", "no file 'absent.csv'"),
        ("huge.csv --label kind", "limit of 500,000,000 bytes"),
        ("t.csv --label kind --report t.csv", "would be overwritten"),
        ("t.csv --label kind --report t.csv/r.html", "cannot be written"),
        (
            "t.csv --label kind --classifier sklearn.svm:SVC --strategy entropy",
            "needs probabilities",
        ),
    ],
)
def test_one_clear_line(run, tmp_path, line, cause, form):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "rare.csv").write_text(FRAME.to_csv(index=False) + "1,2,3,emu\n")
    if "huge" in line:
        with open("huge.csv", "wb") as file:
            file.truncate(500_000_001)  # a hole: it takes no room
    status, out, err = run(line + form)
    assert status == 1 and err.count("\n") == 1 and cause in err
    assert not (form and out)
