"""shap's Explanation, with units and standard errors."""

import copy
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
        if self.error is None:
            return part
        if self.error.any():
            # shap slices by names and by ranks of the values, so it repeats the step on the errors.
            twin = copy.copy(self)
            twin.values = self.error
            part.error = np.asarray(twin[part.op_history[-1].args[0]].values)
        else:
            part.error = np.broadcast_to(0.0, np.shape(part.values))
        return part
