"""The findings count what the table holds, and the report copes with any store."""

import pandas as pd
import pytest
from planted_study import open_study
from sweep_support import SMALL

from alnb.learning.experiment import run_cell
from alnb.protocol import Cell, Protocol
from alnb.study import load_study, publish
from alnb.study.folder import Store
from alnb.sweep.report import findings, headline, write_report


def test_a_significant_loss_is_no_win():
    table = pd.DataFrame(
        {
            "method": ["placebo"] * 4 + ["entropy"] * 4,
            "task": "sd7",
            "zone": [0, 0, 0, 0, 3, 0, 0, 0],
            "gain": [0.0, 0.0, 0.0, 0.0, 0.02, 0.03, -0.02, 0.01],
            "p_value": [1, 1, 1, 1, 0.01, 0.04, 0.01, 0.05],
        }
    )
    assert headline(table) == (
        "entropy is not clearly better or worse than labelling at random: over 4 experiments its "
        "mean gain is 1.00 (-2.44 to 4.44) points."
    )
    summary = findings(table).set_index("Strategy")
    assert list(summary.index) == ["entropy", "placebo"]
    assert [text.split()[0] for text in summary.loc["entropy"]] == ["1.00", "50%", "25%", "25%"]


def test_the_sentence_follows_the_sign_and_the_table_gives_the_gain_without_the_best_task():
    table = open_study()
    assert "mine:b, the best of 2 strategies, is better" in headline(table)
    assert "is worse" in headline(table.assign(gain=table.gain - 1))
    assert "Without the best task, moons" in findings(table)


def test_a_zone_that_was_not_assessed_is_not_counted_as_none():
    assert "Has a zone" not in findings(open_study().assign(zone=float("nan")))


def test_files_that_a_user_edited_are_kept_when_a_report_or_a_packed_study_is_renewed(tmp_path):
    store = Store.create(tmp_path / "store", Protocol(methods=("entropy",), zone=False, **SMALL))
    for size in (10, 12):
        store.write(run_cell(Cell("sd2", "mixed", 2, "qda", size, 0.1), store.protocol))
        write_report(store, "mine", {})
        publish(store.path, tmp_path / "packed", overwrite=True)
    assert not list(tmp_path.rglob("kept-*"))
    edited = ["store/results.csv", "store/report.html", "packed/results.csv", "other/results.csv"]
    (tmp_path / "other").mkdir()
    for name in edited:
        (tmp_path / name).write_text(name)
    write_report(store, "mine", {})
    for folder in ("packed", "other"):
        publish(store.path, tmp_path / folder, overwrite=True)
    assert {path.read_text() for path in tmp_path.rglob("kept-*")} == set(edited)
    assert len(load_study(tmp_path / "packed")) == len(pd.read_csv(store.path / "results.csv")) == 4


@pytest.mark.parametrize("sizes", [[10], [10, 12, 14]])
def test_the_report_is_one_page_in_which_names_stay_text(tmp_path, sizes):
    store = Store.create(tmp_path, Protocol(methods=("entropy",), **SMALL))
    for size in sizes:
        store.write(run_cell(Cell("sd2", "mixed", 2, "qda", size, 0.1), store.protocol))
    text = write_report(store, "<i>mine</i>", {"a-cell": "<script>"})
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    table = load_study(tmp_path)
    assert text.startswith(headline(table)) and page.count(headline(table)) == 1
    assert page.count('src="data:image/png') == page.count("src=") == 3
    assert "&lt;i&gt;mine" in page and "<script>" not in page
    assert "pool_size: 20 instead of 500" in page
    assert list(pd.read_csv(tmp_path / "results.csv")["gain"]) == pytest.approx(list(table["gain"]))
