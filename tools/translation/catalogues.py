"""Read a language's PO files, and bring them in step with the English."""

import io
from itertools import takewhile
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from helpers._core import language as core

_WIDTH = 100


def path_of(language: str, name: str) -> Path:
    """Where a catalogue is stored."""
    return core.LOCALES / language / f"{name}.po"


def read(language: str, name: str) -> Catalog:
    """A catalogue, which is empty if it has no file yet."""
    path = path_of(language, name)
    if not path.exists():
        return Catalog(locale=language, fuzzy=False)
    return read_po(io.BytesIO(path.read_bytes()), abort_invalid=True)


def write(language: str, name: str, catalogue: Catalog) -> None:
    """Store it with a header that holds no date, so that only a change of text changes the file."""
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel would take "20% of" for a placeholder
        if not message.fuzzy:  # Babel reads the former English, after its "|", as a comment
            notes = takewhile(lambda line: not line.startswith("|"), message.user_comments)
            message.user_comments = list(notes)
    entries = io.BytesIO()
    write_po(
        entries, catalogue, _WIDTH, omit_header=True, ignore_obsolete=True, include_previous=True
    )
    headers = [
        f"Language: {language}",
        f"Plural-Forms: {catalogue.plural_forms}",
        "Content-Type: text/plain; charset=utf-8",
    ]
    head = 'msgid ""\nmsgstr ""\n' + "".join(f'"{line}\\n"\n' for line in headers)
    path = path_of(language, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(f"{head}\n".encode() + entries.getvalue().rstrip() + b"\n")


def update(language: str, name: str, english: Catalog) -> Catalog:
    """Add the new texts and drop the unused. A changed text keeps its translation, marked fuzzy."""
    catalogue = read(language, name)
    catalogue.update(english)
    catalogue.obsolete.clear()
    write(language, name, catalogue)
    return catalogue
