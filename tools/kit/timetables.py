"""Timetables for a class. Only the order of the work is chosen here: the catalogue sets the clock.

Usage: python -m tools.kit.timetables, to print the tables that docs/trainers.md shows.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from helpers._core.checks import clauses
from helpers._core.language import _, translated
from helpers.lessons import LESSONS, SELF_TEST_MINUTES, SELF_TESTS

SPARE = Fraction(1, 5)  # of each session
START = 9 * 60
PAUSES = [15, 60, 15]  # the minutes between the sessions of a day


class Work(NamedTuple):
    """Something to do, and its minutes."""

    title: str
    minutes: int


def _work(key: str) -> Work:
    if key == "hello":
        return Work(_("Introductions and set-up check"), 10)
    if key in SELF_TESTS:
        return Work(_("Self-test {form}", form=key), SELF_TEST_MINUTES)
    return Work(f"{key}. {translated(LESSONS[key].title)}", LESSONS[key].minutes)


class Timetable(NamedTuple):
    """Work is a lesson's id, a form or `hello`, with spaces between. A day lists its sessions."""

    title: str
    about: str
    before: str
    days: Sequence[Sequence[str]]
    after: str


def plans() -> list[Timetable]:
    """The timetables, from the shortest."""
    return [
        Timetable(
            _("Half a day"),
            _(
                "This asks only whether a model is any good. Precision and ROC curves are "
                "homework, and there are no explanations, so most of the self-test is about "
                "lessons that it leaves out."
            ),
            before="A 00",
            days=[["01 02", "03 04"]],
            after="05 06 B",
        ),
        Timetable(
            _("One day"),
            _(
                "With its homework, this is the core path. It skips precision, ROC curves, "
                "calibration, costs and intervals. Say so, and point to lessons 05 to 09b."
            ),
            before="A 00 01 02",
            days=[["hello 03 04", "10", "11 12", "14 14b"]],
            after="13 15 16 B",
        ),
        Timetable(
            _("Three days"),
            _(
                "With its homework, this is the whole course. For lesson 20, learners can bring "
                "a file of their own."
            ),
            before="A 00 01 02",
            days=[
                ["hello 03 04", "05", "06 07", "07b 08"],
                ["09 09b", "09r", "10 11", "12 13"],
                ["14 14b", "15", "16 19", "20 B"],
            ],
            after="16b 17 18 19r",
        ),
    ]


def minutes(work: str) -> int:
    """The time that this work takes, with none to spare."""
    return sum(_work(key).minutes for key in work.split())


def listed(work: str) -> str:
    """The titles of this work."""
    return clauses(_work(key).title for key in work.split())


def clock(minute: int) -> str:
    """A time of day, from the minutes since midnight."""
    return _("{hours}:{minutes}", hours=f"{minute // 60:02}", minutes=f"{minute % 60:02}")


def slots(day: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """The start and end of each session, on multiples of five minutes, and its work."""
    start = START
    for position, work in enumerate(day):
        start += PAUSES[position - 1] if position else 0
        end = start + 5 * math.ceil(minutes(work) / (1 - SPARE) / 5)
        yield start, end, work
        start = end


def _table(day: Sequence[str], heading: str) -> str:
    rows = [_("| Time | {what} | Minutes to spare |", what=heading), "|---|---|---|"]
    for position, (start, end, work) in enumerate(slots(day)):
        if position:
            length = PAUSES[position - 1]
            pause = _("Lunch") if length == max(PAUSES) else _("Break")
            rows.append(f"| {clock(start - length)}–{clock(start)} | *{pause}* | |")
        spare = end - start - minutes(work)
        rows.append(f"| {clock(start)}–{clock(end)} | {listed(work)} | {spare} |")
    return "\n".join(rows)


def _blocks(level: int) -> Iterator[str]:
    yield _(
        "Each session keeps at least a fifth of its time free for questions and delays, and no "
        "lesson comes before one that it builds on. The durations are estimates, and have not been "
        'timed with a class. They leave out the "Your turn" tasks, which suit those who finish '
        "early."
    )
    yield _(
        'When you fall behind, set the "write a function" exercises as homework. Keep the '
        '"predict, then run" ones: take a vote before anybody runs the cell.'
    )
    for plan in plans():
        yield f"{'#' * level} {plan.title}"
        yield plan.about
        yield _(
            "**Beforehand, {n} minutes:** {work}.", n=minutes(plan.before), work=listed(plan.before)
        )
        for number, day in enumerate(plan.days, start=1):
            yield _table(day, _("Day {n}", n=number) if len(plan.days) > 1 else _("What"))
        yield _(
            "**Afterwards, {n} minutes:** {work}.", n=minutes(plan.after), work=listed(plan.after)
        )


def timetables(level: int) -> str:
    """All the timetables in Markdown, under headings of this level."""
    return "\n\n".join(_blocks(level)) + "\n"


if __name__ == "__main__":
    print(timetables(level=3), end="")
