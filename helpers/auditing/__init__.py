"""The whole course, applied to a learner's own scores, table or model.

An audit runs in a straight line: `inputs` makes a case, `evidence` measures it, `findings` judges
the evidence, and `report` shows both.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from helpers._core.checks import error_costs, one_number, whole_number
from helpers._core.language import _, refusal

if TYPE_CHECKING:
    from helpers.auditing.report import Report

_MOST_EXAMPLES = 100


def audit(
    data: Any,
    target: str,
    *,
    score: str | Sequence[str] | None = None,
    model: Any = None,
    train: Any = None,
    positive: Any = None,
    threshold: float | None = None,
    drop: str | Sequence[str] = (),
    against: Any = None,
    by: str | Sequence[str] = (),
    time: str | None = None,
    group: str | None = None,
    costs: Mapping[str, float] | None = None,
    title: str | None = None,
    explain: bool = True,
    examples: int = 0,
    progress: Callable[[str], object] | None = None,
) -> "Report":
    """Audit a classifier. `data` is a pandas or polars table, or a file, with labels in `target`.

    - With `score`, a column of scores for the `positive` class (or one column per class, each
      with a name that ends with its class), audit those scores.
    - With `model`, a fitted classifier or pipeline, audit it on `data`, which must be held out.
      Add its training rows as `train` to check for overfitting, duplicates and broken columns.
    - With neither, split `data` and fit a reference model, without the columns in `drop`.

    For a sign-off, add any of these:

    - `against`: the model to beat, or the column of its scores for the positive class;
    - `by`: columns whose segments are judged one by one;
    - `time`, `group`: the column of each row's date, and of its customer or other group. They rule
      the intervals and the reference model's split, and `time` adds a look at each period;
    - `costs`: those of a false alarm and of a miss, as in `{"fp": 1, "fn": 4}`.

    `threshold` defaults to the model's own, or to the best for the costs, or to 0.5. `title` heads
    the page, and `explain=False` leaves the explanations out. The report shows no single row,
    unless `examples` asks for some, each with its values and its true label. `progress` is called
    with the name of each step. The result shows its summary and its findings, and has `.findings`,
    `.metrics`, `.to_dict()`, `.show(section)` and `.save(path)`.
    """
    from helpers.auditing.evidence import gather, prepare_exhibits
    from helpers.auditing.findings import run_checks
    from helpers.auditing.inputs import make_case
    from helpers.auditing.report import write_report

    step = progress or (lambda _name: None)
    if threshold is not None and math.isinf(threshold := one_number(threshold, "threshold")):
        raise refusal("threshold must be a finite number, not {threshold}.", threshold=threshold)
    prices = error_costs(costs)
    if (n_examples := whole_number(examples, "examples", 0)) > _MOST_EXAMPLES:
        raise refusal("{option.examples} is at most {most}.", most=_MOST_EXAMPLES)
    context = {"against": against, "by": by, "time": time, "group": group}
    case = make_case(data, target, score, model, train, positive, drop, step, **context)
    step(_("Looking for faults"))
    evidence = gather(case, threshold, prices)
    findings = run_checks(evidence)
    exhibits = prepare_exhibits(case, evidence, step, explain, n_examples)
    step(_("Drawing the figures"))
    return write_report(evidence, findings, exhibits, title)
