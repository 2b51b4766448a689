"""Long work, spread over the CPUs we are allowed, with a progress bar."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


class _NotebookLine:
    """A stream for tqdm, which shows its last line in one output of the cell.

    A widget would be saved with the notebook, and reopen as an error. This output ends up empty.
    """

    def __init__(self) -> None:
        self._output: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        shown = {"text/plain": text.strip()}
        if self._output:
            self._output.update(shown, raw=True)
        elif text.strip():
            self._output = display(shown, raw=True, display_id=True)


def _with_bar(results: Iterator[Result], label: str, total: int) -> Iterator[Result]:
    from IPython import get_ipython
    from tqdm import tqdm

    in_notebook = hasattr(get_ipython(), "kernel")
    options = {"file": _NotebookLine(), "ascii": False, "ncols": 80} if in_notebook else {}
    quiet = bool(os.environ.get("TQDM_DISABLE"))  # tqdm reads this only when it is imported
    yield from tqdm(results, label, total, leave=False, delay=1, disable=quiet, **options)


@contextmanager
def shielded_filters() -> Iterator[None]:
    """Keep the user's warning filters safe while threads call a scikit-learn ensemble.

    At each prediction it empties the filters and refills them. Threads that do so at once can leave
    them empty, and scikit-learn then warns of that.
    """
    with warnings.catch_warnings(record=True) as caught:
        yield
    distinct = {str(warning.message): warning for warning in caught}
    for warning in distinct.values():
        if not warning.filename.endswith(os.path.join("sklearn", "utils", "parallel.py")):
            warnings.warn_explicit(
                warning.message, warning.category, warning.filename, warning.lineno
            )


def in_threads(
    work: Callable[[Task], Result], tasks: Sequence[Task], label: str, *, parallel: bool = True
) -> Iterator[Result]:
    """Yield work(task) for each task, in order, with a progress bar named `label` if it is slow.

    With `parallel=False`, the tasks run one by one in the caller's thread. An interrupt drops the
    tasks not yet begun.
    """
    from joblib import cpu_count  # unlike os.cpu_count, it respects a container's quota

    with ThreadPoolExecutor(cpu_count()) as pool:
        try:
            results = pool.map(work, tasks) if parallel else map(work, tasks)
            yield from _with_bar(results, label, len(tasks))
        finally:
            pool.shutdown(cancel_futures=True)
