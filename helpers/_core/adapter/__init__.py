"""The one place where a user's fitted model is met. What it cannot prove, it does not guess."""

from helpers._core.adapter.forms import SeveralLabels
from helpers._core.adapter.meeting import ColumnOrderWarning, Meeting
from helpers._core.adapter.model import Adapter

__all__ = ["Adapter", "ColumnOrderWarning", "Meeting", "SeveralLabels"]
