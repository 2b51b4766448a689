"""What each slide of a lesson says, and in which order."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from string import ascii_uppercase

from helpers._core.language import _, translated
from helpers.lessons import PARTS, Lesson
from tools.kit import reading
from tools.kit.figures import Figure, figures
from tools.kit.markup import literal, without_links
from tools.kit.reviews import Assertion, assertions
from tools.kit.teaching import teaching
from tools.kit.votes import Vote, votes


@dataclass
class Slide:
    """`layout` is one of `theme.LAYOUTS`, and the other fields fill its places. Text is Markdown."""

    layout: str
    kicker: str
    title: str
    body: str = ""
    options: list[str] = field(default_factory=list)
    table: list[list[str]] = field(default_factory=list)
    code: str = ""
    figure: Figure | None = None
    notes: list[str] = field(default_factory=list)


def _misconceptions(lesson: Lesson, about: str = "") -> list[str]:
    """All of them, or those that name an exercise as their cure."""
    return [
        _(
            "Expect this belief: “{belief}”. What to show: {cure}.",
            belief=translated(belief),
            cure=translated(cure),
        )
        for belief, cure in teaching(lesson).misconceptions.items()
        if about in cure
    ]


def _debrief(lesson: Lesson) -> str:
    return "\n".join(f"1. {translated(question)}" for question in teaching(lesson).debrief)


def _figure(lesson: Lesson, figure: Figure) -> Slide:
    before, after = reading.around(lesson, figure.position)
    kicker = reading.section(lesson, figure.position)
    if figure.live:
        kicker = _("Try it in the notebook: {section}", section=kicker)
    notes = [before, _("In the picture: {alt}", alt=literal(figure.alt)), after]
    title = literal(figure.title)
    if figure.aspect < 1.45 and figure.alt != figure.title:  # there is room to say what it shows
        body = literal(figure.alt)
        return Slide("Figure and text", kicker, title, body, figure=figure, notes=notes)
    return Slide("Figure", kicker, title, figure=figure, notes=notes)


def _vote(lesson: Lesson, vote: Vote) -> Iterator[Slide]:
    letters = dict(zip(vote.options, ascii_uppercase, strict=False))
    answer = _("The answer is {letter}: {right}", letter=letters[vote.right], right=vote.right)
    replies = [
        _("To those who chose {letter} ({wrong}): {say}", letter=letters[o], wrong=o, say=say)
        for o, say in vote.options.items()
        if say
    ]
    kicker = _("Exercise {id}", id=vote.id)
    yield Slide(
        "Vote on a table" if vote.table else "Vote on code" if vote.code else "Vote",
        kicker,
        _("Vote before you run anything"),
        vote.question,
        list(vote.options),
        vote.table,
        vote.code,
        notes=[
            _("Count the hands for each option, then ask one person from each side for a reason."),
            *_misconceptions(lesson, vote.id),
            answer,
        ],
    )
    yield Slide("Answer", kicker, answer, vote.takeaway, notes=[*replies, vote.then])


def _verdict(assertion: Assertion) -> str:
    if assertion.faulty:
        return _("Statement {n} is faulty", n=assertion.number)
    return _("Statement {n} is sound", n=assertion.number)


def _middle(lesson: Lesson) -> list[Slide]:
    """Figures, votes and a report's statements, as they come in the notebook."""
    placed = [(figure.position, _figure(lesson, figure)) for figure in figures(lesson)]
    placed += [(vote.position, slide) for vote in votes(lesson) for slide in _vote(lesson, vote)]
    verdicts = []
    for a in assertions(lesson):
        title = _("Would you sign statement {n}?", n=a.number)
        notes = [_("Count the hands, and keep the verdict for later."), _verdict(a), a.why]
        options = [_("Yes, it is sound"), _("No, it is faulty")]
        kicker = reading.section(lesson, a.position + 1)
        placed.append((a.position, Slide("Vote", kicker, title, a.text, options, notes=notes)))
        wait = _("Show the verdicts only when the class has finished its proofs.")
        body = f"*“{a.text}”*\n\n{a.why}"
        verdicts.append(Slide("Text", _("The verdicts"), _verdict(a), body, notes=[wait]))
    return [slide for position, slide in sorted(placed, key=lambda pair: pair[0])] + verdicts


def storyboard(lesson: Lesson) -> list[Slide]:
    """The lesson's slides."""
    opening, name = reading.opening(lesson), translated(lesson.title)
    cover = _("Lesson {id}, about {minutes} minutes", id=lesson.id, minutes=lesson.minutes)
    close = [_("Close with these questions:"), _debrief(lesson)]
    ask = _("Let the class answer in its own words first. The lesson comes back to this question.")
    listen = _(
        "Give pairs three minutes, then hear two of them. These questions have no single right "
        "answer, so ask for the reason."
    )
    return [
        Slide(
            "Cover",
            translated(PARTS[lesson.part]),
            name,
            cover,
            notes=[*_misconceptions(lesson), *close],
        ),
        Slide("Text", name, reading.question(lesson), opening.story, notes=[ask]),
        Slide("Text", name, _("The aims"), opening.aims, notes=[without_links(opening.rest)]),
        *_middle(lesson),
        Slide("Text", name, _("Takeaways"), reading.takeaways(lesson), notes=_misconceptions(lesson)),
        Slide("Text", name, _("In your own work"), _debrief(lesson), notes=[listen, *close]),
    ]
