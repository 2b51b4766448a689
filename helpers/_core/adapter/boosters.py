"""What xgboost, LightGBM and CatBoost remember, each in its own way."""

import itertools
import json
from typing import Any

import pandas as pd

from helpers._core.adapter.wrappers import is_a, library_of
from helpers._core.language import refusal


def fitted_names(estimator: Any) -> list[str] | None:
    """The column names that any estimator has kept, or those that it made up for lack of some."""
    catboost = library_of(estimator) == "catboost"
    names = getattr(estimator, "feature_names_" if catboost else "feature_names_in_", None)
    return None if names is None else [str(name) for name in names]


def made_up(names: list[str]) -> bool:
    """Whether these are the names that a library gives to the columns of a bare array."""
    return any(names == [f"{stem}{j}" for j in range(len(names))] for stem in ("", "Column_"))


def plain_xgboost(classifier: Any) -> Any:
    """xgboost's own classifier, out of the course's wrapper if it is in one."""
    return classifier.xgboost_ if is_a(classifier, "NamedXGBClassifier") else classifier


def is_made_of_trees(classifier: Any) -> bool:
    """Whether a booster adds up ordinary trees, each of which has one number in each leaf."""
    if library_of(classifier) == "xgboost":
        learner = json.loads(plain_xgboost(classifier).get_booster().save_config())["learner"]
        linear = learner["gradient_booster"]["name"] == "gblinear"
        strategy = learner["learner_train_param"].get("multi_strategy")
        return not linear and strategy != "multi_output_tree"
    if library_of(classifier) == "lightgbm":  # its settings have aliases, so we ask the trees
        return "\nis_linear=1\n" not in classifier.booster_.model_to_string(num_iteration=1)
    return True


def predicting_rounds(classifier: Any) -> int:
    """How many of xgboost's rounds predict. After early stopping, it holds later ones too."""
    classifier = plain_xgboost(classifier)
    best = getattr(classifier, "best_iteration", None)
    return classifier.get_booster().num_boosted_rounds() if best is None else best + 1


def is_multiclass(classifier: Any) -> bool:
    """Whether this is xgboost with an objective that chooses one class among several."""
    return _objective(classifier).startswith("multi:")


def gives_margins(classifier: Any) -> bool:
    """Whether `predict_proba` gives the sums of the trees, which are no probabilities."""
    return _objective(classifier) in ("binary:logitraw", "custom")


def _objective(classifier: Any) -> str:
    if library_of(classifier) == "xgboost":
        return str(plain_xgboost(classifier).objective)
    if library_of(classifier) == "lightgbm":
        return "custom" if callable(classifier.objective_) else classifier.objective_
    return ""


def categorical_columns(classifier: Any, table: pd.DataFrame) -> dict[int, list[Any]]:
    """The positions that must hold pandas categories, with the categories that it has learnt."""
    if library_of(classifier) == "xgboost":
        booster = plain_xgboost(classifier).get_booster()
        positions = [j for j, kind in enumerate(booster.feature_types or []) if kind == "c"]
        learnt = booster.get_categories(export_to_arrow=True) if positions else None
        if learnt is None or learnt.empty():
            return {}
        found = [values for _, values in learnt.to_arrow()]
        return {j: _whole_names(found[j], table.iloc[:, j]) for j in positions}
    if library_of(classifier) == "lightgbm" and (lists := classifier.booster_.pandas_categorical):
        # It keeps the lists in the order of their columns, and says where only some of those are.
        text = {j for j, dtype in enumerate(table.dtypes) if dtype.kind not in "biuf"}
        declared = classifier.booster_.params.get("categorical_column", [])
        for chosen in (set(declared), text, text | set(declared)):
            if len(chosen) == len(lists):
                return dict(zip(sorted(chosen), lists, strict=True))
    return {}


def _whole_names(learnt: Any, column: pd.Series) -> list[Any]:
    """xgboost's categories. It cuts names by characters but keeps bytes, which garbles non-ASCII.

    It then scores rightly only a column whose categories it garbles in the same way.
    """
    kept = learnt.cast("binary").to_pylist() if learnt.type == "string" else []
    if b"".join(kept).isascii():
        return learnt.to_pylist()
    names = [str(name) for name in column.astype("category").cat.categories]
    whole, ends = "".join(names).encode(), list(itertools.accumulate(map(len, names), initial=0))
    garbled = [whole[start:end] for start, end in itertools.pairwise(ends)]
    if garbled != kept and not {name.encode() for name in names} <= set(kept):
        raise refusal(
            "xgboost cannot match categories with accents or other scripts by their names. Give "
            "{name!r} as a pandas category with exactly the categories of the training rows.",
            name=column.name,
        )
    return names or [name.decode(errors="replace") for name in kept]
