"""Each exercise as a trainer needs it: its statement, its result, and its wrong answers."""

import inspect
import io
import warnings
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple
from unittest.mock import patch

import matplotlib.pyplot as plt

from helpers._core.language import _, translated
from helpers.exercises import Exercise, Task, Work, exercises_of
from helpers.exercises.comparing import same
from helpers.exercises.quoting import quote, spell_out
from helpers.exercises.trials import run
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
    examples: list[Example] = field(default_factory=list)
    wrong: list[Wrong] = field(default_factory=list)


@cache
def values(item: Exercise) -> tuple[Any, list[tuple[Any, str]]]:
    """The answer of an exercise that asks for a value, and each wrong one with its diagnosis."""
    wrong = [(v() if callable(v) else v, translated(say)) for say, v in item.mistakes.items()]
    return (item.reference or item.solve)(), wrong


def _shown(value: Any) -> str:
    return f"{{{', '.join(map(repr, sorted(value)))}}}" if isinstance(value, set) else quote(value)


def _fill_value(solution: Solution, item: Exercise) -> None:
    right, wrong = values(item)
    if isinstance(right, set) and len(wrong) > _MANY:
        wrong = [(value, say) for value, say in wrong if len(right ^ set(value)) == 1]
    solution.expected = _shown(right)
    solution.wrong = [Wrong(_shown(value), say) for value, say in wrong]
    if item.tolerance > 1e-6:
        solution.remark = _("The check allows an error of {error:.2g}.", error=item.tolerance)


def _fill_function(solution: Solution, item: Exercise) -> None:
    """Show the mistakes on as few of the hand-made cases as reveal them all."""
    assert item.cases is not None
    cases = item.cases.by_hand()
    right = [run(item.solve, case).result for case in cases]
    revealed = [
        {
            say: result
            for say, mistake in item.mistakes.items()
            if not same(result := run(mistake, case).result, expected, item.tolerance)
        }
        for case, expected in zip(cases, right, strict=True)
    ]
    names = list(inspect.signature(item.solve).parameters)
    left = list(item.mistakes)
    while left:
        best = max(range(len(cases)), key=lambda i: len(revealed[i].keys() & left))
        if not (shown := [say for say in left if say in revealed[best]]):
            raise ValueError(f"No hand-made case of exercise {item.id} shows {left[0]!r}.")
        arguments = spell_out(dict(zip(names, cases[best], strict=True)))
        solution.examples.append(Example(arguments, quote(right[best])))
        number = len(solution.examples)
        solution.wrong += [Wrong(quote(revealed[best][s]), translated(s), number) for s in shown]
        left = [say for say in left if say not in shown]


def _fill_task(solution: Solution, item: Task) -> None:
    """Run our solution, and see what each mistake would give with its model and its rows."""
    with patch.object(item, "check") as check, redirect_stdout(io.StringIO()):
        plt.switch_backend("agg")
        with warnings.catch_warnings(action="ignore"):  # `plt.show()` has no screen here
            item.solve()
        plt.close("all")
    [answer], given = check.call_args.args, dict(check.call_args.kwargs)
    work = Work(given.pop("model"), given.pop("train"), given.pop("test"), given)
    solution.expected = quote(answer)
    solution.remark = _(
        "The numbers are those of our solution. Another sound model or split gives others, and "
        "passes too."
    )
    if not same(answer, read := item.read(answer), item.tolerance):
        solution.remark += " " + _("The check reads ours as `{answer}`.", answer=quote(read))
    solution.wrong = [Wrong(quote(f(work)), translated(say)) for say, f in item.mistakes.items()]


def solutions(lesson: Lesson, *, run_tasks: bool = True) -> list[Solution]:
    """In the lesson's order. A task's numbers take seconds to compute, so they can be left out."""
    found, items = [], {item.id: item for item in exercises_of(lesson.id)}
    for name, statement in statements(lesson).items():
        item = items[name]
        solution = Solution(
            id=name,
            heading=statement.heading
            if name in statement.heading
            else _("Exercise {id}: your turn", id=name),
            statement=without_links(statement.text),
            code=item.solution().code,
            takeaway=translated(item.takeaway),
            hints=[translated(hint) for hint in item.hints],
        )
        if item.cases:
            _fill_function(solution, item)
        elif not isinstance(item, Task):
            _fill_value(solution, item)
        elif run_tasks:
            _fill_task(solution, item)
        else:
            solution.wrong = [Wrong("", translated(say)) for say in item.mistakes]
        found.append(solution)
    return found
