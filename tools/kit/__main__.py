"""Build the trainer's kit into build/kit. It reads the stored lessons, and runs none."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers._core.language import ENGLISH, _, languages, set_language
from helpers.lessons import edition_folder
from tools.kit import classroom, handout, index, key, pages, slides
from tools.kit.replacing import replace
from tools.paths import ROOT


def build(folder: Path) -> None:
    """Make each part and the index, and replace the earlier kit only on success."""
    with TemporaryDirectory() as name:
        work = Path(name)
        listings = [
            slides.write(work),
            handout.write(work),
            key.write(work),
            pages.write_plain(work, classroom.pages()),
        ]
        index.write(work, listings)
        for path in replace(folder, work):
            print(_("You had edited a file of the kit. Your version is now {path}.", path=path))
    print(_("Open {path}", path=folder / "index.html"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lang", choices=languages(), default=ENGLISH, help="the kit's language")
    set_language(parser.parse_args().lang)
    build(edition_folder(ROOT / "build" / "kit"))
