"""An audit's result, shown in a notebook, or written as one page or as data."""

import copy
import json
import os
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import jinja2
import matplotlib.style
import pandas as pd
from IPython.display import HTML

from helpers._core.checks import listing
from helpers._core.display import show
from helpers._core.files import write_whole
from helpers._core.language import _, language_code, refusal, translated
from helpers.auditing.evidence import Evidence, Exhibits
from helpers.auditing.evidence.attempts import Failed, attempt
from helpers.auditing.findings.gate import Gate, gate
from helpers.auditing.findings.outcomes import Finding
from helpers.auditing.findings.verdict import Verdict, verdict
from helpers.auditing.report import evaluation, explanation, use
from helpers.auditing.report.data import as_data
from helpers.auditing.report.saving import check_destination, names_json
from helpers.auditing.report.summary import no_fault, subject, summary
from helpers.auditing.report.tips import tips
from helpers.lessons import LESSONS, edition_folder


@dataclass(frozen=True)
class Section:
    """A part of the report. Each block is a paragraph, a Table, a list of Pictures or a figure."""

    title: str
    lesson: str
    needs: str  # what to say in a notebook, if it has no blocks
    blocks: list[Any]


@dataclass(frozen=True)
class Opening:
    """What a reader meets first."""

    verdict: Verdict | None
    subject: str
    summary: dict[str, str]
    cautions: list[str]
    no_fault: str | None


def _address(lesson: str) -> str:
    """A lesson in the reader's language, as seen from a notebook in either edition's folder."""
    below = edition_folder(Path()) / LESSONS[lesson].path.name
    return below.as_posix() if below.exists() else below.name


def _template(name: str) -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.globals.update(
        lessons=LESSONS, address=_address, _=_, translated=translated, lang=language_code()
    )
    return environment.get_template(name)


@dataclass(frozen=True, repr=False)
class Report:
    """What `audit` returns: `.findings`, `.metrics`, `.to_dict()`, `.show()` and `.save()`."""

    _opening: Opening
    _checks: list[Finding]
    _tips: list[str]
    _sections: dict[str, Section]
    _metrics: pd.DataFrame
    _data: dict[str, Any]

    @property
    def findings(self) -> dict[str, str]:
        """The faults found, gravest first, from their code to their description."""
        return {check.code: check.text for check in self._checks if check.status == "found"}

    @property
    def metrics(self) -> pd.DataFrame:
        """The table of `metric_intervals`, for the positive class at the report's threshold."""
        return self._metrics.copy()

    def to_dict(self) -> dict[str, Any]:
        """Everything as plain data, which `json.dumps` accepts. `"format"` numbers its layout."""
        return copy.deepcopy(self._data)

    def _gate(self, codes: Collection[str]) -> Gate:
        """For `--fail-on`."""
        return gate(self._checks, codes)

    def __repr__(self) -> str:
        opening = self._opening
        lines = [] if opening.verdict is None else [opening.verdict.text]
        lines.append(" ".join([opening.subject, *opening.cautions]))
        lines += [f"{question} {answer}" for question, answer in opening.summary.items()]
        if opening.no_fault is not None:
            lines.append(opening.no_fault)
        lines += [
            _("- {title}. {text} (Lesson {lesson})", title=c.title, text=c.text, lesson=c.lesson)
            for c in self._checks
            if c.status == "found"
        ]
        lines += [_("Remark: {text}", text=c.text) for c in self._checks if c.status == "remark"]
        if partial := [c.name for c in self._checks if c.status == "partial"]:
            lines.append(_("Checked in part: {checks}.", checks=", ".join(partial)))
        if unchecked := [c.name for c in self._checks if c.status == "unchecked"]:
            lines.append(_("Not checked: {checks}.", checks=", ".join(unchecked)))
        return "\n".join([*lines, *self._tips])

    def _repr_html_(self) -> str:
        parts: Any = _template("parts.html").module
        opening = parts.verdict(self._opening) + parts.opening(self._opening)
        findings = parts.findings(self._checks, self._opening.no_fault, True)
        return parts.plain(opening + findings + parts.tips(self._tips))

    def show(self, section: str) -> None:
        """Display one section in a notebook.

        They are comparison, costs, segments, time, shift, examples, baselines, confusion, curves,
        calibration, intervals, importance, shap and method.
        """
        if section not in self._sections:
            raise refusal(
                "Unknown section {section!r}: there are {sections}.",
                section=section,
                sections=listing(self._sections, 20),
            )
        parts: Any = _template("parts.html").module
        for block in self._sections[section].blocks or [self._sections[section].needs]:
            show(HTML(parts.plain(parts.piece(block))))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained HTML page or, if the name ends in .json, `to_dict()`.

        It replaces an earlier report, and nothing else.
        """
        path = Path(path).expanduser()
        check_destination(path)
        if names_json(path):
            text = json.dumps(self._data, indent=2, ensure_ascii=False, allow_nan=False)
        else:
            text = _template("page.html").render(
                title=self._data["title"],
                day=self._data["date"],
                opening=self._opening,
                checks=self._checks,
                sections={key: part for key, part in self._sections.items() if part.blocks},
            )
        write_whole(path, text.encode())


def _plans(evidence: Evidence, exhibits: Exhibits) -> dict[str, tuple[Any, ...]]:
    """For each section: its title, its lesson, what it needs, its maker and the arguments."""
    scores, shares = evidence.scores, exhibits.contributions
    model = _("Not shown: this needs a model or a table of features, and {option.explain:True}.")
    single_rows = _(
        "Not shown: this needs a model or a table of features, and {option.examples:3}."
    )
    return {
        "comparison": (
            _("Against the model to beat"), "09b", _("Not shown: this needs {option.against}."),
            use.comparison, evidence,
        ),
        "costs": (
            _("Costs"), "08", _("Not shown: this needs {option.costs}."), use.costs, evidence,
        ),
        "segments": (
            _("Segments"), "09b", _("Not shown: this needs {option.by}."),
            use.parts, evidence, evidence.segments,
        ),
        "time": (
            _("Over time"), "09b", _("Not shown: this needs {option.time}."),
            use.parts, evidence, evidence.periods,
        ),
        "shift": (
            _("Inputs, since training"), "09b",
            _("Not shown: this needs the training rows, or a split in time or by group."),
            use.shift, evidence,
        ),
        "examples": (
            _("Single decisions"), "19", single_rows, explanation.examples, scores, shares,
        ),
        "baselines": (_("Baselines"), "03", "", evaluation.baselines, scores),
        "confusion": (_("Confusion matrix"), "01", "", evaluation.confusion, scores),
        "intervals": (_("Intervals"), "09", "", evaluation.intervals, scores),
        "curves": (_("Threshold curves"), "06", "", evaluation.curves, scores, exhibits.bands),
        "calibration": (_("Calibration"), "07", "", evaluation.calibration, scores),
        "importance": (
            _("Permutation importance"), "12", model,
            explanation.importance, scores, exhibits.shuffles,
        ),
        "shap": (_("SHAP"), "15", model, explanation.shap, scores, shares),
        "method": (_("Method"), "", "", list, evidence.notes),
    }  # fmt: skip


def write_report(
    evidence: Evidence, findings: list[Finding], exhibits: Exhibits, title: str | None
) -> Report:
    """Draw each section. One that fails says so in its place."""
    sections, cautions, failures = {}, list(evidence.cautions), []
    with matplotlib.style.context("helpers.course"):
        for key, (name, lesson, needs, *plan) in _plans(evidence, exhibits).items():
            blocks = attempt(*plan)
            if isinstance(blocks, Failed):
                failures.append(blocks)
                cautions.append(_("The section {title!r} could not be made.", title=name))
                blocks = [_("This section failed with a {kind}.", kind=blocks.kind)]
            sections[key] = Section(name, lesson, needs, blocks)
    title = _("Audit of a classifier") if title is None else str(title)
    asked = [finding for finding in findings if finding.status != "not_asked"]
    decision = verdict(evidence, asked)
    opening = Opening(
        verdict=decision,
        subject=subject(evidence),
        summary=summary(evidence, asked),
        cautions=cautions,
        no_fault=no_fault(asked),
    )
    data = as_data(evidence, asked, decision, exhibits, title, date.today().isoformat())
    next_steps = tips(evidence, exhibits, failures)
    return Report(opening, findings, next_steps, sections, evidence.scores.intervals, data)
