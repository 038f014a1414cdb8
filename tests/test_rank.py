"""Ranking, against formulas by hand, brute force and LaTeX itself."""

import re
import shutil
import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import alnb
from alnb.answers.rank import signed_rank_test
from alnb.cli import main
from alnb.learning.experiment import run_experiment
from alnb.study.records import from_table, to_table

GRID = np.array([10, 20, 40])


def curves(lifts, tasks=10, seeds=5, seed=0, noise=0.01):
    """Flat curves, so that each run's area is its score. Tasks and seeds move all methods alike."""
    rng, rows = np.random.default_rng(seed), []
    for task, run in product(range(tasks), range(seeds)):
        level = 0.5 + task / 50 + rng.normal(0, 0.05)
        for method, lift in lifts.items():
            score = level + lift + rng.normal(0, noise)
            rows += [(f"t{task}", method, run, n, score) for n in GRID]
    return pd.DataFrame(rows, columns=["task", "method", "seed", "n_labels", "score"])


LIFTS = {"random": 0, "good": 0.02, "idle": 0, "bad": -0.004}


def test_every_figure_is_that_of_the_textbook():
    table = curves(LIFTS)
    ranking = alnb.rank(table.sample(frac=1, random_state=0))
    areas = table.pivot_table("score", "task", "method")
    (n, k), ranks = areas.shape, stats.rankdata(-areas, axis=1).mean(axis=0)
    assert ranking.summary.mean_rank[areas.columns].tolist() == pytest.approx(ranks)
    assert ranking.summary.index[0] == "good"
    friedman = 12 * n / (k * (k + 1)) * ((ranks - (k + 1) / 2) ** 2).sum()
    assert ranking.p_value == pytest.approx(stats.chi2.sf(friedman, k - 1))

    signs, raw = np.array(list(product([1, -1], repeat=n))), []
    for pair in ranking.pairs.itertuples():
        d = areas[pair.a] - areas[pair.b]
        interval = stats.ttest_1samp(d, 0).confidence_interval()
        assert (pair.difference, pair.low, pair.high) == pytest.approx((d.mean(), *interval))
        signed = np.sign(d) * stats.rankdata(d.abs())
        raw.append((abs(signs @ signed) >= abs(signed.sum())).mean())
    holm = np.maximum.accumulate(np.sort(raw) * np.arange(len(raw), 0, -1)).clip(max=1)
    assert ranking.pairs.p_value.iloc[np.argsort(raw)].tolist() == pytest.approx(holm)

    runs = table.pivot_table("score", ["task", "seed"], "method")
    tests = [stats.ttest_rel(x.good, x.random) for _, x in runs.groupby("task")]
    wins = sum(test.pvalue < 0.05 and test.statistic > 0 for test in tests)
    assert tuple(ranking.summary.loc["good", ["wins", "ties", "losses"]]) == (wins, n - wins, 0)


def test_the_area_weighs_each_step_by_its_labels_and_any_method_is_a_baseline():
    table = curves({"a": 0, "b": 0}, noise=0)
    table.loc[(table.method == "a") & (table.n_labels == 40), "score"] += 0.3
    ranking = alnb.rank(table, baseline="a")
    assert ranking.summary.gain.to_dict() == pytest.approx({"a": 0, "b": -0.3 / 2 * 20 / 30})
    assert "needs three methods" in repr(ranking)


def test_more_seeds_do_not_make_more_tasks():
    few = curves(LIFTS, seeds=2)
    many = pd.concat(few.assign(seed=few.seed + 2 * k) for k in range(5))
    pd.testing.assert_frame_equal(alnb.rank(few).pairs, alnb.rank(many).pairs)


@pytest.mark.slow
def test_chance_seldom_wins():
    null = dict.fromkeys(["random", "a", "b"], 0)
    assert sum(alnb.rank(curves(null, 8, 1, seed)).p_value < 0.05 for seed in range(60)) <= 7


def test_one_task_is_paired_over_seeds_and_few_tasks_are_named():
    alone = alnb.rank(curves(LIFTS, tasks=1, seeds=12))
    assert len(alone.areas) == 12 and "paired over its 12 seeds" in repr(alone)
    assert "only 3 tasks ('t0', 't1'" in repr(alnb.rank(curves(LIFTS, tasks=3)))
    assert alnb.rank(curves(dict.fromkeys(LIFTS, 0), noise=0)).p_value == 1


def test_classifiers_are_ranked_apart():
    up, down = curves(LIFTS), curves({name: -lift for name, lift in LIFTS.items()})
    both = pd.concat([up.assign(classifier="up"), down.assign(classifier="down")])
    found = alnb.rank(both)
    assert [len(ranking.areas) for ranking in found.values()] == [10, 10]
    assert found["up"].summary.index[0] == found["down"].summary.index[-1] == "good"
    assert alnb.rank(both, classifier="up").summary.equals(alnb.rank(up).summary)
    with pytest.raises(AttributeError, match="Each classifier has its own ranking"):
        _ = found.summary


def test_some_tasks_and_methods_rank_as_if_there_were_no_others(tmp_path, capsys):
    table = curves(LIFTS).query("method != 'good' or task < 't6'")
    tasks = [f"t{i}" for i in range(6)]
    alone = alnb.rank(table.query("task in @tasks and method in ['random', 'good']"))
    assert repr(alnb.rank(table, task=tasks, method="good")) == repr(alone)
    table.to_csv(file := tmp_path / "curves.csv", index=False)
    assert main(["rank", str(file), "--task", *tasks, "--method", "good"]) == 0
    assert capsys.readouterr().out.strip() == repr(alone).strip()
    for wrong, message in [(None, "--task"), ("t33", "Did you mean 't3'"), ([], "empty list")]:
        with pytest.raises(ValueError, match=message):
            alnb.rank(table, task=wrong)


def test_a_sweep_gives_the_gains_of_its_own_table():
    ranking = alnb.rank("sensitivity/ridge_0.1")
    gains = alnb.load_study("sensitivity/ridge_0.1").pivot_table("gain", "task", "method").mean()
    assert len(ranking.areas) == 4
    assert ranking.summary.gain.to_dict() == pytest.approx({"random": 0, **gains}, abs=1e-9)


RUN = "task == 't3' and method == 'good' and seed == 2"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.query("task != 't3' or method != 'good'"), "are missing: good on t3 with"),
        (lambda t: t.query(f"not ({RUN} and n_labels == 40)"), "label counts.*on t3 with seed 2"),
        (lambda t: pd.concat([t, t.query(RUN)]), "two scores where one is due: good on t3"),
        (lambda t: t.assign(score=t.score.mask(t.index == 7)), "score is empty.*row 8"),
        (lambda t: t.assign(task=t.task.mask(t.index == 7)), "task is empty"),
        (lambda t: t.rename(columns={"seed": "run"}), "by the columns seed"),
        (lambda t: t.rename(columns={"score": "auc"}), "columns task, method and score.*'auc'"),
        (lambda t: t.query("task == 't0' and seed == 0"), "nothing to rank"),
    ],
)
def test_curves_that_do_not_pair_are_named(spoil, message):
    with pytest.raises(ValueError, match=message):
        alnb.rank(spoil(curves(LIFTS)))


ODD = {"random": 0, "[a]_b & 5% #1": 0.01, r"$\x^{~}<b>|": 0.02, "*né": 0, "γ=0.3": 0}


def test_the_command_reads_a_file_as_saved_and_keeps_names_as_text(tmp_path, capsys):
    table, page = curves(ODD), tmp_path / "page.html"
    table.to_csv(tmp_path / "curves.csv", index=False, sep=";", encoding="utf-8-sig")
    assert main(["rank", str(tmp_path / "curves.csv"), "--report", str(page)]) == 0
    assert capsys.readouterr().out.strip() == repr(alnb.rank(table)).strip()
    html = page.read_text(encoding="utf-8")
    assert "&lt;b&gt;" in html and "<b>" not in html and "<img" in html
    assert main(["rank", str(tmp_path / "gone.csv")]) == 1
    assert "There is no file" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles_and_the_benchmarks_table_fits_the_page(tmp_path):
    body = alnb.rank(curves(ODD, tasks=3).assign(classifier="my_model")).to_latex()
    body += r"\typeout{Benchmark}" + alnb.rank("benchmark", classifier="rf").to_latex()
    body += alnb.rank("wider", classifier="linear").to_latex()  # with the seconds of a query
    alnb.rank(curves(ODD)).write_pdf(tmp_path / "ranks.pdf")
    body += r"\includegraphics[page=2, width=\linewidth]{ranks}"
    head = r"\documentclass{article}\usepackage{graphicx}\begin{document}\parindent=0pt"
    source = rf"{head}{body}\end{{document}}"
    Path(tmp_path, "table.tex").write_text(source, encoding="utf-8")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "table"], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stdout[-2000:]
    assert b"Overfull" not in done.stdout.split(b"Benchmark")[1]


def test_the_diagrams_dots_share_a_bar_only_where_no_test_tells_them_apart():
    ranking = alnb.rank("benchmark", classifier="Ridge LogReg")
    ranks, figure = ranking.summary.mean_rank, ranking.plot()
    bars = [line.get_xdata() for line in figure.axes[0].lines if line.get_marker() == "o"]
    joined = {pair for x in bars for pair in product(ranks.index[ranks.isin(x)], repeat=2)}
    for pair in ranking.pairs.itertuples():
        assert ((pair.a, pair.b) in joined) == (pair.p_value >= 0.05)
    assert any(ranks.between(min(x), max(x)).sum() > len(x) for x in bars), "No bar skips a method."


SCORES = Path(__file__).parent / "scores"


def test_five_wins_and_ten_ties_are_not_significant():
    ranking = alnb.rank(SCORES / "many_ties.csv")
    assert ranking.p_value == 2 / 32 and "cannot be told from" in ranking.headline


@pytest.mark.parametrize("seed", range(12))
def test_the_signed_rank_test_is_exact_with_ties_and_zeros(seed):
    d = np.random.default_rng(seed).integers(-2, 5, 11)
    signed = np.sign(d[d != 0]) * stats.rankdata(abs(d[d != 0]))
    signs = np.array(list(product([1, -1], repeat=len(signed))))
    assert signed_rank_test(d) == pytest.approx((abs(signs @ signed) >= abs(signed.sum())).mean())


def test_many_differences_get_scipys_answer():
    d = np.random.default_rng(0).normal(0.08, 1, 1001)
    assert signed_rank_test(d[:-1]) == pytest.approx(stats.wilcoxon(d[:-1]).pvalue, rel=0.02)
    assert signed_rank_test(d) == stats.wilcoxon(d).pvalue


def test_noise_wins_seldom_and_without_seeds_nothing_is_counted():
    null = {"random": 0, "placebo": 0}
    row = alnb.rank(curves(null, tasks=200, seeds=3)).summary.loc["placebo"]
    assert 2 <= row.wins + row.losses <= 20  # 10 are due
    for table in (curves(null, tasks=1, seeds=20), curves(null, tasks=20, seeds=1)):
        ranking = alnb.rank(table)
        assert ranking.summary[["wins", "ties", "losses"]].isna().all(axis=None)
        assert "ins" not in repr(ranking)


def test_falling_curves_need_a_direction(capsys):
    assert main(["rank", str(SCORES / "error_curves.csv")]) == 1
    assert "--better lower or --better higher" in capsys.readouterr().err
    ranking = alnb.rank(SCORES / "error_curves.csv", better="lower")
    assert list(ranking.summary.index) == ["fast", "random", "slow"]
    assert ranking.summary.gain["fast"] > 0 and ranking.verdict("fast", "slow") == "better"
    assert alnb.rank(SCORES / "error_curves.csv", better="higher").summary.index[0] == "slow"


def test_published_scores_rank_alike_long_or_wide(tmp_path):
    long = pd.read_csv(SCORES / "one_score_each.csv")
    wide = long.pivot(index="task", columns="method", values="score")
    wide.rename_axis("Data set").to_csv(tmp_path / "wide.csv", sep=";", decimal=",")
    long.rename(columns=str.title).to_excel(tmp_path / "long.xlsx", index=False)
    expected = alnb.rank(SCORES / "one_score_each.csv").summary
    assert expected.mean_rank.to_dict() == {"fast": 1, "random": 2, "slow": 3}
    for given in (long, wide, wide.reset_index(), tmp_path / "wide.csv", tmp_path / "long.xlsx"):
        pd.testing.assert_frame_equal(alnb.rank(given).summary, expected)
    in_percent = alnb.rank(100 * wide.rename(columns={"random": "Other"}))
    assert in_percent.baseline == "slow" and in_percent.units[0] == 1
    with pytest.raises(ValueError, match=r"score is empty.*slow on t2"):
        alnb.rank(wide.assign(slow=wide.slow.drop("t2")))


def test_numbers_are_read_as_people_write_them(tmp_path):
    clean = pd.read_csv(SCORES / "decimal_commas.csv", sep=";", decimal=",")
    assert repr(alnb.rank(SCORES / "decimal_commas.csv")) == repr(alnb.rank(clean))
    counts = clean.n_labels.mul(75).map("{:,}".format)
    clean.assign(n_labels=counts).rename(columns=str.title).to_csv(tmp_path / "t.csv", index=False)
    assert repr(alnb.rank(tmp_path / "t.csv")) == repr(alnb.rank(clean))


def test_loaded_curves_rank_as_their_sweep_does():
    name = "sensitivity/ridge_0.1"
    loaded, swept = alnb.rank(alnb.load_curves(name)), alnb.rank(name)
    pd.testing.assert_frame_equal(loaded.summary, swept.summary)


def test_a_method_with_fewer_seeds_is_ranked_on_those_that_all_have():
    table = curves(LIFTS)
    ranking = alnb.rank(table.query("method != 'good' or seed < 2"))
    pd.testing.assert_frame_equal(ranking.summary, alnb.rank(table.query("seed < 2")).summary)
    assert "Only the 20 of 50 splits" in repr(ranking)


def test_one_method_against_the_rest_pays_only_for_its_own_pairs():
    table = curves({"random": 0, "mine": 0.1, "a": 0, "b": 0, "c": 0, "d": 0}, tasks=8)
    assert (alnb.rank(table).pairs.p_value > 0.05).all()
    ranking = alnb.rank(table, against="mine")
    assert ranking.pairs.p_value.tolist() == pytest.approx([5 * 2 / 2**8] * 5)
    assert ranking.headline == (
        "mine ranks first of 6 methods over 8 tasks, and is clearly better than all 5 others."
    )
    assert "; a is clearly worse than mine, and cannot" in alnb.rank(table, against="a").headline


def test_a_report_replaces_only_an_unedited_one_of_ours(tmp_path, capsys):
    table = shutil.copy(SCORES / "one_score_each.csv", tmp_path / "t.csv")
    page, pdf = tmp_path / "page.html", tmp_path / "ranks.pdf"
    for _ in range(2):
        assert main(["rank", str(table), "--report", str(page), "--pdf", str(pdf)]) == 0
    assert pdf.read_bytes().startswith(b"%PDF") and b"Type3" not in pdf.read_bytes()
    page.write_bytes(page.read_bytes().replace(b"<h1>", b"<h1>My notes. "))
    for kept in (table, page):
        before = kept.read_bytes()
        assert main(["rank", str(table), "--report", str(kept)]) == 1
        assert "would be overwritten" in capsys.readouterr().err
        with pytest.raises(ValueError, match="would be overwritten"):
            alnb.rank(table).write_report(kept)
        assert kept.read_bytes() == before


def test_a_sweep_gives_each_strategys_seconds_and_a_study_file_names_the_tasks(tmp_path, capsys):
    def spendthrift(pool):
        clock.append(clock[-1] + 3)
        return pool.unlabelled[: pool.batch_size]

    clock, settings = [0.0], {"pool_size": 20, "steps": 4, "optimum_sets": 0, "zone": False}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("time.process_time", lambda: clock[-1])
        runs = [
            run_experiment(task, methods={"slow": spendthrift, "margin": "margin"}, **settings)
            for task in ("sd2", "sd7", "sd8")
        ]
        assert runs[0].query_seconds == {"slow": 3, "margin": 0, "placebo": 0}
    stored = [next(from_table(to_table(run), run.protocol)) for run in runs]
    (tmp_path / "two.yaml").write_text("task: [sd2, sd8]")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("alnb.answers.rank.load_experiments", lambda folder: stored)
        assert main(["rank", str(tmp_path), "--task", str(tmp_path / "two.yaml")]) == 0
    printed = capsys.readouterr().out
    assert "over 2 tasks" in printed and "Query (s)" in printed
    assert re.search(r"^ *slow .* 3\.000$", printed, re.MULTILINE)
