"""Modules answer to their names of the first release too, since pickled models refer to them."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

_NOW_IN = {
    "data": "datasets download models named_xgboost simulation",
    "metrics": "calibration intervals references thresholds",
    "explaining": "importances shapley shapley.result",
    "plots": "palette",
    "_core": "backups",
    "checking": "claims",
    "auditing": "tables",
    "cli": "progress workspace",
}
_MOVED = {
    f"helpers.{name}": f"helpers.{folder}.{name}"
    for folder, names in _NOW_IN.items()
    for name in names.split()
} | {"helpers.explorer": "helpers.plots.live.explorer"}


class FormerNames:
    """A finder and loader for `sys.meta_path`."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(_MOVED[module.__name__])


sys.meta_path.insert(0, FormerNames())
