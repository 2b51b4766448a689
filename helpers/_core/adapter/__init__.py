"""One interface to a user's fitted model, whichever library made it.

`Adapter` reads what the model knows of itself, and `BoundModel` joins it to a table of rows. What
they cannot find out for certain, they do not guess.
"""

from helpers._core.adapter.bound_model import BoundModel, ColumnOrderWarning
from helpers._core.adapter.forms import SeveralLabels
from helpers._core.adapter.model import Adapter

__all__ = ["Adapter", "BoundModel", "ColumnOrderWarning", "SeveralLabels"]
