"""Follow the user's columns through preprocessing, by what each kind of step is known to do."""

import copy
import re
from collections import UserList
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers._core.adapter.wrappers import is_a, steps_of

# scikit-learn's transformers that make each output from one input. A subclass may do otherwise.
_KEEP_VALUES = {
    *("SimpleImputer", "VarianceThreshold", "SelectKBest", "SelectPercentile", "SelectFromModel"),
    *("SelectFpr", "SelectFdr", "SelectFwe", "RFE", "RFECV", "SequentialFeatureSelector"),
}
_ENCODERS = {"OneHotEncoder", "OrdinalEncoder", "TargetEncoder"}
_KEEP_APART = {
    *("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler", "PowerTransformer"),
    *("QuantileTransformer", "Binarizer", "KBinsDiscretizer", "SplineTransformer"),
    *("MissingIndicator", *_ENCODERS, *_KEEP_VALUES),
}


class Made(NamedTuple):
    """A column on its way: the positions of the user's columns that it may depend on."""

    origins: frozenset[int]
    untouched: bool = False


@dataclass
class Trace:
    """The columns after some steps. Past an unknown step, one entry stands for them all."""

    columns: list[Made]
    counted: bool = True
    categories: dict[int, list[Any]] = field(default_factory=dict)  # that encoders have learnt

    @classmethod
    def start(cls, n_columns: int) -> "Trace":
        return cls([Made(frozenset([j]), untouched=True) for j in range(n_columns)])

    @property
    def used(self) -> frozenset[int]:
        """The user's columns that can still have an effect."""
        return frozenset().union(*(column.origins for column in self.columns))

    @property
    def origins(self) -> list[int] | None:
        """The one origin of each column, or None unless all have exactly one."""
        if self.counted and all(len(column.origins) == 1 for column in self.columns):
            return [min(column.origins) for column in self.columns]
        return None

    def through(self, *steps: Any) -> "Trace":
        """The columns after these fitted steps."""
        trace = self
        for step in steps:
            made = trace._made_by(step) if trace.counted else None
            columns = [Made(trace.used)] if made is None else made
            trace = Trace(columns, made is not None, self.categories)
        return trace

    def _made_by(self, step: Any) -> list[Made] | None:
        kind = type(step).__name__ if type(step).__module__.startswith("sklearn.") else None
        if isinstance(step, str):
            return self.columns if step == "passthrough" else []
        if kind == "FrozenEstimator":
            return self._made_by(step.estimator)
        if is_a(step, "Pipeline") or kind == "FeatureUnion":
            chains = (
                [[part] for _, part in step.transformer_list]
                if kind == "FeatureUnion"
                else [steps_of(step)]
            )
            ends = [self.through(*chain) for chain in chains]
            counted = all(end.counted for end in ends)
            return [column for end in ends for column in end.columns] if counted else None
        if kind == "ColumnTransformer":
            return self._side_by_side(step)
        if kind == "FunctionTransformer" and step.func is None:
            return self.columns
        if kind == "FunctionTransformer" and isinstance(step.func, np.ufunc):
            return [Made(column.origins) for column in self.columns]
        if kind in ("CountVectorizer", "TfidfVectorizer"):  # they take one column of text
            return [Made(self.used)] * len(step.vocabulary_)
        if kind not in _KEEP_APART:
            return None
        if kind in _ENCODERS:
            for column, categories in zip(self.columns, step.categories_, strict=True):
                if column.untouched:
                    self.categories.setdefault(min(column.origins), categories.tolist())
        inputs = [self.columns[j] for j in _inputs_of(step)]
        return inputs if kind in _KEEP_VALUES else [Made(column.origins) for column in inputs]

    def _side_by_side(self, step: Any) -> list[Made]:
        from sklearn.utils import _safe_indexing  # documented, despite its name

        names = getattr(step, "feature_names_in_", None)
        positions = pd.DataFrame([range(len(self.columns))], columns=names)
        made: list[Made] = []
        for name, part, chosen in step.transformers_:
            outputs = step.output_indices_[name]
            if width := outputs.stop - outputs.start:
                if isinstance(chosen, UserList):  # scikit-learn 1.6's remainder warns when read
                    chosen = chosen.data
                inputs = np.ravel(_safe_indexing(positions, chosen, axis=1))
                end = Trace([self.columns[j] for j in inputs], True, self.categories).through(part)
                made += end.columns if end.counted else end.columns * width
        return made


def _inputs_of(step: Any) -> list[int]:
    """Each output's input. The step names its outputs after numbers that we give as its inputs."""
    twin = copy.copy(step)
    vars(twin).pop("feature_names_in_", None)
    twin.feature_name_combiner = "concat"
    names = twin.get_feature_names_out([f"<{j}>" for j in range(step.n_features_in_)])
    return [int(re.findall(r"<(\d+)>", name)[0]) for name in names]
