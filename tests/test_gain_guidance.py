import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from planted_study import grid

from alnb.released import guidance
from alnb.replication.gain_claims import gain_claims
from alnb.stats.design import CannotFit


def planted_study(effect):
    """The paper's grid with gains of `effect(rows)`, plus noise with a spread of 0.005."""
    rows = grid().merge(pd.DataFrame({"method": ["entropy", "qbc", "placebo"]}), how="cross")
    return rows.assign(gain=effect(rows) + np.random.default_rng(0).normal(0, 0.005, len(rows)))


@pytest.fixture(scope="module")
def forest_gains():
    return planted_study(lambda rows: 0.02 * (rows.classifier == "rf") * (rows.bayes_error == 0.1))


def test_guidance_recovers_a_planted_gain_and_its_risk(forest_gains):
    advice = guidance.guidance(forest_gains)
    helped = (advice.classifier == "rf") & (advice.bayes_error == 0.1)
    assert len(advice) == 2 * 4 * 3 * 3 * 2
    np.testing.assert_allclose(advice.expected_gain, 0.02 * helped, atol=0.003)  # 4 SE
    assert advice.recommended.equals(helped)
    assert advice.risk[~helped].mean() == pytest.approx(0.5, abs=0.04)


def test_expected_gains_are_those_of_statsmodels(forest_gains):
    rows = guidance.situations(forest_gains).query("method == 'qbc'")
    fit = smf.ols("gain ~ classifier * (input_type + C(bayes_error) + start)", rows).fit()
    np.testing.assert_allclose(guidance.predict(rows, rows).expected_gain, fit.fittedvalues)


def test_a_task_never_informs_its_own_prediction(forest_gains):
    changed = forest_gains.assign(gain=forest_gains.gain - (forest_gains.task == "sd7"))
    before, after = map(guidance.leave_one_task_out, (forest_gains, changed))
    columns, own = ["expected_gain", "risk", "average_gain", "average_risk"], before.task == "sd7"
    pd.testing.assert_frame_equal(before.loc[own, columns], after.loc[own, columns])
    assert (after.expected_gain[~own] < -0.3).all()


def test_skill_is_the_share_of_variance_that_the_situation_explains(forest_gains):
    card = guidance.report_card(guidance.leave_one_task_out(forest_gains))
    explained = 0.02**2 * (1 / 12) * (11 / 12)
    assert card.gain_skill["all"] == pytest.approx(explained / (explained + 0.005**2), abs=0.05)
    assert card.gain["all"] == pytest.approx(0.02, abs=0.001)

    noise = guidance.report_card(guidance.leave_one_task_out(planted_study(lambda rows: 0)))
    assert noise.gain_skill["all"] < 0 and noise.risk_skill["all"] < 0


def test_a_sweep_that_cannot_be_checked_says_why(forest_gains):
    with pytest.raises(CannotFit, match="two or more tasks"):
        guidance.leave_one_task_out(forest_gains.query("task == 'sd2'"))
    with pytest.raises(CannotFit, match="no runs to learn from"):
        guidance.leave_one_task_out(forest_gains.query("task == 'sd2' or bayes_error > 0.1"))


def test_verdicts_follow_planted_differences_in_gain():
    def effect(rows):
        smooth = rows.input_type.map({"continuous": 0.01, "mixed": 0, "discretised": 0.005})
        return 0.01 + smooth - 0.01 * (rows.task == "sd7") + 0.02 * (rows.classifier == "svm")

    claims = gain_claims(planted_study(effect))
    assert claims.verdict.to_dict() == {
        "continuous_entropy": "replicates",
        "mixed_entropy": "fails",
        "continuous_qbc": "replicates",
        "mixed_qbc": "fails",
        "logreg_svm": "fails",
        "sd7_sd8": "replicates",
        "dimension": "replicates",
        "classifier_qbc": "fails",
    }
    assert claims.value["logreg_svm"] == pytest.approx(-0.02, abs=0.001)


def test_a_claim_about_a_method_that_was_not_run_cannot_be_told(forest_gains):
    claim = gain_claims(forest_gains.query("method != 'qbc'")).loc["mixed_qbc"]
    assert claim.verdict == "cannot tell" and "no runs of qbc" in claim.contrast
