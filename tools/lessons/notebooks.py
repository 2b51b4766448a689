"""Turn lesson sources into stored notebooks.

Usage: python -m tools.lessons.notebooks [NN ...] [--lang CODE]

Without numbers, only the lessons whose source has changed are built, and run if their code has.
Without a language, every edition is built. Storing a lesson that was run needs the real listings.
"""

import argparse
import sys
import time
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from helpers import rentals_are_real
from helpers._core.language import in_language, language_code, languages
from helpers.lessons import edition_folder
from tools.lessons.running import describe_figures, execute, faults
from tools.lessons.sources import SOURCES, read_source


def notebook_path(source: Path) -> Path:
    """Where the notebook made from this source is stored, in the reader's language."""
    return edition_folder() / f"{source.stem}.ipynb"


def has_drifted(source: Path) -> bool:
    """Whether the stored notebook is missing or differs from its source, outputs apart."""

    def without_outputs(notebook: NotebookNode) -> list[tuple[object, ...]]:
        return [(cell.id, cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]

    if not notebook_path(source).exists():
        return True
    stored = nbformat.read(notebook_path(source), as_version=4)
    return without_outputs(stored) != without_outputs(read_source(source))


def _code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _same_code(cell: NotebookNode, stored: NotebookNode) -> bool:
    """Whether a cell would give its stored outputs. The words of its alt text do not matter."""
    return cell.source == stored.source and cell.metadata.keys() == stored.metadata.keys()


def with_stored_outputs(source: Path) -> NotebookNode | None:
    """The lesson with the outputs that are stored, or None if its code has changed since."""
    if not notebook_path(source).exists():
        return None
    notebook = read_source(source)
    cells = _code_cells(notebook)
    stored_cells = _code_cells(nbformat.read(notebook_path(source), as_version=4))
    if len(cells) != len(stored_cells):
        return None
    for cell, stored in zip(cells, stored_cells, strict=True):
        if not _same_code(cell, stored):
            return None
        cell.update(outputs=stored.outputs, execution_count=stored.execution_count)
        describe_figures(cell)
    return notebook


def build(source: Path, *, store: bool, reuse_outputs: bool) -> bool:
    """Build one lesson, and print how it went. Return whether it has no fault."""
    start = time.perf_counter()
    name = f"{source.stem} ({language_code()})"
    notebook = with_stored_outputs(source) if reuse_outputs else None
    if notebook is None:
        if store and not rentals_are_real():
            print(
                f"{name} must be run, and stored outputs come from the real listings: "
                "run `course data` first."
            )
            return False
        try:
            notebook = execute(read_source(source))
        except CellExecutionError as error:
            print(f"{source.stem} failed:\n{error}")
            return False

    problems = list(faults(notebook))
    if store and not problems:
        nbformat.write(notebook, notebook_path(source))
    print(f"{name}: {time.perf_counter() - start:.0f} s", *problems, sep="\n  ")
    return not problems


def main() -> None:
    """Build the lessons named on the command line, or those that have changed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", metavar="NN")
    parser.add_argument("--dry-run", action="store_true", help="run, but store nothing")
    parser.add_argument("--lang", choices=languages(), help="build this edition alone")
    options = parser.parse_args()
    if unknown := set(options.numbers) - set(SOURCES):
        parser.error(f"no lesson numbered {', '.join(sorted(unknown))}")

    editions = [options.lang] if options.lang else languages()
    reuse_outputs = not options.numbers and not options.dry_run
    succeeded = []
    for language in editions:
        with in_language(language):
            if options.numbers:
                sources = [SOURCES[number] for number in options.numbers]
            else:
                sources = [source for source in SOURCES.values() if has_drifted(source)]
            for source in sources:
                succeeded.append(
                    build(source, store=not options.dry_run, reuse_outputs=reuse_outputs)
                )
    sys.exit(0 if all(succeeded) else 1)


if __name__ == "__main__":
    main()
