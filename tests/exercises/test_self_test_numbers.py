"""Work out the self-test's figures from those in its situations, and find them in its options."""

import re

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from helpers import self_test
from helpers.checking.quizzes import Right


def numbers(text):
    found = re.findall(r"(−?\d+(?:[.,]\d+)?)(%?)", text)
    return [float(n.replace("−", "-").replace(",", "")) / (100 if p else 1) for n, p in found]


def read(name):
    """The numbers in a situation, in its right option and each wrong one, with their reasons."""
    question = self_test(name[0]).questions[int(name[1:])]
    options = [
        (isinstance(why, Right), numbers(f"{o} {why}")) for o, why in question.reasons.items()
    ]
    [right] = [found for is_right, found in options if is_right]
    return numbers(question.text), right, [found for is_right, found in options if not is_right]


def test_validation_and_test():
    (_tries, validation, test, best), right, wrong = read("A2")
    assert right == [test]
    assert [found[0] for found in wrong] == pytest.approx(
        [validation, best, (validation + test) / 2]
    )


def test_baselines():
    (rate, accuracy), right, (coin, *_) = read("A3")
    assert right == pytest.approx([1 - rate])
    assert right[0] > accuracy
    assert coin == pytest.approx([0.5, 100 * (accuracy - 0.5)])
    (_n, rate, accuracy), right, wrong = read("B3")
    rules = [1 - rate, 0.5, rate, rate**2 + (1 - rate) ** 2]
    assert [found[0] / 100 for found in [right, *wrong]] == pytest.approx(
        [accuracy - r for r in rules]
    )
    assert [right[-1], wrong[-1][-1]] == pytest.approx([rules[0], rules[-1]])


@pytest.mark.parametrize("name", ["A4", "B4"])
def test_the_more_accurate_group_is_below_its_baseline(name):
    (high, rare, low, common), right, _ = read(name)
    assert right == pytest.approx([1 - rare, 1 - common])
    assert 1 - common < low < high < 1 - rare


@pytest.mark.parametrize("name", ["A5", "B5"])
def test_precision_at_another_prevalence(name):
    (recall, alarms, at_half, rate), (one, chances, n, *counts), _ = read(name)
    assert round(recall / (recall + alarms), 2) == at_half
    hits, false = n * rate * recall, n * (1 - rate) * alarms
    assert counts == pytest.approx([hits, n * rate, false, n * (1 - rate)])
    assert (one, chances) == (1, round((hits + false) / hits))


@pytest.mark.parametrize("name", ["A6", "B6"])
def test_lists_with_these_aucs_and_gains_exist(name):
    (budget, auc_p, auc_q, _, gain_p, _, gain_q), *_ = read(name)
    assert (auc_p - auc_q) * (gain_p - gain_q) < 0
    for auc, gain in [(auc_p, gain_p), (auc_q, gain_q)]:
        # Of 100 positives in 10,000 rows, some come first and the rest follow in one block.
        first = round(100 * gain)
        start = first + round(9900 * (1 - auc) / (1 - gain))
        y = np.zeros(10_000)
        y[:first] = y[start : start + 100 - first] = 1
        assert y[: round(10_000 * budget)].sum() == first
        assert round(roc_auc_score(y, -np.arange(10_000)), 2) == auc


@pytest.mark.parametrize("name", ["A9", "B9"])
def test_the_break_even_threshold(name):
    (cost, gain), right, (half, high, everybody) = read(name)
    assert right == pytest.approx([cost / gain, cost / gain, cost])
    assert high == pytest.approx([1 - cost / gain])
    for probability, expected in (half[1:], everybody):
        assert probability * gain == pytest.approx(expected)
    assert everybody[-1] < cost
    assert min(0.5, cost / gain) < half[1] < max(0.5, cost / gain)  # where 0.5 decides wrongly


@pytest.mark.parametrize("name", ["A10", "B10"])
def test_the_intervals_overlap_and_a_paired_one_can_exclude_zero(name):
    (old, level, low, high, new, new_low, new_high, *paired), *_ = read(name)
    assert [old, new] == pytest.approx([(low + high) / 2, (new_low + new_high) / 2])
    assert new_low < high
    if paired:
        assert np.mean(paired) == pytest.approx(new - old)
        error, joint = np.array([high - low, np.ptp(paired)]) / 2 / norm.ppf(0.5 + level / 2)
        assert 0 < 1 - joint**2 / (2 * error**2) < 0.95  # the correlation that this implies
        assert paired[0] > 0


@pytest.mark.parametrize("name", ["A12", "B12"])
def test_the_overfitted_model_is_at_its_baselines(name):
    (train, majority, test, auc), *_ = read(name)
    assert (test, auc) == (majority, 0.5)
    assert train > test


@pytest.mark.parametrize("name", ["A14", "B14"])
def test_the_drop_of_a_shuffle(name):
    (before, after), _, wrong = read(name)
    assert wrong[0] == pytest.approx([before - after])


def test_the_misreadings_of_a_shap_value():
    (p, rent, value, lower), _, (whole, share, _) = read("A16")
    assert whole + share == pytest.approx([p - value, p - value * (1 - lower / rent)], abs=0.005)
    (p, calls, value, fewer), _, (share, whole, _) = read("B16")
    assert share + whole == pytest.approx([p - value * (1 - fewer / calls), p - value, value])


def test_log_odds():
    (risk, *values), right, _ = read("A17")
    assert right == pytest.approx([values[1], sum(values), risk])
    assert round(expit(sum(values)), 2) == risk
    (rate, base, forest, boosted), right, (_, points, _) = read("B17")
    assert right == [base, round(expit(base), 2)] == [base, rate]
    assert [boosted / forest, *points] == pytest.approx([6, 100 * forest, 100 * boosted])


@pytest.mark.parametrize("name", ["A19", "B19"])
def test_what_a_score_promises(name):
    (score,), (some, among), _ = read(name)
    assert some / among == pytest.approx(score)
