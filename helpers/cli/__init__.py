"""The `course` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from helpers._core.language import _, options_as_flags
from helpers.cli import audit_command, commands
from helpers.cli.workspace import DEFAULT_FOLDER


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("course", description=_("Evaluate & Explain, the course."))
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: object, about: str) -> argparse.ArgumentParser:
        made = subparsers.add_parser(name, help=about, description=about)
        made.set_defaults(run=run)
        return made

    about = _("Copy the lessons to your folder, never overwriting a file, and open JupyterLab.")
    start = command("start", commands.start, about)
    start.add_argument("--port", type=int, default=8888, help=_("the first port to try"))
    start.add_argument("--no-browser", action="store_true", help=_("only print the address"))
    start.add_argument("--copy-only", action="store_true", help=_("do not open JupyterLab"))
    about = _(
        "Set your saved copy of a lesson aside, and restore a fresh one. Save and close it first."
    )
    reset = command("reset", commands.reset, about)
    reset.add_argument(
        "lesson", metavar="NN", help=_("the lesson's number, such as 02, or a self-test's letter")
    )
    about = _("Show the exercises passed, from the notebooks saved in your folder or by a class.")
    progress = command("progress", commands.show_progress, about)
    about = _("your folder (default: this one if it holds lessons, or {name})", name=DEFAULT_FOLDER)
    for made in (start, reset):
        made.add_argument("folder", nargs="?", type=Path, metavar="DIR", help=about)
    about = _("your folder, as for start; or the learners' folders, or one that holds them all")
    progress.add_argument("folders", nargs="*", type=Path, metavar="DIR", help=about)
    progress.add_argument("--csv", type=Path, metavar="FILE", help=_("also write the table here"))
    command("data", commands.data, _("Download the real rental listings (1.5 MB)."))
    about = _(
        "Write the course's analysis of your own file as one HTML page. Nothing leaves the machine."
    )
    audit_command.add_options(command("audit", audit_command.audit, about))
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command. A failure prints its cause, without a traceback."""
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # labels and paths may lie outside its encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with options_as_flags():
            options.run(options)
    except (OSError, ValueError) as error:
        sys.exit(f"course: {error}")
    except MemoryError:
        sys.exit(_("course: out of memory. Try fewer rows or columns."))
    except Exception as error:
        sys.exit(_("course: unexpected {kind}: {error}", kind=type(error).__name__, error=error))
    except KeyboardInterrupt:
        sys.exit(_("course: interrupted."))
