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
from itertools import chain
from typing import Any, NamedTuple
from unittest.mock import patch

import matplotlib.pyplot as plt

from helpers._core.language import _
from helpers.checking.cases import Case
from helpers.checking.comparing import same
from helpers.checking.quoting import quote, spell_out
from helpers.checking.trials import run
from helpers.exercises import Exercise, Task, Work, exercises_of
from helpers.lessons import Lesson
from tools.kit.markup import without_links
from tools.kit.reading import Statement, statements

_MOST_WRONG_SETS = 12  # more than this are combinations of single slips
_NEGLIGIBLE_TOLERANCE = 1e-6  # it only allows for the computer's rounding


class Mistake(NamedTuple):
    """A wrong value, and what the check says of it."""

    value: Any
    diagnosis: str


class Answers(NamedTuple):
    """The right answer to an exercise that asks for a value, and the wrong ones that it knows."""

    right: Any
    mistakes: list[Mistake]


class WrongAnswer(NamedTuple):
    """A wrong answer, as Python prints it, and what the check says of it."""

    answer: str
    diagnosis: str
    example: int | None = None  # for a function: the number of the example that gives this answer


class Example(NamedTuple):
    """A function's arguments, and its right result on them."""

    arguments: str
    result: str


@dataclass
class Solution:
    """One exercise in the answer key.

    `statement` and `question` are Markdown. The other sentences are plain text, apart from what
    stands between backquotes.
    """

    id: str
    heading: str
    statement: str
    code: str
    takeaway: str
    hints: list[str]
    expected: str = ""
    remark: str = ""
    question: str = ""  # of a task: what its takeaway answers
    examples: list[Example] = field(default_factory=list)
    wrong_answers: list[WrongAnswer] = field(default_factory=list)


@contextmanager
def _quietly() -> Iterator[None]:
    """Hide what the solutions print and draw, and the warning that the listings are simulated.

    Their answers are the same on the simulated listings.
    """
    plt.switch_backend("agg")
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        yield
    plt.close("all")


@cache
@_quietly()
def answers_of(exercise: Exercise) -> Answers:
    """Work out the right and the wrong answers of an exercise that asks for a value."""
    mistakes = [
        Mistake(wrong() if callable(wrong) else wrong, diagnosis)
        for diagnosis, wrong in exercise.mistakes.items()
    ]
    solve = exercise.reference or exercise.solve
    return Answers(solve(), mistakes)


def _printed(value: Any) -> str:
    """A value as the key shows it."""
    if isinstance(value, set):
        return "{" + ", ".join(repr(member) for member in sorted(value)) + "}"
    # A number such as 1.1e-16 is a zero with a rounding error.
    return re.sub(r"-?[\d.]+e-1\d", "0", quote(value))


def _printed_roughly(value: Any) -> str:
    """A task's answer to three decimals, since the others depend on the learner's model."""
    text = re.sub(r"[^,]* \.\.\.$", " ...", quote(value))  # a long one is cut within a number
    return re.sub(r"\d+\.\d{4,}", lambda number: f"{float(number[0]):.3f}", text)


def _fill_value(solution: Solution, exercise: Exercise) -> None:
    """Give the answers of an exercise that asks for a value."""
    right, mistakes = answers_of(exercise)
    if isinstance(right, set) and len(mistakes) > _MOST_WRONG_SETS:
        mistakes = [mistake for mistake in mistakes if len(right ^ set(mistake.value)) == 1]
    solution.expected = _printed(exercise.label(right))
    solution.wrong_answers = [
        WrongAnswer(_printed(exercise.label(value)), diagnosis) for value, diagnosis in mistakes
    ]
    if exercise.tolerance > _NEGLIGIBLE_TOLERANCE:
        solution.remark = _("The check allows an error of {error:.2g}.", error=exercise.tolerance)


def _wrong_results(exercise: Exercise, case: Case, right: Any) -> dict[str, str]:
    """The printed result of each mistake that shows on this case, by its diagnosis."""
    results = {}
    for diagnosis, mistake in exercise.mistakes.items():
        result = run(mistake, case).result
        if not same(result, right, exercise.tolerance):
            results[diagnosis] = _printed(result)
    return results


def _clearest_cases(diagnosis: str, wrong_results: list[dict[str, str]]) -> list[int]:
    """The positions of the cases on which the fewest other mistakes give this one's result."""
    n_alike = {
        position: list(results.values()).count(results[diagnosis])
        for position, results in enumerate(wrong_results)
        if diagnosis in results
    }
    fewest = min(n_alike.values())
    return [position for position, count in n_alike.items() if count == fewest]


def _fill_function(solution: Solution, exercise: Exercise) -> None:
    """Show each mistake on a hand-made case that tells it from the others, and use few cases."""
    assert exercise.cases is not None
    cases = exercise.cases.by_hand()
    right_results = [run(exercise.solve, case).result for case in cases]
    wrong_results = [
        _wrong_results(exercise, case, right)
        for case, right in zip(cases, right_results, strict=True)
    ]
    parameters = list(inspect.signature(exercise.solve).parameters)

    to_show = {
        diagnosis: _clearest_cases(diagnosis, wrong_results) for diagnosis in exercise.mistakes
    }
    while to_show:
        # The next example is the first of the cases that suit the most remaining mistakes.
        best = statistics.mode(sorted(chain.from_iterable(to_show.values())))
        arguments = spell_out(dict(zip(parameters, cases[best], strict=True)))
        solution.examples.append(Example(arguments, _printed(right_results[best])))
        shown = [diagnosis for diagnosis, positions in to_show.items() if best in positions]
        for diagnosis in shown:
            answer = wrong_results[best][diagnosis]
            solution.wrong_answers.append(WrongAnswer(answer, diagnosis, len(solution.examples)))
            del to_show[diagnosis]


def _fill_task(solution: Solution, task: Task) -> None:
    """Run our solution, and see what each mistake would give with its model and its rows."""
    # The solution ends by calling its check, so a stand-in for the check receives its work.
    with patch.object(task, "check") as check:
        task.solve()
    [answer] = check.call_args.args
    keywords = dict(check.call_args.kwargs)
    work = Work(keywords.pop("model"), keywords.pop("train"), keywords.pop("test"), keywords)

    solution.expected = _printed_roughly(answer)
    solution.remark = _(
        "The numbers are those of our solution. Another sound model or split gives others, and "
        "passes too."
    )
    as_compared = task.read(answer)
    if not same(answer, as_compared, task.tolerance):
        solution.remark += " " + _(
            "The wrong answers are in the form that the check compares, in which ours is `{ours}`.",
            ours=_printed_roughly(as_compared),
        )
    solution.wrong_answers = [
        WrongAnswer(_printed_roughly(mistake(work)), diagnosis)
        for diagnosis, mistake in task.mistakes.items()
    ]


def _solution(exercise: Exercise, statement: Statement) -> Solution:
    heading = statement.heading
    if exercise.id not in heading:
        heading = _("Exercise {id}: your turn", id=exercise.id)
    text = without_links(statement.text)
    if statement.given:
        text += f"\n\n```python\n{statement.given}\n```"
    solution = Solution(
        id=exercise.id,
        heading=heading,
        statement=text,
        code=exercise.solution().code,
        takeaway=exercise.takeaway,
        hints=list(exercise.hints),
    )
    if exercise.cases:
        _fill_function(solution, exercise)
    elif isinstance(exercise, Task):
        _fill_task(solution, exercise)
        if up_to_last_question_mark := re.match(r"(?s).*\?[^ \n]*", statement.after):
            solution.question = up_to_last_question_mark[0]
    else:
        _fill_value(solution, exercise)
    return solution


@_quietly()
def solutions(lesson: Lesson) -> list[Solution]:
    """A lesson's solutions, in its order. This takes some seconds, since a task fits its model."""
    exercises = {exercise.id: exercise for exercise in exercises_of(lesson.id)}
    return [
        _solution(exercises[exercise_id], statement)
        for exercise_id, statement in statements(lesson).items()
    ]
