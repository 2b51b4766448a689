"""`course audit`."""

import argparse
import re
import sys
from pathlib import Path
from typing import Any

from helpers import auditing
from helpers._core.checks import listing
from helpers._core.language import _, flag, refusal
from helpers.auditing.findings import CODES
from helpers.auditing.findings.gate import ANY, Gate
from helpers.auditing.inputs.loading import DataFile
from helpers.auditing.report.saving import check_destination, names_json

_CHOICES = "score positive threshold drop against by time group costs title explain examples"
_FOUND, _NOT_MADE = 3, 4  # exit statuses


def audit(options: argparse.Namespace) -> None:
    def progress(step: str) -> None:
        print(f"{step}...", file=sys.stderr, flush=True)

    if options.json is not None and not names_json(options.json):
        raise refusal("{path} must end in .json.", path=options.json)
    paths = [path for path in (options.out, options.json) if path is not None]
    for path in paths:
        check_destination(path)
    progress(_("Reading {file}", file=options.file))
    given = {name: value for name, value in vars(options).items() if value is not None}
    file = DataFile(options.file, {name: given[name] for name in _reading() if name in given})
    choices = {name: given[name] for name in _CHOICES.split() if name in given}
    report = auditing.audit(file, options.target, progress=progress, **choices)
    for path in paths:
        report.save(path)
    print("", report, "", sep="\n")
    for path in paths:
        print(_("The report is in {path}", path=path))
    _stop_at(report._gate(options.fail_on))


def _stop_at(gate: Gate) -> None:
    """End with the status that `--fail-on` promises, and say why."""
    for check in gate.not_made:
        facts = {"code": check.code, "reason": check.text}
        if check.status == "partial":
            told = _("course: {code!r} was checked only in part. {reason}", **facts)
        else:
            told = _("course: {code!r} could not be checked. {reason}", **facts)
        print(told, file=sys.stderr)
    if gate.found:
        codes = listing((check.code for check in gate.found), len(CODES))
        print(_("course: the audit fails on {codes}.", codes=codes), file=sys.stderr)
        sys.exit(_FOUND)
    if gate.not_made:
        sys.exit(_NOT_MADE)


class _Once(argparse.Action):
    """Store an option's value, and refuse a second one, which would silently replace it."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        if getattr(namespace, self.dest) is not self.default:
            raise argparse.ArgumentError(self, _("It was given twice, and takes one value."))
        setattr(namespace, self.dest, values)


def _codes(text: str) -> list[str]:
    codes = re.findall(r"[^,\s]+", text.lower().replace("-", "_"))
    if not codes or not set(codes) <= {*CODES, ANY}:
        raise argparse.ArgumentTypeError(
            _(
                "{text!r} is not a list of findings among {codes}.",
                text=text,
                codes=listing([*CODES, ANY], 99),
            )
        )
    return codes


def _costs(text: str) -> dict[str, float]:
    pairs = [pair.partition("=") for pair in re.split(r"[,;\s]+(?=f[pn])", text.strip().lower())]
    if sorted(name.strip() for name, _sign, _cost in pairs) != ["fn", "fp"]:
        raise argparse.ArgumentTypeError(
            _("{text!r} does not give a false alarm and a miss, as fp=1,fn=4 does.", text=text)
        )
    return {name.strip(): _number(cost.strip(" €$£")) for name, _sign, cost in pairs}


def _number(text: str) -> float:
    if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
        raise argparse.ArgumentTypeError(
            _("The comma in {text!r} is unclear: write it without one.", text=text)
        )
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise argparse.ArgumentTypeError(
            _("{text!r} is not a number such as 0.3.", text=text)
        ) from None


def _repeatable(metavar: str, about: str) -> dict[str, Any]:
    return {"action": "append", "metavar": metavar, "help": about}


def _reading() -> dict[str, dict[str, Any]]:
    """The options of `read_table`."""
    return {
        "sep": {"help": _("the separator: one character, tab or space")},
        "decimal": {"choices": [".", ","], "metavar": "MARK", "help": _("the decimal mark")},
        "encoding": {"help": _("if not UTF-8, such as cp1252 for a file from Excel")},
        "quotes": {"choices": ["text", "enclose"], "help": _("plain characters, or around cells")},
        "sheet": {"help": _("the worksheet's name")},
        "header": {"type": int, "metavar": "LINE", "help": _("the line of column names, from 1")},
        "no_header": {"action": "store_true", "help": _("name them 'column 1', 'column 2'...")},
        "skip_footer": {"type": int, "metavar": "N", "help": _("how many last rows to drop")},
        "date_order": {"choices": ["dmy", "mdy"]},
        "missing": _repeatable("TEXT", _("a spelling of missing; repeatable")),
        "text": _repeatable("COL", _("a column to keep as text; repeatable")),
        "dates": _repeatable("COL", _("a column whose numbers are dates; repeatable")),
    }


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.register("action", None, _Once)
    add = parser.add_argument
    add(
        "file",
        type=Path,
        metavar="FILE",
        help=_("a CSV, JSON Lines or Parquet file, or a workbook"),
    )
    add("--target", required=True, metavar="COL", help=_("the column of true labels"))
    about = _("the column of scores, or one per class; without it, a reference model is fitted")
    add("--score", **_repeatable("COL", about))
    add("--positive", metavar="LABEL", help=_("the class to find"))
    add("--threshold", type=_number, help=_("default: the best for the costs, or 0.5"))
    add("--drop", default=[], **_repeatable("COL", _("a column to leave out; repeatable")))
    add("--out", type=Path, default=Path("report.html"), help=_("default: report.html"))
    add("--json", type=Path, metavar="FILE", help=_("also write the numbers as data"))
    about = _(
        "end with status 3 if one of these findings (or any) is raised, and 4 if one of these "
        "checks was not made in full"
    )
    add("--fail-on", type=_codes, action="extend", default=[], metavar="CODE,...", help=about)
    add("--title", help=_("the heading of the page"))
    about = _("compute importances and SHAP values, as by default")
    add("--explain", action=argparse.BooleanOptionalAction, help=about)
    about = _("show this many single rows, with their values and true labels (default: none)")
    add("--examples", type=int, metavar="N", help=about)
    add = parser.add_argument_group(_("for a sign-off")).add_argument
    add("--against", metavar="COL", help=_("the scores of the model to beat"))
    add("--by", default=[], **_repeatable("COL", _("a column of segments; repeatable")))
    add("--time", metavar="COL", help=_("the date of each row"))
    add("--group", metavar="COL", help=_("the customer or other group of each row"))
    add("--costs", type=_costs, metavar="fp=1,fn=4", help=_("of a false alarm, and of a miss"))
    group = parser.add_argument_group(_("when the file is ambiguous"))
    for name, settings in _reading().items():
        group.add_argument(flag(name), **settings)
