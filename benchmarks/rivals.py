"""`explain` beside shap, shapiq and woodelf: the same forest, the same rows, the same class."""

import multiprocessing
import resource
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.explaining import forest, rentals
from benchmarks.forests import first_trees, wide_forest
from benchmarks.timing import Timing, print_table, timed
from helpers import explain

Explainer = Callable[[pd.DataFrame], Any]  # gives the first class's values
_MOST_MEMORY = 12 * 10**9
_MOST_SECONDS = 60


def _shap(model: Any) -> Explainer:
    import shap

    explainer = shap.TreeExplainer(model)
    return lambda X: explainer.shap_values(X, check_additivity=False)[..., 0]


def _shapiq(model: Any) -> Explainer:
    import shapiq

    explainer = shapiq.TreeExplainer(model, max_order=1, min_order=1, index="SV", class_index=0)
    return lambda X: [row.get_n_order_values(1) for row in explainer.explain_X(X.to_numpy())]


def _woodelf(model: Any) -> Explainer:
    from woodelf.explainer import WoodelfExplainer

    return lambda X: WoodelfExplainer(model).shap_values(X, verbose=False)


_RIVALS = {"shap": _shap, "shapiq": _shapiq, "woodelf-explainer": _woodelf}


def _run(name: str, model: Any, X: pd.DataFrame) -> Timing:
    """Time one rival, within limits. Loading the library and reading the model are not counted."""
    resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    explainer = _RIVALS[name](model)
    explainer(X[:1])
    deadline = int(time.process_time()) + _MOST_SECONDS
    resource.setrlimit(resource.RLIMIT_CPU, (deadline, deadline))
    seconds, values = timed(explainer, X)
    return Timing(seconds, np.asarray(values))


def _cells(model: Any, X: pd.DataFrame, n_rows: int, n_trees: int) -> Iterator[str]:
    """Our time, then each rival's as a multiple of it, from `n_rows` rows or `n_trees` trees."""
    # scikit-learn rounds its input to single precision; two of these libraries leave that to us.
    X = X.astype("float32").astype(float)
    ours, _ = timed(explain, model, X, repeats=3)
    yield f"{ours:.2f} s"
    for name in _RIVALS:
        by_tree = name == "woodelf-explainer"
        some, rows = (first_trees(model, n_trees), X) if by_tree else (model, X[:n_rows])
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            try:
                seconds, values = pool.submit(_run, name, some, rows).result()
            except (MemoryError, BrokenProcessPool):
                yield "over a limit"
                continue
        ratio = seconds * model.n_estimators / some.n_estimators * len(X) / len(rows) / ours
        gap = np.abs(values - explain(some, rows).values[..., 0]).max()
        yield f"{ratio:,.0f} (gap {gap:.0e})"


def rivals() -> None:
    """Each rival does a part of the work, cut so that no fixed cost is multiplied.

    shap and shapiq go row by row, so they get the first rows. woodelf goes tree by tree.
    """

    def rows() -> Iterator[list[str]]:
        for n_features in (10, 20, 50, 200):
            model, X = wide_forest(n_features)
            yield [f"{n_features} features", *_cells(model, X, n_rows=100, n_trees=2)]
        yield [
            "The course's, all test rows",
            *_cells(forest(), rentals().X_test, n_rows=50, n_trees=1),
        ]

    header = ["Forest", "`explain`", *(f"{name} {version(name)}" for name in _RIVALS)]
    print_table("How many times longer the other libraries take", header, rows())
