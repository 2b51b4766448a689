"""The Binder button appears only when the repository's address is known. These are invented."""

import pytest

from helpers.lessons import LESSONS
from tools.site.lessons import binder_url, for_the_web


@pytest.fixture(autouse=True)
def _no_address(monkeypatch):
    for name in ("COURSE_REPOSITORY", "GITHUB_REPOSITORY", "GITHUB_SERVER_URL"):
        monkeypatch.delenv(name, raising=False)


def test_the_button_follows_the_environment(monkeypatch):
    lesson = LESSONS["01"]
    assert "mybinder" not in for_the_web(lesson).cells[0].source
    monkeypatch.setenv("GITHUB_REPOSITORY", "OWNER/NAME")
    assert (
        f"/gh/OWNER/NAME/HEAD?urlpath=lab/tree/notebooks/{lesson.path.name}"
        in for_the_web(lesson).cells[0].source
    )


def test_another_host_and_a_bad_address(monkeypatch):
    monkeypatch.setenv("COURSE_REPOSITORY", "https://example.org/course.git")
    assert "/git/https%3A%2F%2Fexample.org%2Fcourse.git/HEAD" in binder_url("a.ipynb")
    monkeypatch.setenv("COURSE_REPOSITORY", "course")
    with pytest.raises(ValueError, match="https://"):
        binder_url("a.ipynb")
