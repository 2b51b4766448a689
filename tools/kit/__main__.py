"""Build the trainer's kit into build/kit. It runs no lesson.

To add a page, write a function that takes the kit's folder, writes its files there (`pages.write`
does that from a template, `pages.write_markdown` from Markdown) and returns a `Listing`. Then add
it to PARTS, and the index shows it.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers._core.language import _
from tools.binder import ROOT
from tools.kit import handout, index, key, slides
from tools.kit.pages import Listing
from tools.kit.replacing import replace

Part = Callable[[Path], Listing]
PARTS: Sequence[Part] = (slides.write, handout.write, key.write)


def build(folder: Path, parts: Sequence[Part] = PARTS) -> None:
    """Make each part and the index, and replace the earlier kit only on success."""
    with TemporaryDirectory() as work:
        index.write(Path(work), [part(Path(work)) for part in parts])
        for path in replace(folder, Path(work)):
            print(_("You had edited a file of the kit. Your version is now {path}.", path=path))
    print(_("Open {path}", path=folder / "index.html"))


if __name__ == "__main__":
    build(ROOT / "build" / "kit")
