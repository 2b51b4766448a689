"""Where `pickle` looks for the models that the first release saved. Code uses `data.models`."""

from helpers.data.named_xgboost import NamedXGBClassifier

__all__ = ["NamedXGBClassifier"]
