"""Find out whether a model has learnt from the test rows, by fitting twins of it."""

import io
from contextlib import redirect_stdout
from dataclasses import replace
from enum import IntEnum

import numpy as np
import pandas as pd

from helpers._core.adapter import Adapter
from helpers._core.adapter.wrappers import is_a, layers
from helpers.checking.tasks.work import Work, auc_gain, flights

_CLEAR_GAIN = 0.02  # in AUC: more than a few thousand more flights to learn from can give
_STANDARD_ERRORS = 4


class Refit(IntEnum):
    """What the twins show, from the worst to the best."""

    SAW_TEST_ROWS = 0
    IMPOSSIBLE = 1
    NO_SIGN = 2
    SAME_SCORES = 3


def fitted_again(work: Work, rows: pd.DataFrame) -> Work | None:
    """The work with a twin of its model, fitted on these rows. None if X and y are not enough."""
    from sklearn.base import clone

    try:
        twin = clone(getattr(work.model, "best_estimator_", work.model))
        seeds = [name for name, value in twin.get_params().items() if _no_seed(name, value)]
        twin.set_params(**dict.fromkeys(seeds, 0))  # so that a check always says the same
        with redirect_stdout(io.StringIO()):
            twin.fit(work.features(rows), work.y(rows))
    except Exception:  # a learner's model may fail in any way
        return None
    return replace(work, model=twin)


def _no_seed(name: str, value: object) -> bool:
    return name.endswith("random_state") and value is None


def _frozen_part(work: Work) -> object:
    frozen = (layer for layer in layers(work.model) if is_a(layer, "FrozenEstimator"))
    return next((layer.estimator for layer in frozen), None)


def refit(work: Work) -> Refit:
    """Compare the model with a twin that has not seen the test rows, and with twins that have."""
    if _counts_every_row(work):
        return Refit.SAW_TEST_ROWS
    if (inside := _frozen_part(work)) is not None:
        return _refit_around(work, inside)
    honest = fitted_again(work, work.train)
    if honest is None:
        return Refit.IMPOSSIBLE
    if not _distance(work, honest):
        return Refit.SAME_SCORES
    if "valid" in work.parts:
        honest = fitted_again(work, pd.concat([work.train, work.parts["valid"]])) or honest
    on_all = fitted_again(work, work.all_rows())
    cheats = [on_all, fitted_again(work, work.test)]
    if len(every_flight := work.every_flight()) > len(work.all_rows()):
        cheats.append(fitted_again(work, every_flight))
    nearest = min(_distance(work, cheat) for cheat in cheats)
    if nearest < _distance(work, honest) / 10 or _gains_on_test_rows_alone(work, honest, on_all):
        return Refit.SAW_TEST_ROWS
    return Refit.NO_SIGN


def _distance(work: Work, twin: Work | None) -> float:
    """The mean gap between their scores on the test rows, without rounding errors."""
    if twin is None:
        return np.inf
    return round(float(np.abs(work.scores(work.test) - twin.scores(work.test)).mean()), 7)


def _counts_every_row(work: Work) -> bool:
    """A tree knows how many rows it has seen, which gives away a forest that has no seed."""
    adapter = Adapter(work.model)
    if adapter.library != "scikit-learn trees":
        return False
    tree = getattr(adapter.final, "estimators_", [adapter.final])[0].tree_
    balanced = tree.value[0, 0, 1] > 0.4  # resampled rows may be as many by chance
    every_row = len(work.all_rows()), len(flights()[0])
    return not balanced and tree.weighted_n_node_samples[0] in every_row


def _refit_around(work: Work, inside: object) -> Refit:
    """A twin shares the frozen model, and fits only what is around it, such as a calibrator."""
    if _distance(work, fitted_again(work, work.train)):
        for rows in (work.test, work.all_rows()):
            if not _distance(work, fitted_again(work, rows)):
                return Refit.SAW_TEST_ROWS
    return min(refit(replace(work, model=inside)), Refit.NO_SIGN)


def _gains_on_test_rows_alone(work: Work, honest: Work, on_all: Work | None) -> bool:
    """A model that only had a luckier seed than its twin would gain on the training rows too."""
    gain, error = auc_gain(work.y(work.test), work.scores(work.test), honest.scores(work.test))
    if gain <= _STANDARD_ERRORS * error:
        return False
    gain -= max(0, work.auc(work.train) - honest.auc(work.train))
    of_cheating = np.inf if on_all is None else on_all.auc(work.test) - honest.auc(work.test)
    return gain > max(_STANDARD_ERRORS * error, min(_CLEAR_GAIN, of_cheating / 2))
