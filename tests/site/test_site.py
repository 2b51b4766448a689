"""Every page of the built website. `make test-site` runs the tests of this folder."""

import functools
import re
import subprocess
import sys
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

import helpers
from helpers._core.version import VERSION
from helpers.exercises import exercises_of
from helpers.lessons import LESSONS, SELF_TESTS
from tools.site.npm import packaged
from tools.site.website import SITE

PAGES = sorted(
    path.relative_to(SITE).as_posix()
    for path in SITE.rglob("*.html")
    if not any(part.startswith("_") for part in path.relative_to(SITE).parts)
)
AXE = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(fault => ["serious", "critical"].includes(fault.impact))
    .map(fault => [fault.id, fault.nodes.length, fault.nodes[0].html, fault.nodes[0].failureSummary])"""
# Whatever reaches past the article's edge, or is cut, without being in a box that says it scrolls.
CUT = """() => [...document.querySelectorAll("article :is(table, pre, mjx-container, mjx-container > svg, img)")]
    .filter(node => node.checkVisibility() && !node.closest(".scroll-cue:not([hidden]) + *"))
    .filter(node => node.getBoundingClientRect().right > innerWidth || node.matches("pre") && node.scrollWidth > node.clientWidth + 1)
    .map(node => node.outerHTML.slice(0, 200))"""
NOTEBOOK_ONLY = re.compile(
    r"double-click|the empty cell\.|a new cell\.|shift\+enter|replace (the|each) \.\.\.|run all cells"
    r"|then run|run (it|this|the|every)( cell| again)|\.hint\(\)|\.solution\(\)|</?(notebook|site)>",
    re.IGNORECASE,
)


@functools.cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere_and_figures_have_alt_text(name):
    path = SITE / name
    for link in parsed(path)("a", href=True):
        address = urlsplit(link["href"])
        if not address.scheme:
            target = (path.parent / unquote(address.path)).resolve() if address.path else path
            assert target.is_file(), link
            assert not address.fragment or parsed(target).find(id=unquote(address.fragment)), link
    for image in parsed(path)("img"):
        assert len(image["alt"].split()) >= 4, image


@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_every_width_and_has_no_serious_fault_in_either_theme(page, visit, name):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(name)
    formulas = page.locator("article .math")
    expect(formulas.locator("mjx-container")).to_have_count(formulas.count())
    assert page.locator("[data-mjx-error]").count() == 0
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    page.evaluate(packaged("axe-core", "axe.min.js").decode())
    for width, theme in [(390, "light"), (768, None), (1280, "dark")]:
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=theme)
        page.wait_for_function("document.documentElement.scrollWidth <= innerWidth", timeout=5000)
        page.wait_for_function("document.getAnimations().length == 0")
        page.evaluate("new Promise(done => setTimeout(() => requestAnimationFrame(done), 200))")
        assert page.evaluate(CUT) == [], width
        if theme:
            expect(page.locator("html")).to_have_attribute("data-theme", theme)
            assert page.evaluate(AXE) == [], theme


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=list(LESSONS))
def test_a_lesson_has_its_help_and_asks_for_nothing_that_needs_a_kernel(lesson):
    page = parsed(SITE / "notebooks" / f"{lesson.name}.html")
    said = [page.article.text, *(form["data-check"] for form in page.article("form"))]
    text = " ".join(" ".join(said).split())
    assert [text[m.start() - 60 : m.end() + 30] for m in NOTEBOOK_ONLY.finditer(text)] == []
    offered = [len(box("details")) for box in page(class_="exercise-help")]
    assert offered == [len(item.hints) + 1 for item in exercises_of(lesson.id)]


def test_the_wheel_on_offer_starts_the_course(tmp_path):
    page = parsed(SITE / "install.html")
    wheel, lock = (SITE / link["href"] for link in page.article("a", download=True))
    assert wheel.name == f"evaluate_and_explain-{VERSION}-py3-none-any.whl"
    assert page.article.text.count(f"pip install -c {lock.name} {wheel.name} jupyterlab") == 2
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "--target", "."]
    subprocess.run([*pip, wheel], cwd=tmp_path, check=True)
    start = (
        "import helpers.cli; print(helpers.__file__); helpers.cli.main(['start', '--copy-only'])"
    )
    said = subprocess.check_output([sys.executable, "-c", start], cwd=tmp_path, text=True)
    assert said.startswith(str(tmp_path))
    for path in [*(lesson.path for lesson in LESSONS.values()), *SELF_TESTS.values()]:
        assert (tmp_path / "my-course" / path.name).read_bytes() == path.read_bytes()


def test_the_stacked_force_plot_is_drawn(page, visit):
    visit("notebooks/16_shap_local.html")
    expect(page.locator(".cell_output select").first).to_be_visible()
    expect(page.locator(".cell_output svg path").first).to_be_attached()


def test_the_reference_covers_the_package():
    page = parsed(SITE / "helpers.html")
    names = [f"helpers.{name}" for name in helpers.__all__ if callable(getattr(helpers, name))]
    names += [f"helpers.plots.{name}" for name in helpers.plots.__all__]
    assert [name for name in names if not page.find(id=name)] == []
