"""Download the lock's wheels for each platform, to prove that nobody needs a compiler.

Usage: python tools/check_wheels.py
"""

import itertools
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
LOCKS = [ROOT / "requirements.txt", ROOT / "tests" / "requirements.txt"]
PYTHONS = ["3.11", "3.12", "3.13"]


class Platform(NamedTuple):
    """What Python says of a machine, and the tags of the wheels that it can install."""

    sys_platform: str
    system: str
    machine: str
    tags: list[str]


def _linux(machine: str) -> Platform:
    """With glibc 2.28. pip adds the tags of older systems by itself only for macOS."""
    kinds = [*(f"manylinux_2_{minor}" for minor in range(28, 16, -1)), "manylinux2014"]
    return Platform("linux", "Linux", machine, [f"{kind}_{machine}" for kind in kinds])


PLATFORMS = {
    "Windows": Platform("win32", "Windows", "AMD64", ["win_amd64"]),
    "Intel Mac": Platform("darwin", "Darwin", "x86_64", ["macosx_13_0_x86_64"]),
    "ARM Mac": Platform("darwin", "Darwin", "arm64", ["macosx_13_0_arm64"]),
    "Linux on x86-64": _linux("x86_64"),
    "Linux on ARM": _linux("aarch64"),
}


def applies(requirement: Requirement, platform: Platform, python: str) -> bool:
    """Whether a requirement holds there. pip would evaluate its marker for this machine."""
    facts = {
        "os_name": "nt" if platform.system == "Windows" else "posix",
        "sys_platform": platform.sys_platform,
        "platform_system": platform.system,
        "platform_machine": platform.machine,
        "python_version": python,
        "python_full_version": f"{python}.0",
    }
    return requirement.marker is None or requirement.marker.evaluate(facts)


def pins(platform: Platform, python: str) -> list[str]:
    """What the lock chooses there."""
    lines = [line for lock in LOCKS for line in lock.read_text(encoding="utf-8").splitlines()]
    locked = [Requirement(line) for line in lines if not line.startswith("#")]
    return [f"{r.name}{r.specifier}" for r in locked if applies(r, platform, python)]


def main() -> None:
    """Try every platform with every Python. pip names the first wheel that each one lacks."""
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for (name, platform), python in itertools.product(PLATFORMS.items(), PYTHONS):
            wanted = pins(platform, python)
            command = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", folder]
            command += ["--no-deps", "--only-binary", ":all:", "--python-version", python]
            command += [f"--platform={tag}" for tag in platform.tags]
            lacking = subprocess.run([*command, *wanted]).returncode != 0
            verdict = "A WHEEL IS MISSING" if lacking else f"{len(wanted)} wheels"
            print(f"{name}, Python {python}: {verdict}.", flush=True)
            failed |= lacking
    sys.exit(failed)


if __name__ == "__main__":
    main()
