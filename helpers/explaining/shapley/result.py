"""shap's Explanation, with units and standard errors."""

from typing import Any

import numpy as np
import shap


class Explanation(shap.Explanation):  # shap's plots look for this name
    """SHAP values whose `units` and `error` outlive slicing."""

    units: str
    error: Any = None  # it stays None in an explanation that was pickled without one

    def __getitem__(self, item: Any) -> "Explanation":
        part = super().__getitem__(item)
        part.__class__ = Explanation
        part.units = self.units
        if self.error is not None:
            part.error = self._errors_of(item) if self.error.any() else no_error(part.values)
        return part

    def _errors_of(self, item: Any) -> Any:
        """shap slices by names as well as by positions, so it is left to slice the errors too."""
        twin = shap.Explanation.__getitem__(self, ())
        twin.values = self.error
        return np.asarray(twin[item].values)


def no_error(values: Any) -> Any:
    """Zeros in the shape of these values, which take no memory."""
    return np.broadcast_to(0.0, np.shape(values))
