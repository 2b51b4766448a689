"""Each exercise as a trainer needs it: its statement, its result, and its wrong answers."""

import inspect
import io
import re
import statistics
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple
from unittest.mock import patch

import matplotlib.pyplot as plt

from helpers._core.language import _
from helpers.checking.comparing import same
from helpers.checking.quoting import quote, spell_out
from helpers.checking.trials import run
from helpers.exercises import Exercise, Task, Work, exercises_of
from helpers.lessons import Lesson
from tools.kit.markup import without_links
from tools.kit.reading import statements

_MANY = 12  # more wrong sets than this are combinations of single slips


class Wrong(NamedTuple):
    """A wrong answer, as Python prints it, and what the check says of it."""

    answer: str
    say: str
    example: int = 0  # of a function: the number of the example on which it gives this answer


class Example(NamedTuple):
    """A function's arguments, and its right result on them."""

    arguments: str
    result: str


@dataclass
class Solution:
    """`statement` is Markdown. In the other sentences, only `code` has a meaning."""

    id: str
    heading: str
    statement: str
    code: str
    takeaway: str
    hints: list[str]
    expected: str = ""
    remark: str = ""
    question: str = ""  # of a task, in Markdown: what its takeaway answers
    examples: list[Example] = field(default_factory=list)
    wrong: list[Wrong] = field(default_factory=list)


@contextmanager
def _quietly() -> Iterator[None]:
    """Solutions print and draw for a learner. Their answers hold on the simulated listings too."""
    plt.switch_backend("agg")
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        yield
    plt.close("all")


@cache
@_quietly()
def values(item: Exercise) -> tuple[Any, list[tuple[Any, str]]]:
    """The answer of an exercise that asks for a value, and each wrong one with its diagnosis."""
    wrong = [(v() if callable(v) else v, say) for say, v in item.mistakes.items()]
    return (item.reference or item.solve)(), wrong


def _shown(value: Any) -> str:
    if isinstance(value, set):
        return f"{{{', '.join(map(repr, sorted(value)))}}}"
    return re.sub(r"-?[\d.]+e-1\d", "0", quote(value))  # what rounding leaves of a zero


def _roughly(value: Any) -> str:
    """A task's answer, whose last digits depend on the learner's model."""
    text = re.sub(r"[^,]* \.\.\.$", " ...", quote(value))  # a long one is cut within a number
    return re.sub(r"\d+\.\d{4,}", lambda number: f"{float(number[0]):.3f}", text)


def _fill_value(solution: Solution, item: Exercise) -> None:
    right, wrong = values(item)
    if isinstance(right, set) and len(wrong) > _MANY:
        wrong = [(value, say) for value, say in wrong if len(right ^ set(value)) == 1]
    solution.expected = _shown(item.label(right))
    solution.wrong = [Wrong(_shown(item.label(value)), say) for value, say in wrong]
    if item.tolerance > 1e-6:
        solution.remark = _("The check allows an error of {error:.2g}.", error=item.tolerance)


def _fill_function(solution: Solution, item: Exercise) -> None:
    """Show each mistake on a hand-made case that tells it from the others, and use few cases."""
    assert item.cases is not None
    cases = item.cases.by_hand()
    right = [run(item.solve, case).result for case in cases]
    revealed = [
        {
            say: _shown(result)
            for say, mistake in item.mistakes.items()
            if not same(result := run(mistake, case).result, expected, item.tolerance)
        }
        for case, expected in zip(cases, right, strict=True)
    ]
    left = {}
    for say in item.mistakes:
        alike = {i: [*on.values()].count(on[say]) for i, on in enumerate(revealed) if say in on}
        left[say] = [i for i in alike if alike[i] == min(alike.values())]
    names = list(inspect.signature(item.solve).parameters)
    while left:
        best = statistics.mode(sorted(i for telling in left.values() for i in telling))
        arguments = spell_out(dict(zip(names, cases[best], strict=True)))
        solution.examples.append(Example(arguments, _shown(right[best])))
        number = len(solution.examples)
        for say in [say for say, telling in left.items() if best in telling]:
            solution.wrong.append(Wrong(revealed[best][say], say, number))
            del left[say]


def _fill_task(solution: Solution, item: Task) -> None:
    """Run our solution, and see what each mistake would give with its model and its rows."""
    with patch.object(item, "check") as check:
        item.solve()
    [answer], given = check.call_args.args, dict(check.call_args.kwargs)
    work = Work(given.pop("model"), given.pop("train"), given.pop("test"), given)
    solution.expected = _roughly(answer)
    solution.remark = _(
        "The numbers are those of our solution. Another sound model or split gives others, and "
        "passes too."
    )
    if not same(answer, read := item.read(answer), item.tolerance):
        solution.remark += " " + _(
            "The wrong answers are in the form that the check compares, in which ours is `{ours}`.",
            ours=_roughly(read),
        )
    solution.wrong = [Wrong(_roughly(f(work)), say) for say, f in item.mistakes.items()]


@_quietly()
def solutions(lesson: Lesson) -> list[Solution]:
    """In the lesson's order. It takes some seconds, because each task fits its model."""
    found, items = [], {item.id: item for item in exercises_of(lesson.id)}
    for name, statement in statements(lesson).items():
        item = items[name]
        given = statement.given and f"\n\n```python\n{statement.given}\n```"
        solution = Solution(
            id=name,
            heading=statement.heading
            if name in statement.heading
            else _("Exercise {id}: your turn", id=name),
            statement=without_links(statement.text) + given,
            code=item.solution().code,
            takeaway=item.takeaway,
            hints=list(item.hints),
        )
        if item.cases:
            _fill_function(solution, item)
        elif isinstance(item, Task):
            _fill_task(solution, item)
            solution.question = "".join(re.findall(r"(?s).*\?[^ \n]*", statement.after))
        else:
            _fill_value(solution, item)
        found.append(solution)
    return found
