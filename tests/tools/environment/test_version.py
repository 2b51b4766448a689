"""pip upgrades only when the version changes, so each release needs its own, in the changelog."""

import re
import subprocess

import pytest
from packaging.version import Version

from helpers._core.version import VERSION
from tools.paths import ROOT

VERSION_FILE = "helpers/_core/version.py"
SHIPPED = ["helpers", "notebooks", "data", "pyproject.toml"]


def git(folder, *arguments):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    command = ["git", *who, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.check_output(command, cwd=folder, encoding="utf-8").strip()


def changed_since_release(folder):
    """The shipped files that were committed after the version, unless that is a `.dev` version."""
    [version] = re.findall(r'^VERSION = "(.*)"', git(folder, "show", f"HEAD:{VERSION_FILE}"), re.M)
    if Version(version).is_devrelease:
        return []
    release = git(folder, "log", "-1", "--format=%H", "-G^VERSION = ", "--", VERSION_FILE)
    return git(folder, "diff", "--name-only", release, "HEAD", "--", *SHIPPED).splitlines()


def test_the_changelog_opens_with_this_version_and_each_is_above_the_next():
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    versions = [Version(number) for number in re.findall(r"^## (\S+)", changelog, re.M)]
    assert versions[0] == Version(Version(VERSION).base_version)
    assert versions == sorted(set(versions), reverse=True)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="This copy has no history.")
def test_no_shipped_file_has_changed_under_a_released_version():
    assert changed_since_release(ROOT) == [], (
        f"pip would not upgrade to these changes. In {VERSION_FILE}, raise the version and end it "
        "in .dev0. Take that ending away in the last commit of the release."
    )


def test_a_change_after_a_release_is_seen_until_the_version_rises(tmp_path):
    def after_commit(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        git(tmp_path, "add", name)
        git(tmp_path, "commit", "-m", "Change")
        return changed_since_release(tmp_path)

    git(tmp_path, "init")
    assert after_commit(VERSION_FILE, 'VERSION = "1.0"\n') == []
    assert after_commit("docs/setup.md", "Not shipped") == []
    assert after_commit("helpers/a.py", "one") == ["helpers/a.py"]
    assert "helpers/a.py" in after_commit(VERSION_FILE, '# A comment\nVERSION = "1.0"\n')
    assert after_commit(VERSION_FILE, 'VERSION = "1.1.dev0"\n') == []
    assert after_commit("helpers/a.py", "two") == []
    assert after_commit(VERSION_FILE, 'VERSION = "1.1"\n') == []
    assert after_commit("notebooks/b.ipynb", "{}") == ["notebooks/b.ipynb"]
