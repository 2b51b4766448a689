"""Refuse a Python for which the lock has no wheels. `make` runs this before it installs anything.

It must run on any Python 3, and so uses nothing that is recent or installed.
"""

from __future__ import annotations

import platform
import sys

OLDEST = (3, 11)
NEWEST = (3, 15)
NEWEST_ON_AN_INTEL_MAC = (3, 13)  # numba has no wheels for later ones there


def _dotted(version: tuple[int, int]) -> str:
    major, minor = version
    return f"{major}.{minor}"


def check(version: tuple[int, int], system: str, processor: str) -> None:
    """Stop with a message unless the course can be installed on this Python and this machine."""
    intel_mac = system == "darwin" and processor == "x86_64"
    newest = NEWEST_ON_AN_INTEL_MAC if intel_mac else NEWEST
    if not OLDEST <= version <= newest:
        sys.exit(
            f"On this machine the course needs Python {_dotted(OLDEST)} to {_dotted(newest)}, "
            f"and this is {_dotted(version)}. "
            f"Name another, as in: make start PYTHON=python{_dotted(newest)}"
        )


if __name__ == "__main__":
    check(sys.version_info[:2], sys.platform, platform.machine())
