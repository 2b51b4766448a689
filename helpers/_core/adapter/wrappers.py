"""What is inside a model: its wrappers, its preprocessing steps, and whose classifier ends it."""

from collections.abc import Iterator
from typing import Any, Literal

Library = Literal[
    "scikit-learn trees",
    "scikit-learn boosting",
    "linear",
    "xgboost",
    "lightgbm",
    "catboost",
    "other",
]


def is_a(model: Any, *names: str) -> bool:
    """Whether the model's class has one of these names or inherits from one. It imports nothing."""
    return any(kind.__name__ in names for kind in type(model).__mro__)


def library_of(classifier: Any) -> Library:
    """What a classifier is made of, once out of its wrappers."""
    if is_a(classifier, "DecisionTreeClassifier", "ForestClassifier"):
        return "scikit-learn trees"
    if is_a(classifier, "GradientBoostingClassifier", "HistGradientBoostingClassifier"):
        return "scikit-learn boosting"
    if is_a(classifier, "LinearClassifierMixin"):
        return "linear"
    if is_a(classifier, "XGBModel", "NamedXGBClassifier"):
        return "xgboost"
    if is_a(classifier, "LGBMModel", "LightGBMBooster"):
        return "lightgbm"
    return "catboost" if is_a(classifier, "CatBoost") else "other"


def steps_of(pipeline: Any) -> list[Any]:
    """The steps that act when a pipeline predicts. A sampler acts in training only."""
    steps = (step for _, step in pipeline.steps if step is not None and not isinstance(step, str))
    return [step for step in steps if not hasattr(step, "fit_resample")]


def changes_scores(wrapper: Any) -> bool:
    """Whether a wrapper's scores are other than those of the one model inside it."""
    return is_a(
        wrapper,
        "CalibratedClassifierCV",
        "VotingClassifier",
        "StackingClassifier",
        "OneVsRestClassifier",
    )


def passes_scores_on(layer: Any) -> bool:
    """Whether a wrapper is known to give the scores of the model inside it. A subclass may not."""
    classes = type(layer).__mro__
    defining_class = next((kind for kind in classes if "predict_proba" in vars(kind)), type(layer))
    library = defining_class.__module__.partition(".")[0]
    return library in ("sklearn", "imblearn") and not changes_scores(layer)


def layers(model: Any) -> Iterator[Any]:
    """The model, the one inside it, and so on. Of several fitted members, the first stands for all.

    A pipeline counts as a wrapper of its last step.
    """
    yield model
    if is_a(model, "Pipeline"):
        yield from layers(steps_of(model)[-1])
    elif is_a(model, "BaseSearchCV") and hasattr(model, "best_estimator_"):
        yield from layers(model.best_estimator_)
    elif is_a(model, "FrozenEstimator", "BaseThresholdClassifier"):
        fitted = "estimator_" in vars(model)  # a frozen estimator passes other lookups on
        yield from layers(model.estimator_ if fitted else model.estimator)
    elif is_a(model, "CalibratedClassifierCV"):
        yield from layers(model.calibrated_classifiers_[0].estimator)
    elif changes_scores(model):
        yield from layers(model.estimators_[0])


def first_step(model: Any) -> Any:
    """The estimator that receives the user's columns."""
    for layer in layers(model):
        if is_a(layer, "Pipeline"):
            return first_step(steps_of(layer)[0])
    return layer


def reads_text(step: Any) -> bool:
    """Whether a step takes one column of text, where others take a table."""
    if is_a(step, "FeatureUnion"):
        _name, first_part = step.transformer_list[0]
        return reads_text(first_step(first_part))
    return is_a(step, "CountVectorizer", "HashingVectorizer")
