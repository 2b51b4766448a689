"""Turn lesson sources into executed notebooks.

Usage: python -m tools.lessons.notebooks [NN ...] [--lang CODE]

Without numbers, only the lessons whose source has changed are built, and run if their code has.
Without a language, every edition is built.
"""

import argparse
import base64
import hashlib
import io
import os
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from PIL import Image

from helpers import rentals_are_real
from helpers._core.code_words import in_words
from helpers._core.language import (
    ENGLISH,
    Translate,
    _,
    in_language,
    language_code,
    languages,
    words_of,
)
from helpers._core.paths import NOTEBOOKS
from helpers.lessons import LESSONS, edition_folder

SOURCES = {key: NOTEBOOKS / "src" / f"{lesson.name}.py" for key, lesson in LESSONS.items()}
ALT = "alt"  # the context of an alt text in a catalogue


def metadata() -> NotebookNode:
    """What a stored notebook says of itself."""
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    usual = {
        "kernelspec": kernel,
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    edition = {"course": {"language": language_code()}} if language_code() != ENGLISH else {}
    return nbformat.from_dict(usual | edition)


def language_lines() -> str:
    """The code that opens a translated notebook."""
    code = language_code()
    return f'import helpers\n\nhelpers.set_language("{code}")\n\n' if code != ENGLISH else ""


def _first_line(fold: str) -> str:
    """It is all that JupyterLab shows of a folded cell."""
    return {
        "claims": _("Tests the claims below. Click to read the code."),
        "figure": _("Draws the figure below. Click to read the code."),
        "table": _("Lays out the table below. Click to read the code."),
        "setup": _("Prepares what comes next: run it. Click to read the code."),
    }[fold]


def notebook_path(source: Path) -> Path:
    """Where the notebook made from this source is stored, in the reader's language."""
    return edition_folder() / f"{source.stem}.ipynb"


def text_for(reader: str, text: str) -> str:
    """Markdown for the "notebook" or the "site", without what is marked for the other."""
    other = {"notebook": "site", "site": "notebook"}[reader]
    text = re.sub(f"<{other}>.*?</{other}>", "", text, flags=re.DOTALL)
    return re.sub(f"</?{reader}>", "", text).strip()


def read_source(
    source: Path, reader: str = "notebook", say: Translate | None = None
) -> NotebookNode:
    """The lesson in the reader's language, without outputs, with stable ids.

    Cells that are not for this reader are empty.
    """
    say = say or words_of(f"lessons/{source.name.partition('_')[0]}")
    notebook = jupytext.read(source, fmt="py:percent")
    notebook.metadata = metadata()
    first = next(cell for cell in notebook.cells if cell.cell_type == "code")
    for position, cell in enumerate(notebook.cells):
        cell.id = hashlib.sha256(f"{source.stem} {position}".encode()).hexdigest()[:8]
        if cell.cell_type == "markdown":
            cell.source = text_for(reader, say(cell.source, ""))
        else:
            cell.source = language_lines() * (cell is first) + in_words(cell.source, say)
        if "alt" in cell.metadata:
            cell.metadata["alt"] = say(cell.metadata["alt"], ALT)
        if cell.metadata.get("only", reader) != reader:
            cell.source, cell.metadata = "", {}
        kept = ("alt", "fold", "tags")
        cell.metadata = {key: cell.metadata[key] for key in kept if key in cell.metadata}
        if "fold" in cell.metadata:
            cell.source = f"# {_first_line(cell.metadata['fold'])}\n{cell.source}"
            cell.metadata["jupyter"] = {"source_hidden": True}
            cell.metadata["tags"] = [*cell.metadata.get("tags", []), "hide-input"]
    return notebook


def has_drifted(source: Path) -> bool:
    """Whether the stored notebook is missing or differs from its source, outputs apart."""

    def cells(notebook: NotebookNode) -> list[tuple[object, ...]]:
        return [(cell.id, cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]

    path = notebook_path(source)
    return not path.exists() or cells(nbformat.read(path, 4)) != cells(read_source(source))


def faults(notebook: NotebookNode) -> Iterator[str]:
    """Whatever must not be stored: a warning, a false claim, a figure without alt text..."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            text = output.get("text", data.get("text/plain", ""))
            where = f"in the cell that starts {cell.source[:60]!r}"
            if output.get("name") == "stderr":
                yield f"A warning {where}: {text}"
            elif output.get("output_type") == "error":
                yield f"An error {where}: {output.ename}: {output.evalue}"
            elif output.get("metadata", {}).get("claim") == {"status": "fails"}:
                yield text
            elif "application/vnd.jupyter.widget-view+json" in data:
                yield f"A widget or progress bar {where}: it is dead without a kernel."
            elif re.match(r"\[?<(Axes|matplotlib)|Text\(|\[Text\(", text):
                yield f"A stray {text[:30]!r} {where}: end the cell with plt.show()."
            elif "image/png" in data and not output.metadata.get("image/png", {}).get("alt"):
                yield f'A figure without alt text {where}: open the cell with # %% alt="...".'


def _finish_figures(cell: NotebookNode) -> None:
    """Give each figure the cell's alt text, and a palette, which makes it three times lighter."""
    for output in cell.get("outputs", []):
        if "image/png" not in output.get("data", {}):
            continue
        picture = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"]))).convert("RGB")
        lighter = io.BytesIO()
        picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(lighter, "png", optimize=True)
        output.data["image/png"] = base64.b64encode(lighter.getvalue()).decode()
        if "alt" in cell.metadata:
            output.metadata.setdefault("image/png", {})["alt"] = cell.metadata["alt"]


def execute(notebook: NotebookNode) -> NotebookNode:
    """Run a lesson in a new kernel, from its edition's folder, and return it with its outputs."""
    edition_folder().mkdir(exist_ok=True)
    NotebookClient(
        notebook,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
        resources={"metadata": {"path": edition_folder()}},
    ).execute(env={**os.environ, "TQDM_DISABLE": "1"})
    notebook.metadata = metadata()
    for cell in notebook.cells:
        _finish_figures(cell)
    return notebook


def with_stored_outputs(source: Path) -> NotebookNode | None:
    """The lesson with the outputs that are stored, if only its text has changed since."""
    if not notebook_path(source).exists():
        return None
    notebook, stored = read_source(source), nbformat.read(notebook_path(source), 4)
    new, old = ([c for c in n.cells if c.cell_type == "code"] for n in (notebook, stored))
    if [(c.source, c.metadata) for c in new] != [(c.source, c.metadata) for c in old]:
        return None
    for cell, before in zip(new, old, strict=True):
        cell.update(outputs=before.outputs, execution_count=before.execution_count)
    return notebook


def build(source: Path, *, store: bool, reuse: bool) -> bool:
    """Run one lesson, report on it, and store it if it is sound."""
    start = time.perf_counter()
    try:
        notebook = (reuse and with_stored_outputs(source)) or execute(read_source(source))
    except CellExecutionError as error:
        print(f"{source.stem} failed:\n{error}")
        return False
    found = list(faults(notebook))
    if store and not found:
        nbformat.write(notebook, notebook_path(source))
    print(
        f"{source.stem} ({language_code()}): {time.perf_counter() - start:.0f} s",
        *found,
        sep="\n  ",
    )
    return not found


def main() -> None:
    """Build the lessons named on the command line, or those that have changed."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", metavar="NN")
    parser.add_argument("--dry-run", action="store_true", help="run, but store nothing")
    parser.add_argument("--lang", choices=languages(), help="build this edition alone")
    options = parser.parse_args()
    if unknown := set(options.numbers) - set(SOURCES):
        parser.error(f"no lesson numbered {', '.join(sorted(unknown))}")
    if not options.dry_run and not rentals_are_real():
        sys.exit("Stored outputs come from the real listings: run `course data` first.")
    reuse = not options.numbers and not options.dry_run
    named, sound = [SOURCES[key] for key in options.numbers], []
    for language in [options.lang] if options.lang else languages():
        with in_language(language):
            chosen = named or filter(has_drifted, SOURCES.values())
            sound += [build(source, store=not options.dry_run, reuse=reuse) for source in chosen]
    sys.exit(0 if all(sound) else 1)


if __name__ == "__main__":
    main()
