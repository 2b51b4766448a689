"""The one place where a user's fitted model is met. What it cannot prove, it does not guess."""

from helpers._core.adapter.bound_model import BoundModel, ColumnOrderWarning
from helpers._core.adapter.forms import SeveralLabels
from helpers._core.adapter.model import Adapter

__all__ = ["Adapter", "BoundModel", "ColumnOrderWarning", "SeveralLabels"]
