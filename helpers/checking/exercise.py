"""Exercises that check an answer, name the likely mistake, and give hints one at a time."""

import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from helpers._core.checks import listing
from helpers._core.code_words import in_words
from helpers._core.display import Box
from helpers._core.language import Translate, _, as_written
from helpers.checking.cases import Case, Cases
from helpers.checking.comparing import are_words, as_set, is_blank, same
from helpers.checking.quoting import quote, quote_error, spell_out
from helpers.checking.replies import Reply
from helpers.checking.slips import slip_in_results, slip_in_value
from helpers.checking.trials import Trial, run

ANSWER = "answer"  # the context, in a catalogue, of a word that a learner types


@dataclass(kw_only=True, repr=False, eq=False)
class Exercise:
    """One exercise: `.check(answer)`, `.hint()` and `.solution()`.

    With `cases`, the answer is a function that must agree with `reference` on each tuple of
    arguments, and `mistakes` maps a diagnosis to a function that makes that mistake. Without, the
    answer is the value that `solve()` returns, and `mistakes` maps a diagnosis to a wrong value or
    a function returning it. A diagnosis made of several lines is translated line by line.
    """

    id: str
    solve: Callable[..., Any]
    hints: Sequence[str]
    mistakes: Mapping[str, Any]
    takeaway: str
    cases: Cases | None = None
    reference: Callable[..., Any] | None = None  # an independent computation, in place of `solve`
    options: Sequence[str] = ()
    tolerance: float = 1e-9
    needs_python: bool = False  # a value that comes from the data, and not from pencil and paper
    translate: Translate = as_written
    _hints_given: int = field(default=0, init=False)

    def __repr__(self) -> str:
        return _("Exercise {id}: use .check(answer), .hint() or .solution()", id=self.id)

    def reworded(self, translate: Translate) -> Self:
        """The exercise in another language. Its `options` stay in English: see `label`."""
        hints = [translate(hint, "") for hint in self.hints]
        mistakes = {}
        for diagnosis, mistake in self.mistakes.items():
            lines = [translate(line, "") for line in diagnosis.splitlines()]
            mistakes[" ".join(lines)] = mistake
        takeaway = translate(self.takeaway, "")
        return replace(self, hints=hints, mistakes=mistakes, takeaway=takeaway, translate=translate)

    def label(self, answer: Any) -> Any:
        """An answer as the reader would type it."""
        return self.translate(answer, ANSWER) if self.options else answer

    def solution_code(self) -> str:
        """The source of the solution, with its strings and comments in the reader's language."""

        def translate_code(text: str, context: str) -> str:
            return self.translate(text, ANSWER if text in self.options else context)

        return in_words(textwrap.dedent(inspect.getsource(self.solve)), translate_code)

    def check(self, answer: Any, *after_comma: Any) -> Box:
        """Say whether the answer is not attempted, wrong or right."""
        if after_comma:  # as in `check(0,754)`
            answer = (answer, *after_comma)
        if is_blank(answer):
            return self._untouched(_how_to_answer())
        return self._check_function(answer) if self.cases else self._check_value(answer)

    def hint(self) -> Box:
        """Show the next hint."""
        self._hints_given = min(self._hints_given + 1, len(self.hints))
        last = self._hints_given == len(self.hints)
        more = _("That was the last hint.") if last else _("Run this again for another.")
        lead = _("Hint {k} of {n}.", k=self._hints_given, n=len(self.hints))
        return Reply("info", lead, f"{self.hints[self._hints_given - 1]} ({more})")

    def solution(self) -> Box:
        """Show a worked solution."""
        text = self.takeaway
        if not self.cases:
            answer = quote(self.label(self.solve()))
            text = _("The answer is `{answer}`.", answer=answer) + f" {text}"
        return Reply("info", _("Solution to {id}.", id=self.id), text, self.solution_code())

    def _check_value(self, answer: Any) -> Box:
        typed = answer
        if self.options:
            answer = self._option_meant_by(typed)
            if answer is None:
                options = listing([self.label(option) for option in self.options], spell=repr)
                return self._wrong(_("Answer with one of {options}.", options=options))
        expected = (self.reference or self.solve)()
        if same(answer, expected, self.tolerance):
            return self._right(self.takeaway)
        for diagnosis, mistake in self.mistakes.items():
            wrong_answer = mistake() if callable(mistake) else mistake
            if same(answer, wrong_answer, self.tolerance):
                return self._wrong(diagnosis)
        if isinstance(expected, set):
            return self._wrong(_how_near(as_set(answer, expected), expected))
        if inspect.isroutine(answer):
            return self._wrong(_("This exercise asks for a value, not for a function."))
        slip = slip_in_value(answer, expected, self.tolerance)
        return self._wrong(slip or _("`{answer}` is not the answer.", answer=quote(typed)))

    def _option_meant_by(self, typed: Any) -> str | None:
        """The option that was typed, in English or in the reader's language."""
        in_english = {option: option for option in self.options}
        translated = {self.label(option): option for option in self.options}
        for spelling, option in (in_english | translated).items():
            if same(typed, spelling, 0):
                return option
        return None

    def _check_function(self, function: Any) -> Box:
        if not callable(function):
            return self._wrong(_("Pass the function itself, without parentheses after its name."))
        trials = []
        for position, case in enumerate(self._cases):
            trial = run(function, case, quiet=position >= self._n_by_hand)
            trials.append(trial)
            if trial.changed_argument is not None:
                return self._wrong(
                    _(
                        "Your function changes its input `{parameters}`, which would spoil it for "
                        "the code that runs next. Work on a copy.",
                        parameters=self._parameters[trial.changed_argument],
                    )
                )
            if trial.error is not None:
                break
        if all(trial.error is None and is_blank(trial.result) for trial in trials):
            advice = _("If you wrote code, make sure that it ends with `return`.")
            return self._untouched(f"{_how_to_answer()} {advice}")
        for trial, case, expected in zip(trials, self._cases, self._expected, strict=False):
            if not same(trial.result, expected, self.tolerance):
                diagnosis = self._diagnose([trial.result for trial in trials])
                return self._wrong(diagnosis) if diagnosis else self._fails_on(case, trial)
        return self._right(self.takeaway)

    def _diagnose(self, results: list[Any]) -> str | None:
        """The likely mistake that gives these results on the hand-made cases, or a slip of form."""
        for diagnosis, mistake in self.mistakes.items():
            if self._come_from(mistake, results):
                return diagnosis
        return slip_in_results(results, self._expected, self.tolerance)

    def _come_from(self, mistake: Callable[..., Any], results: list[Any]) -> bool:
        """Whether the results are those of this wrong function, on every hand-made case."""
        by_hand = self._cases[: self._n_by_hand]
        if len(results) < len(by_hand):  # the learner's function raised an error before the last
            return False
        return all(
            same(result, run(mistake, case).result, self.tolerance)
            for result, case in zip(results, by_hand, strict=False)
        )

    def _fails_on(self, case: Case, trial: Trial) -> Box:
        if trial.error is None:
            cause = _(
                "Your function returns `{result}` here. Work it out by hand:",
                result=quote(trial.result),
            )
        else:
            cause = _(
                "Your function raised `{error}` on this input:", error=quote_error(trial.error)
            )
        return self._wrong(cause, spell_out(dict(zip(self._parameters, case, strict=True))))

    @cached_property
    def _cases(self) -> list[Case]:
        return self.cases() if self.cases else []

    @cached_property
    def _n_by_hand(self) -> int:
        return len(self.cases.by_hand()) if self.cases else 0

    @cached_property
    def _expected(self) -> list[Any]:
        assert self.reference is not None, "A function exercise needs a reference."
        return [self.reference(*case) for case in self._cases]

    @property
    def _parameters(self) -> list[str]:
        return list(inspect.signature(self.solve).parameters)

    def _untouched(self, text: str) -> Box:
        lead = _("Exercise {id} is not attempted yet.", id=self.id)
        return self._verdict("untouched", "quiet", lead, text)

    def _right(self, text: str) -> Box:
        return self._verdict("right", "good", _("✔ Exercise {id} is right.", id=self.id), text)

    def _wrong(self, cause: str, code: str = "") -> Box:
        lead = _("✘ Exercise {id} is not right yet.", id=self.id)
        return self._verdict("wrong", "bad", lead, cause, code)

    def _verdict(self, status: str, tone: str, lead: str, text: str, code: str = "") -> Box:
        return Reply(tone, lead, text, code, {"exercise": {"id": self.id, "status": status}})


def _how_to_answer() -> str:
    return _("Replace the `...` above with your answer, and run the cell again.")


def _how_near(chosen: set[Any] | None, expected: set[Any]) -> str:
    """Count a wrong set's hits and misses, without naming any."""
    if chosen is None:
        if are_words(expected):
            return _("Answer with a set of some of the items offered, each in quotes.")
        return _("Answer with a set of some of the numbers offered, without quotes.")
    return _(
        "How many are right: {right}. Wrong: {wrong}. Still to find: {left}.",
        right=len(chosen & expected),
        wrong=len(chosen - expected),
        left=len(expected - chosen),
    )
