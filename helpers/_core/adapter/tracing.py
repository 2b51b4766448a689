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
_KEEP_VALUES = {  # these only drop columns or fill blanks
    "SimpleImputer",
    "VarianceThreshold",
    "SelectKBest",
    "SelectPercentile",
    "SelectFromModel",
    "SelectFpr",
    "SelectFdr",
    "SelectFwe",
    "RFE",
    "RFECV",
    "SequentialFeatureSelector",
}
_ENCODERS = {"OneHotEncoder", "OrdinalEncoder", "TargetEncoder"}
_CHANGE_VALUES = {
    "StandardScaler",
    "MinMaxScaler",
    "MaxAbsScaler",
    "RobustScaler",
    "PowerTransformer",
    "QuantileTransformer",
    "Binarizer",
    "KBinsDiscretizer",
    "SplineTransformer",
    "MissingIndicator",
}
_COLUMN_BY_COLUMN = _KEEP_VALUES | _ENCODERS | _CHANGE_VALUES


class Column(NamedTuple):
    """A column that some steps have made."""

    origins: frozenset[int]  # the positions of the user's columns that it may depend on
    untouched: bool = False  # whether it still holds the user's own values


@dataclass
class Trace:
    """The columns after some steps.

    Past a step of an unknown kind, `is_known` is False, and one entry stands for all the columns.
    `categories` holds those that encoders have learnt, by the position of the user's column. It is
    shared with the traces that follow from this one, which add to it.
    """

    columns: list[Column]
    is_known: bool = True
    categories: dict[int, list[Any]] = field(default_factory=dict)

    @classmethod
    def start(cls, n_columns: int) -> "Trace":
        """The user's columns, before any step."""
        return cls([Column(frozenset([j]), untouched=True) for j in range(n_columns)])

    @property
    def used(self) -> frozenset[int]:
        """The user's columns that can still have an effect."""
        return frozenset().union(*(column.origins for column in self.columns))

    @property
    def origins(self) -> list[int] | None:
        """The one origin of each column, or None unless all have exactly one."""
        if self.is_known and all(len(column.origins) == 1 for column in self.columns):
            return [min(column.origins) for column in self.columns]
        return None

    def through(self, *steps: Any) -> "Trace":
        """The columns after these fitted steps."""
        trace = self
        for step in steps:
            outputs = trace._outputs_of(step) if trace.is_known else None
            if outputs is None:
                trace = Trace([Column(trace.used)], is_known=False, categories=self.categories)
            else:
                trace = Trace(outputs, categories=self.categories)
        return trace

    def _outputs_of(self, step: Any) -> list[Column] | None:
        """The columns that one step makes from these, or None if we do not know how it does."""
        kind = type(step).__name__ if type(step).__module__.startswith("sklearn.") else None
        if isinstance(step, str):
            return self.columns if step == "passthrough" else []
        if kind == "FrozenEstimator":
            return self._outputs_of(step.estimator)
        if kind == "FeatureUnion":
            return _side_by_side([self.through(part) for _name, part in step.transformer_list])
        if is_a(step, "Pipeline"):
            end = self.through(*steps_of(step))
            return end.columns if end.is_known else None
        if kind == "ColumnTransformer":
            return self._outputs_of_column_transformer(step)
        if kind == "FunctionTransformer" and step.func is None:
            return self.columns
        if kind == "FunctionTransformer" and isinstance(step.func, np.ufunc):
            return [Column(column.origins) for column in self.columns]
        if kind in ("CountVectorizer", "TfidfVectorizer"):  # they take one column of text
            return [Column(self.used)] * len(step.vocabulary_)
        if kind not in _COLUMN_BY_COLUMN:
            return None
        if kind in _ENCODERS:
            for column, categories in zip(self.columns, step.categories_, strict=True):
                if column.untouched:
                    self.categories.setdefault(min(column.origins), categories.tolist())
        inputs = [self.columns[j] for j in _inputs_of(step)]
        return inputs if kind in _KEEP_VALUES else [Column(column.origins) for column in inputs]

    def _outputs_of_column_transformer(self, step: Any) -> list[Column]:
        from sklearn.utils import _safe_indexing  # documented, despite its name

        names = getattr(step, "feature_names_in_", None)
        positions = pd.DataFrame([range(len(self.columns))], columns=names)
        outputs: list[Column] = []
        for name, part, selection in step.transformers_:
            n_outputs = step.output_indices_[name].stop - step.output_indices_[name].start
            if n_outputs == 0:
                continue
            if isinstance(selection, UserList):  # scikit-learn 1.6's remainder warns when read
                selection = selection.data
            selected = np.ravel(_safe_indexing(positions, selection, axis=1))
            start = Trace([self.columns[j] for j in selected], categories=self.categories)
            end = start.through(part)
            outputs += end.columns if end.is_known else end.columns * n_outputs
        return outputs


def _side_by_side(traces: list[Trace]) -> list[Column] | None:
    """The columns of several traces in a row, or None unless all are known."""
    if not all(trace.is_known for trace in traces):
        return None
    return [column for trace in traces for column in trace.columns]


def _inputs_of(step: Any) -> list[int]:
    """For each output of a step, the position of the input that it is made from.

    A step names its outputs after its inputs. So a copy of it is told that they are called <0>, <1>
    and so on, and the numbers are read back from the names of the outputs.
    """
    renamed = copy.copy(step)
    vars(renamed).pop("feature_names_in_", None)
    renamed.feature_name_combiner = "concat"
    names = renamed.get_feature_names_out([f"<{j}>" for j in range(step.n_features_in_)])
    return [int(re.findall(r"<(\d+)>", name)[0]) for name in names]
