"""Helpers for the course Evaluate & Explain: whatever would distract from a lesson."""

# Each public name is imported when it is first used. The `course` command starts with this file,
# and could not answer, or handle Ctrl+C, during the seconds that pandas and matplotlib take.

import importlib
from typing import TYPE_CHECKING

from helpers._core import former_names  # noqa: F401
from helpers._core.version import VERSION

__version__ = VERSION

_NAMES_IN = {
    "helpers._core.language": ["set_language"],
    "helpers.auditing": ["audit"],
    "helpers.auditing.tables": ["read_table"],
    "helpers.data.datasets": [
        "load_churn",
        "load_flights",
        "load_loans",
        "load_rentals",
        "rentals_are_real",
        "split_churn",
        "split_rentals",
    ],
    "helpers.data.models": ["fit_churn_model", "fit_forest", "fit_xgboost"],
    "helpers.data.simulation": ["simulate_rentals", "true_rental_probabilities"],
    "helpers.exercises": ["exercise", "quiz"],
    "helpers.checking.claims": ["claim"],
    "helpers.exercises.self_tests": ["self_test"],
    "helpers.explaining.importances": ["permutation_importances", "xgboost_importances"],
    "helpers.explaining.reasons": ["reasons"],
    "helpers.explaining.shapley": ["explain", "explain_interactions"],
    "helpers.metrics.bands": ["curve_band"],
    "helpers.metrics.calibration": ["calibration_table"],
    "helpers.metrics.comparisons": ["compare_scores"],
    "helpers.metrics.intervals": ["metric_intervals", "wilson_interval"],
    "helpers.metrics.references": ["reference_scores"],
    "helpers.metrics.segments": ["segment_table"],
    "helpers.metrics.thresholds": ["row_at", "threshold_table"],
    "helpers.plots.live.calibration": ["calibration_explorer"],
    "helpers.plots.live.explorer": ["threshold_explorer"],
    "helpers.plots.live.flat": ["flat_explorer"],
    "helpers.plots.live.shapley": ["shapley_explorer"],
    "helpers.plots.live.shuffle": ["shuffle_explorer"],
    "helpers.plots.palette": ["COLORS"],
}

if TYPE_CHECKING:  # for mypy and editors
    from helpers import plots
    from helpers._core.language import set_language
    from helpers.auditing import audit
    from helpers.auditing.tables import read_table
    from helpers.checking.claims import claim
    from helpers.data.datasets import (
        load_churn,
        load_flights,
        load_loans,
        load_rentals,
        rentals_are_real,
        split_churn,
        split_rentals,
    )
    from helpers.data.models import fit_churn_model, fit_forest, fit_xgboost
    from helpers.data.simulation import simulate_rentals, true_rental_probabilities
    from helpers.exercises import exercise, quiz
    from helpers.exercises.self_tests import self_test
    from helpers.explaining.importances import permutation_importances, xgboost_importances
    from helpers.explaining.reasons import reasons
    from helpers.explaining.shapley import explain, explain_interactions
    from helpers.metrics.bands import curve_band
    from helpers.metrics.calibration import calibration_table
    from helpers.metrics.comparisons import compare_scores
    from helpers.metrics.intervals import metric_intervals, wilson_interval
    from helpers.metrics.references import reference_scores
    from helpers.metrics.segments import segment_table
    from helpers.metrics.thresholds import row_at, threshold_table
    from helpers.plots.live.calibration import calibration_explorer
    from helpers.plots.live.explorer import threshold_explorer
    from helpers.plots.live.flat import flat_explorer
    from helpers.plots.live.shapley import shapley_explorer
    from helpers.plots.live.shuffle import shuffle_explorer
    from helpers.plots.palette import COLORS
else:

    def __getattr__(name: str) -> object:
        if name == "plots":
            return importlib.import_module("helpers.plots")
        for module, names in _NAMES_IN.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(module), name)
                return globals()[name]
        unknown = f"module {__name__!r} has no attribute {name!r}"  # as Python words it
        raise AttributeError(unknown)

    def __dir__() -> list[str]:
        return sorted({*__all__, *(name for name in globals() if name.startswith("__"))})


__all__ = [
    "COLORS",
    "audit",
    "calibration_explorer",
    "calibration_table",
    "claim",
    "compare_scores",
    "curve_band",
    "exercise",
    "explain",
    "explain_interactions",
    "fit_churn_model",
    "fit_forest",
    "fit_xgboost",
    "flat_explorer",
    "load_churn",
    "load_flights",
    "load_loans",
    "load_rentals",
    "metric_intervals",
    "permutation_importances",
    "plots",
    "quiz",
    "read_table",
    "reasons",
    "reference_scores",
    "rentals_are_real",
    "row_at",
    "segment_table",
    "self_test",
    "set_language",
    "shapley_explorer",
    "shuffle_explorer",
    "simulate_rentals",
    "split_churn",
    "split_rentals",
    "threshold_explorer",
    "threshold_table",
    "true_rental_probabilities",
    "wilson_interval",
    "xgboost_importances",
]
