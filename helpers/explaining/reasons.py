"""From SHAP values to reasons that can be said to the person concerned."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers._core.checks import listing, whole_number
from helpers._core.language import refusal, wrong_type
from helpers._core.signatures import short_signature

# Some libraries add up in single precision. A push that should be zero then comes out as a tiny
# share of the row's other numbers.
_ROUNDING = float(np.finfo(np.float32).eps)
_LEAST_PUSH = 1e-14  # the same, where a row has no larger number
_STANDARD_ERRORS = 2  # an estimate within so many of zero may be zero


class _Candidate(NamedTuple):
    """A possible reason: a feature, or a theme."""

    name: str
    columns: list[int]  # the positions of its features


@short_signature
def reasons(
    explanation: Any, *, top: int = 3, themes: Mapping[str, Sequence[str]] | None = None
) -> pd.DataFrame:
    """The main reasons for each row's prediction: the features that push it most towards a class.

    `explanation` comes from `explain`, for one class. A push is a SHAP value, and each row keeps
    its `top` largest. The table's index is the row's position, then the rank from 1. Its columns
    are the `reason`, the row's `value` of that feature, and the `push`, in the explanation's units.

    A push against the class is never a reason, so a row can have fewer reasons, or none. Nor is a
    push that may be zero: one as small as a rounding error or, where the values are estimated,
    within two standard errors of zero.

    `themes` maps a name to several features, whose pushes are added up to make one reason. The
    `value` of a theme is a dictionary of the values of its features.

    >>> import shap
    >>> rows = {"values": np.array([[0.1, -0.4, 0.3]]), "data": np.array([[30, 2, 900]])}
    >>> table = reasons(shap.Explanation(**rows, feature_names=["age", "debts", "amount"]))
    >>> table.to_numpy().tolist()
    [['amount', 900, 0.3], ['age', 30, 0.1]]
    """
    if not hasattr(explanation, "base_values"):
        raise wrong_type(
            "explanation must come from explain, not be {kind}.", kind=type(explanation).__name__
        )
    if np.ndim(explanation.feature_names) != 1 or explanation.data is None:
        raise refusal("explanation must hold the names and the values of its features.")
    if np.shape(explanation.values) != np.shape(explanation.data):
        raise refusal(
            "Reasons are for one class. Choose it with explain(..., target=), or with "
            "explanation[:, :, name]."
        )
    features = list(explanation.feature_names)
    top = whole_number(top, "top", 1)
    themes = {
        name: [members] if isinstance(members, str) else members
        for name, members in (themes or {}).items()
    }
    candidates = _candidates(features, themes)
    values = np.atleast_2d(explanation.values)
    data = np.atleast_2d(np.asarray(explanation.data, dtype=object))
    pushes = _summed(values, candidates)
    pushes[pushes <= _noise_level(explanation, values, candidates)] = 0

    records = []
    strongest = np.argsort(-pushes, axis=1, kind="stable")[:, :top]
    for (row, rank), position in np.ndenumerate(strongest):
        push = pushes[row, position]
        if push > 0:
            name, columns = candidates[position]
            feature_values = {features[j]: data[row, j] for j in columns}
            value = feature_values if name in themes else feature_values[name]
            records.append((row, rank + 1, name, value, push))
    table = pd.DataFrame(records, columns=["row", "rank", "reason", "value", "push"], dtype=object)
    return table.astype({"row": int, "rank": int, "push": float}).set_index(["row", "rank"])


def _candidates(features: list[str], themes: Mapping[str, Sequence[str]]) -> list[_Candidate]:
    """What can be a reason: each theme, then each feature that is in none."""
    used = Counter(feature for members in themes.values() for feature in members)
    if unknown := [feature for feature in used if feature not in features]:
        raise refusal(
            "Unknown feature {unknown} in themes: there are {features}.",
            unknown=listing(unknown),
            features=listing(features, 30),
        )
    alone = [feature for feature in features if feature not in used]
    in_several_themes = [feature for feature in used if used[feature] > 1]
    named_like_a_feature = [name for name in themes if name in alone]
    if twice := in_several_themes + named_like_a_feature:
        raise refusal(
            "{names} would count twice. Put a feature in one theme at most, and give no theme the "
            "name of a feature outside it.",
            names=listing(twice),
        )
    candidates = []
    for name in [*themes, *alone]:
        members = themes.get(name, [name])
        candidates.append(_Candidate(name, [features.index(feature) for feature in members]))
    return candidates


def _summed(by_feature: NDArray[Any], candidates: list[_Candidate]) -> NDArray[Any]:
    """From an array by (row, feature), the sums by (row, reason)."""
    return np.column_stack([by_feature[:, one.columns].sum(axis=1) for one in candidates])


def _noise_level(
    explanation: Any, values: NDArray[Any], candidates: list[_Candidate]
) -> NDArray[Any]:
    """For each row and reason, the largest push that could be luck or rounding."""
    base = 0 if explanation.base_values is None else np.ravel(explanation.base_values)
    sizes = np.abs(values).sum(axis=1) + np.abs(base)
    rounding = np.maximum(_ROUNDING * sizes, _LEAST_PUSH)[:, None]
    errors = getattr(explanation, "error", None)
    if errors is None or not np.any(errors):
        return rounding
    return rounding + _STANDARD_ERRORS * _summed(np.atleast_2d(errors), candidates)
