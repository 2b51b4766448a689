"""From SHAP values to reasons that can be said to the person concerned."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers._core.checks import listing, whole_number
from helpers._core.language import refusal, wrong_type

# Some libraries add up in single precision. A push that should be zero then comes out as a tiny
# share of the row's other numbers.
_ROUNDING = float(np.finfo(np.float32).eps)
_NOTHING = 1e-14  # the same, where a row has no larger number


def reasons(
    explanation: Any, *, top: int = 3, themes: Mapping[str, Sequence[str]] | None = None
) -> pd.DataFrame:
    """For each row of one class's explanation, its `top` largest pushes towards that class.

    The index is the row's position, then the rank from 1. The columns are the `reason`, the row's
    `value` of it, and the `push`, in the explanation's units. A push against the class is never a
    reason, so a row can have fewer, or none. Nor is a push that may be zero: one as small as a
    rounding error or, where the values are estimated, within two standard errors of zero.

    `themes` maps a name to features whose pushes are added up first. Its `value` is a dictionary.

    >>> import shap
    >>> rows = {"values": np.array([[0.1, -0.4, 0.3]]), "data": np.array([[30, 2, 900]])}
    >>> found = reasons(shap.Explanation(**rows, feature_names=["age", "debts", "amount"]))
    >>> found.to_numpy().tolist()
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
    features, top = list(explanation.feature_names), whole_number(top, "top", 1)
    values, data = np.atleast_2d(explanation.values, np.asarray(explanation.data, dtype=object))
    themed = {name: [own] if isinstance(own, str) else own for name, own in (themes or {}).items()}
    used = Counter(feature for own in themed.values() for feature in own)
    if unknown := [feature for feature in used if feature not in features]:
        raise refusal(
            "Unknown feature {unknown} in themes: there are {features}.",
            unknown=listing(unknown),
            features=listing(features, 30),
        )
    alone = [feature for feature in features if feature not in used]
    if twice := [name for name in used if used[name] > 1] + [n for n in themed if n in alone]:
        raise refusal(
            "{names} would count twice. Put a feature in one theme at most, and give no theme the "
            "name of a feature outside it.",
            names=listing(twice),
        )
    names = [*themed, *alone]
    members = [[features.index(f) for f in themed.get(name, [name])] for name in names]
    pushes = np.column_stack([values[:, columns].sum(axis=1) for columns in members])
    pushes[pushes <= _doubt(explanation, values, members)] = 0

    def value(row: int, k: Any) -> Any:
        own = {features[j]: data[row, j] for j in members[k]}
        return own if k < len(themed) else own[names[k]]

    strongest = np.argsort(-pushes, axis=1, kind="stable")[:, :top]
    found = [
        (row, rank + 1, names[k], value(row, k), pushes[row, k])
        for (row, rank), k in np.ndenumerate(strongest)
        if pushes[row, k] > 0
    ]
    table = pd.DataFrame(found, columns=["row", "rank", "reason", "value", "push"], dtype=object)
    return table.astype({"row": int, "rank": int, "push": float}).set_index(["row", "rank"])


def _doubt(explanation: Any, values: NDArray[Any], members: list[list[int]]) -> NDArray[Any]:
    """For each row and reason, the largest push that could be luck or rounding."""
    base = 0 if explanation.base_values is None else np.ravel(explanation.base_values)
    sizes = np.abs(values).sum(axis=1) + np.abs(base)
    doubt = np.maximum(_ROUNDING * sizes, _NOTHING)[:, None]
    errors = getattr(explanation, "error", None)
    if errors is None or not np.any(errors):
        return doubt
    errors = np.atleast_2d(errors)
    return doubt + 2 * np.column_stack([errors[:, columns].sum(axis=1) for columns in members])
