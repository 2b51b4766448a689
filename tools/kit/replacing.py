"""Put a new kit in the place of the old one, without losing what a trainer has edited there."""

import hashlib
import json
import shutil
from itertools import count
from pathlib import Path

_RECORD = ".built.json"  # the digest of each file, as the last build wrote it


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _set_aside(path: Path) -> Path:
    """Rename an edited file to the first free name such as a-edited-1.pptx, and return that."""
    candidates = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
    return path.rename(next(candidate for candidate in candidates if not candidate.exists()))


def replace(folder: Path, new: Path) -> list[Path]:
    """Copy `new` into the folder. Return the new names of the edited files that were in the way."""
    record = folder / _RECORD
    old_digests = json.loads(record.read_text(encoding="utf-8")) if record.exists() else {}
    new_files = [path for path in new.rglob("*") if path.is_file()]
    new_digests = {path.relative_to(new).as_posix(): _digest(path) for path in new_files}

    edited = []
    for name in sorted({*old_digests, *new_digests}):
        path = folder / name
        if not path.exists():
            continue
        if _digest(path) in (old_digests.get(name), new_digests.get(name)):
            path.unlink()
        else:
            edited.append(_set_aside(path))

    folder.mkdir(parents=True, exist_ok=True)
    for name in new_digests:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(new / name, folder / name)
    record.write_text(json.dumps(new_digests, indent=1), encoding="utf-8")
    return edited
