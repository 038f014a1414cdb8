"""Nothing is lost: not to a second run, a kill, a full disk, a move or a later release."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from campaign_support import SAMPLES, cells, desk, edit, fill, filled, rows  # noqa: F401

# ruff: noqa: F811

NEXT = [sys.executable, "-m", "alnb", "next", "pool.csv", "--label", "y", "--size", "10"]


@pytest.mark.parametrize(
    "answered",
    [
        lambda batch: batch.assign(answer="keep"),
        lambda batch: pd.concat(
            [batch.iloc[:, :3].assign(note=""), batch.iloc[:, 3:]], axis=1
        ).assign(y="keep"),
    ],
    ids=["in a new column", "after an inserted column"],
)
def test_a_batch_is_replaced_only_if_it_is_as_we_wrote_it(desk, answered):
    desk("next pool.csv --out b.csv")
    (batch := answered(cells("b.csv"))).to_csv(
        "b.csv", index=False, quoting=1, encoding="utf-8-sig"
    )
    assert "it has been edited since" in desk.refusal("next pool.csv --out b.csv")
    expected = "has nothing in its column 'y'" if "answer" in batch else "file: 10 labels"
    assert expected in desk("next pool.csv")


def test_predictions_are_replaced_only_if_they_are_as_we_wrote_them(desk):
    desk("predict pool.csv --out all.csv")
    first = cells("all.csv")
    desk("predict pool.csv --classifier qda --out all.csv")
    assert not cells("all.csv").equals(first)
    edit("all.csv", lambda table: table.assign(checked="x"))
    assert "it has been edited since" in desk.refusal("predict pool.csv --out all.csv")


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
@pytest.mark.parametrize("out", ["new.csv", "held.csv"])
@pytest.mark.parametrize("writes", [0, 1, 2])
def test_a_stop_at_any_write_leaves_the_round_whole_or_undone(
    desk, monkeypatch, writes, out, error
):
    desk("next pool.csv --out done.csv")
    fill("done.csv")
    desk("next pool.csv --out held.csv")
    earlier, allowed, fsync = rows("done.csv") + rows("held.csv"), [None] * writes, os.fsync

    def failing(file):
        if not allowed:
            raise error
        fsync(file), allowed.pop()

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", failing)
        assert desk.run(f"next pool.csv --out {out}")[0] in (1, 130)
    assert not list(Path().glob(".unfinished*"))
    gone_out = {*earlier, *(rows(out) if Path(out).exists() else [])}
    assert len(gone_out) == (30 if writes == 2 else 20)
    assert "file: 10 labels" in desk("next pool.csv --size 99 --out rest.csv")
    assert sorted([*gone_out, *rows("rest.csv")]) == list(range(40, 120))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it has neither SIGKILL nor ulimit")
def test_a_real_kill_and_a_real_limit_on_file_size(desk):
    edit("pool.csv", lambda table: table.assign(wide="x" * 900))
    limited = subprocess.run(
        ["sh", "-c", 'ulimit -f 8; exec "$@"', "sh", *NEXT, "--out", "b.csv"],
        capture_output=True,
        text=True,
    )
    assert limited.returncode == 1 and "Cannot write b.csv" in limited.stderr
    assert not Path("b.csv").exists()
    kill_after_the_batch = (
        "import os, sys, alnb.cli; replace = os.replace\n"
        "def last(a, b): replace(a, b); str(b).endswith('.csv') and os.kill(os.getpid(), 9)\n"
        "os.replace = last; alnb.cli.main(sys.argv[1:])"
    )
    killed = subprocess.run(
        [sys.executable, "-c", kill_after_the_batch, *NEXT[3:], "--out", "b.csv"]
    )
    assert killed.returncode == -signal.SIGKILL
    fill("b.csv")
    assert "file: 10 labels" in desk("next pool.csv --size 99 --out rest.csv")
    assert sorted(rows("b.csv") + rows("rest.csv")) == list(range(40, 120))


@pytest.mark.slow
def test_two_people_at_once_get_different_rows(desk):
    with ThreadPoolExecutor() as threads:
        assert [done.returncode for done in threads.map(subprocess.run, [NEXT] * 2)] == [0, 0]
    assert len({*rows("pool.y.round-1.csv"), *rows("pool.y.round-2.csv")}) == 20


def test_a_command_waits_for_the_lock(desk, monkeypatch):
    from alnb.files import lock

    monkeypatch.setattr("alnb.cli.own_data.WAIT", 0)
    with lock(Path(".pool.y.campaign.json.lock"), 0):
        assert "Wait for it" in desk.refusal("next pool.csv")
    assert "Round 1" in desk("next pool.csv")


def test_a_copied_folder_goes_on_from_anywhere(desk, monkeypatch):
    desk("next pool.csv --out out/b.csv")
    fill("out/b.csv")
    shutil.copytree(".", "../copy")
    desk("next pool.csv")
    expected, here = rows("pool.y.round-2.csv"), Path.cwd()
    monkeypatch.chdir("..")
    shutil.rmtree(here)
    desk("next copy/pool.csv")
    assert rows("copy/pool.y.round-2.csv") == expected


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda record: record | {"format": 2}, "from a later alnb"),
        (lambda record: record | {"rows": [{}]}, "is damaged"),
        (lambda record: record | {"answers": [[500, "keep", "b.csv"]]}, "is damaged"),
    ],
)
def test_a_record_that_cannot_be_read_is_left_alone(desk, change, cause):
    desk("next pool.csv")
    path = Path("pool.y.campaign.json")
    path.write_text(json.dumps(change(json.loads(path.read_text()))))
    assert cause in desk.refusal("next pool.csv")


def test_the_batches_alone_restore_the_labels(desk):
    desk("next pool.csv --out b.csv")
    fill("b.csv")
    edit("b.csv", lambda batch: batch.assign(b="####"))
    Path("pool.y.campaign.json").unlink()
    assert desk.n_labels("pool.csv --labels b.csv") == 50


def use(desk, sample):
    shutil.copytree(SAMPLES / sample, ".", dirs_exist_ok=True)
    desk.label = "outcome"


def test_the_commands_of_the_first_manual(desk):
    use(desk, "released")
    for name in ("test", "first", "second"):
        Path(f"{name}.csv").unlink()
    desk("next survey.csv --strategy random --size 20 --out test.csv")
    desk("next survey.csv --test-rows test.csv --out first.csv")
    desk("next survey.csv --test-rows test.csv --labels first.csv --out second.csv")
    assert len({*rows("test.csv"), *rows("first.csv"), *rows("second.csv")}) == 40
    desk("next survey.csv --size 99 --out rest.csv")
    ours = {line for path in Path().glob("*.csv") for line in path.read_bytes().splitlines()}
    assert {*(SAMPLES / "released/second.csv").read_bytes().splitlines()} <= ours


@pytest.mark.parametrize("table", ["survey.csv", "wider.csv", "survey.xlsx"])
def test_batches_that_the_first_release_wrote(desk, table):
    use(desk, "released")
    cells("survey.csv").assign(more=[1, 2] * 45).to_csv("wider.csv", index=False)
    pd.read_csv("survey.csv", parse_dates=["seen"], dayfirst=True).replace(
        "=Lyon", "Lyon"
    ).to_excel("survey.xlsx", index=False)
    desk(f"next {table} --test-rows test.csv --labels first.csv second.csv --out third.csv")
    edit("second.csv", lambda batch: batch.assign(outcome="no").iloc[:, :6])
    desk(f"next {table} --size 99 --out rest.csv")
    batches = [rows(f"{name}.csv") for name in ("test", "first", "second", "third", "rest")]
    assert sorted(sum(batches, [])) == list(range(16, 90))
    assert desk.status(table)["scores"]["accuracy"]["low"] > 0.5  # from the test rows
    desk(f"predict {table} --out all.csv")
    for name in ("test.csv", "first.csv", "second.csv"):
        assert cells("all.csv")["outcome"][rows(name)].tolist() == cells(name)["outcome"].tolist()


def test_an_old_batch_is_refused_after_a_row_was_deleted(desk):
    use(desk, "released")
    edit("survey.csv", lambda table: table.drop(index=50))
    assert "In 'first.csv', line" in desk.refusal(
        "predict survey.csv --labels first.csv --out a.csv"
    )


def test_a_record_of_format_1(desk):
    use(desk, "released")
    use(desk, "format_1")
    status = desk.status("survey.csv")
    counts = [
        [each[k] for k in ("offered", "skipped", "waiting", "labels")] for each in status["rounds"]
    ]
    assert counts == [[30, 0, 0, 46], [8, 1, 0, 53], [8, 0, 8, 53]]
    assert [each["class"] for each in status["shares"]] == ["maybe", "no", "yes"]
    assert "Round 3" in desk("next survey.csv") and "Left out (as asked): 'town'" in desk(
        "status survey.csv"
    )
