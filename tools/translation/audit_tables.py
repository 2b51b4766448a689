"""The manual's tables of an audit's options and findings, written from their records."""

from helpers._core.language import _, flag, translated
from helpers._core.options import Option, options_of
from helpers.auditing.findings.catalogue import CHECKS
from helpers.auditing.options import AuditOptions
from tools.lessons.generated import Writers


def _on_the_command_line(option: Option) -> str:
    if option.about.kind == "python only":
        return _("There is no flag.")
    if option.about.kind == "on or off":
        return f"`{flag(option.name)}`, `{flag(f'no_{option.name}')}`"
    if option.about.placeholder is None:
        return f"`{flag(option.name)}`"
    return f"`{flag(option.name)} {option.about.placeholder}`"


def _options_table() -> str:
    rows = [_("| In Python | On the command line | Meaning |"), "|---|---|---|"]
    for option in options_of(AuditOptions):
        meaning = translated(option.about.text)
        rows.append(f"| `{option.name}` | {_on_the_command_line(option)} | {meaning} |")
    return "\n".join(rows)


def _findings_table() -> str:
    rows = [_("| Code | Raised when |"), "|---|---|"]
    rows += [f"| `{check.code}` | {translated(check.rule)} |" for check in CHECKS]
    return "\n".join(rows)


AUDIT_TABLES: Writers = {"options": _options_table, "findings": _findings_table}
