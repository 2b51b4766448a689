"""The two forms of the test to take before and after the course, and the lessons behind them.

Each `form_X` module holds QUESTIONS. The questions at the same place in each form test the same
judgement. A learner's notebook keeps its own copy of their text, so once they are released, no
question or option may change places.
"""

from helpers._core.checks import listing
from helpers._core.language import Translate, refusal, words_of
from helpers._core.signatures import short_signature
from helpers.checking.quizzes import reworded_questions
from helpers.checking.self_tests import LETTERS, UNSURE, SelfTest, score_words
from helpers.exercises import form_a, form_b
from helpers.lessons import LESSONS, SELF_TESTS

__all__ = [
    "LESSON_OF",
    "LETTERS",
    "UNSURE",
    "SelfTest",
    "reworded_form",
    "score_words",
    "self_test",
]

_TAUGHT_IN = "01 02 03 04 05 06 07 07b 08 09 09b 10 11 12 13 14 14b 15 16 19"
# The lesson behind each question, by the question's number.
LESSON_OF = {number: LESSONS[key] for number, key in enumerate(_TAUGHT_IN.split(), start=1)}
_FORMS = {"A": form_a.QUESTIONS, "B": form_b.QUESTIONS}


@short_signature
def self_test(form: str) -> SelfTest:
    """Form "A" or "B" of the test to take before and after the course, to `.check(answers)`.

    >>> self_test("A").check({number: "?" for number in range(1, 21)}).lead
    'Self-test A: 0 of 20 right.'
    """
    name = str(form).upper()
    if name not in _FORMS:
        raise refusal("No form {form!r}: the forms are {forms}.", form=form, forms=listing(_FORMS))
    return reworded_form(name, words_of(f"pages/{SELF_TESTS[name].stem}"))


def reworded_form(form: str, translate: Translate) -> SelfTest:
    """A form in the language that `translate` gives."""
    questions = reworded_questions(_FORMS[form], translate)
    return SelfTest(form, dict(zip(LESSON_OF, questions, strict=True)), LESSON_OF)
