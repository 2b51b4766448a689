"""Take files out of npm packages, which are fetched once into build/."""

import shutil
import subprocess
import sys
import tarfile

from tools.paths import ROOT

VERSIONS = {
    "mathjax": "4.1.3",
    "@mathjax/mathjax-tex-font": "4.1.3",
    "minisearch": "7.2.0",
    "axe-core": "4.14.1",  # for the tests alone
}


def packaged(package: str, path: str) -> bytes:
    """One file of a package."""
    folder = ROOT / "build"
    version = VERSIONS[package]
    archive = folder / f"{package.lstrip('@').replace('/', '-')}-{version}.tgz"
    if not archive.exists():
        npm = shutil.which("npm")
        if npm is None:
            sys.exit("The site needs npm: install Node.js.")
        folder.mkdir(exist_ok=True)
        command = [npm, "pack", "--silent", f"{package}@{version}"]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    with tarfile.open(archive) as files:
        content = files.extractfile(f"package/{path}")
        assert content is not None
        return content.read()
