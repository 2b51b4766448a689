"""One learner's progress, lesson by lesson."""

from helpers._core.checks import clauses
from helpers._core.language import _, translated
from helpers.cli.records import Record
from helpers.exercises import exercises_of
from helpers.exercises.self_tests import LESSON_OF, score_words
from helpers.lessons import LESSONS, SELF_TESTS


def progress_report(record: Record) -> str:
    """One line per lesson, then the total, the scores of the self-tests, and any notes."""
    headings = {key: f"{key}. {translated(lesson.title)}" for key, lesson in LESSONS.items()}
    width = max(len(heading) for heading in headings.values())
    lines = []
    n_passed = n_offered = 0
    for lesson, heading in headings.items():
        ids = [item.id for item in exercises_of(lesson)]
        passed = [exercise_id for exercise_id in ids if exercise_id in record.passed]
        to_retry = [exercise_id for exercise_id in ids if exercise_id in record.to_retry]
        details = _details(passed, to_retry)
        lines.append(f"{heading:<{width}}  {len(passed)}/{len(ids)}  {details}".rstrip())
        n_passed += len(passed)
        n_offered += len(ids)
    total = _(
        "{passed} of {offered} exercises passed. Save a notebook for its answers to count.",
        passed=n_passed,
        offered=n_offered,
    )
    scores = [
        score_words()["score"].format(form=form, right=record.score(form), n=len(LESSON_OF))
        for form in SELF_TESTS
        if form in record.missed
    ]
    return "\n".join([*lines, "", total, *scores, *record.notes])


def _details(passed: list[str], to_retry: list[str]) -> str:
    details = []
    if passed:
        details.append(_("passed: {ids}", ids=", ".join(passed)))
    if to_retry:
        details.append(_("to retry: {ids}", ids=", ".join(to_retry)))
    return clauses(details)
