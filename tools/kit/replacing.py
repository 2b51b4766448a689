"""Put a new kit in the place of the old one, without losing what a trainer has edited there."""

import hashlib
import json
import shutil
from itertools import count
from pathlib import Path

_RECORD = ".built.json"


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def replace(folder: Path, new: Path) -> list[Path]:
    """Copy `new` into the folder. Return the new names of the edited files that were in the way."""
    record = folder / _RECORD
    built = json.loads(record.read_text(encoding="utf-8")) if record.exists() else {}
    fresh = {p.relative_to(new).as_posix(): _digest(p) for p in new.rglob("*") if p.is_file()}
    kept = []
    for name in sorted({*built, *fresh}):
        if not (old := folder / name).exists():
            continue
        if _digest(old) in (built.get(name), fresh.get(name)):
            old.unlink()
        else:
            names = (old.with_stem(f"{old.stem}-edited-{n}") for n in count(1))
            kept.append(old.rename(next(path for path in names if not path.exists())))
    folder.mkdir(parents=True, exist_ok=True)
    for name in fresh:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(new / name, folder / name)
    record.write_text(json.dumps(fresh, indent=1), encoding="utf-8")
    return kept
