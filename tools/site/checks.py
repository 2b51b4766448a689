"""An exercise on a web page: its hints, its solution and, unless it needs Python, its check.

The verdicts are the notebook's own, worked out here for each answer that it recognises.
`checks.js` only has to find the first rule that an answer matches.
"""

import json
import re
from collections.abc import Iterator
from html import escape
from typing import Any

import numpy as np

from helpers._core.display import inline
from helpers._core.language import _, template
from helpers.checking.slips import slip_in_value
from helpers.exercises import Exercise, Task


def checked_on_the_page(item: Exercise) -> bool:
    """Whether the answer is a choice or some numbers."""
    return not item.cases and not isinstance(item, Task)


def _plain(answer: Any, expected: Any) -> list[Any]:
    """An answer as a list, in the order of the form's fields."""
    if isinstance(expected, set):
        return sorted(map(str, answer))
    if isinstance(expected, dict):
        return [float(answer[key]) for key in expected]
    return [answer] if isinstance(expected, str) else np.ravel(answer).astype(float).tolist()


def _rules(item: Exercise, expected: Any) -> Iterator[dict[str, Any]]:
    def rule(answer: Any, tolerance: float, cause: str | None = None) -> dict[str, Any]:
        verdict = item._wrong(cause) if cause else item._right(item.takeaway)
        status = verdict.metadata["exercise"]["status"]
        return {"answer": answer, "within": tolerance, "status": status, "say": verdict.to_html()}

    right = _plain(expected, expected)
    yield rule(right, item.tolerance)
    for diagnosis, wrong in item.mistakes.items():
        answer = _plain(wrong() if callable(wrong) else wrong, expected)
        yield rule(answer, item.tolerance, diagnosis)
    if isinstance(right[0], float):
        slips = [(np.multiply(right, 100), 100 * item.tolerance)]
        for numbers, tolerance in slips + [(np.round(right, n), 0) for n in range(1, 7)]:
            known = np.allclose(numbers, right, rtol=1e-7, atol=item.tolerance)
            if not known and (slip := slip_in_value(numbers, right, item.tolerance)):
                yield rule(numbers.tolist(), tolerance, slip)


def _fields(item: Exercise, expected: Any) -> str:
    if item.options:
        return "".join(
            f'<label><input type="radio" name="answer" value="{escape(option)}" required> '
            f"{escape(item.label(option))}</label>"
            for option in item.options
        )
    if isinstance(expected, set):
        labels = [_("Your choices, separated by commas")]
    elif isinstance(expected, dict):
        labels = list(expected)
    elif np.size(expected) > 1:
        labels = [_("Number {k}", k=k + 1) for k in range(np.size(expected))]
    else:
        labels = [_("Number")]
    field = '<input type="text" name="answer" autocomplete="off" autocapitalize="off" required>'
    return "".join(f"<label>{escape(label)} {field}</label>" for label in labels)


def _form(item: Exercise) -> str:
    expected = (item.reference or item.solve)()
    kind = "choice" if item.options else "set" if isinstance(expected, set) else "numbers"
    otherwise = {
        "choice": template("`{answer}` is not the answer."),
        "numbers": template("`{answer}` is not the answer."),
        "set": template("How many are right: {right}. Wrong: {wrong}. Still to find: {left}."),
    }
    unread = _("Type one number in each field, such as 0.25, 25% or 1/4.")
    check = {
        "id": item.id,
        "kind": kind,
        "rules": list(_rules(item, expected)),
        "otherwise": item._wrong(otherwise[kind]).to_html(),
        "unread": item._wrong(unread).to_html(),
    }
    return (
        f'<form data-check="{escape(json.dumps(check))}"><fieldset>'
        f"<legend>{_('Your answer to exercise {id}', id=item.id)}</legend>{_fields(item, expected)}"
        f'<button>{_("Check")}</button></fieldset><div role="status"></div></form>'
    )


def on_the_page(item: Exercise) -> str:
    """What stands in place of the notebook's check."""
    parts = {
        _("Hint {k}", k=k): f"<p>{inline(hint)}</p>" for k, hint in enumerate(item.hints, start=1)
    }
    parts[_("Solution")] = item.solution().to_html()
    details = "".join(
        f"<details><summary>{name}</summary>{body}</details>" for name, body in parts.items()
    )
    link = {"link": '<a href="../install.html">', "end": "</a>"}
    if checked_on_the_page(item):
        form = _form(item)
        if re.match(r"\d+r\.", item.id) and not isinstance(item.solve(), set):  # a review's numbers
            text = _("This needs Python, so work it out in {link}the notebook{end}.", **link)
            form = f"<p>{text}</p>{form}"
        return f'<div class="exercise-help">{form}{details}</div>'
    lead = _(
        "This page cannot run Python, so only {link}the notebook{end} checks this exercise. Here, "
        "plan your code, and compare it with the solution.",
        **link,
    )
    return f'<div class="exercise-help"><p>{lead}</p>{details}</div>'
