"""Build the website into site/, from the stored notebooks and the manual. It runs no lesson."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from helpers._core.language import template
from helpers.exercises import exercises_of
from helpers.lessons import LESSONS, PARTS, SELF_TESTS
from tools.answers import answers
from tools.binder import ROOT
from tools.npm import packaged
from tools.self_tests import web_page
from tools.web_checks import checked_on_the_page
from tools.web_lessons import for_the_web
from tools.web_pages import finish

BUILD = ROOT / "build"
SITE = ROOT / "site"
# Each library's files, and where they go in the static folder. No page asks another host.
MATHJAX = "LICENSE startup.js core.js input/tex.js output/svg.js a11y/assistive-mml.js"
LIBRARIES = {f"mathjax/{name}": ("mathjax", name) for name in MATHJAX.split()} | {
    "mathjax/mathjax-tex-font/svg.js": ("@mathjax/mathjax-tex-font", "svg.js"),
    "minisearch/index.js": ("minisearch", "dist/umd/index.js"),
    "minisearch/LICENSE": ("minisearch", "LICENSE.txt"),
}
MANUAL = [
    "setup",
    "data",
    "audit",
    "files",
    "trainers",
    "speed",
    "writing-a-lesson",
    "architecture",
]


def _contents() -> str:
    """The sidebar."""
    parts = {
        caption: [f"notebooks/{lesson.name}" for lesson in LESSONS.values() if lesson.part == part]
        for part, caption in enumerate(PARTS)
    }
    parts[PARTS[0]] += ["install", f"notebooks/{SELF_TESTS['A'].stem}"]
    parts[PARTS[-1]].append(f"notebooks/{SELF_TESTS['B'].stem}")
    parts |= {
        "Reference": ["notebooks/guide", "notebooks/glossary", "helpers", "data/README", "answers"],
        "Manual": [f"docs/{name}" for name in MANUAL],
    }
    return "".join(
        f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n" + "\n".join(pages) + "\n```\n"
        for caption, pages in parts.items()
    )


def _script(path: Path, name: str, data: object) -> None:
    """Data as a script, which a page can load even from a folder."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    path.write_text(f"const {name} = {text};\n", encoding="utf-8")


def _course() -> dict[str, object]:
    """What the site's scripts know and say."""
    lessons = {
        lesson.name: [item.id for item in exercises_of(key) if checked_on_the_page(item)]
        for key, lesson in LESSONS.items()
    }
    words = {
        "passed": template("Exercises passed: {passed} of {n}"),
        "resume": template("Continue"),
        "forget": template("Forget my answers"),
        "sure": template("Forget all the answers that this browser has kept?"),
        "again": template("Forget your answers to this test?"),
        "scroll": template("Scroll sideways to see the rest →"),
        "force_x": template("Order of the flats"),
        "force_y": template("What is drawn"),
        "close": template("Close"),
        "found": template("Results: {n}"),
        "nothing": template("Nothing was found. Try fewer words."),
    }
    return {"lessons": lessons, "words": words}


def _first_explorer() -> str:
    """The threshold explorer, as lesson 02 has stored it."""
    cells = nbformat.read(LESSONS["02"].path, 4).cells
    [cell] = [cell for cell in cells if "\nthreshold_explorer(" in cell.source]
    return cell.outputs[0].data["text/html"]


def _add_downloads(folder: Path) -> str:
    """Put the course itself in the folder, with its lock. Return the wheel's name."""
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps"]
    subprocess.run([*pip, "--wheel-dir", str(folder), str(ROOT)], check=True)
    shutil.copy(ROOT / "requirements.txt", folder)
    [wheel] = folder.glob("*.whl")
    return wheel.name


def stage(folder: Path) -> None:
    """Lay the pages out as in the repository, so that their relative links hold."""
    shutil.copytree(ROOT / "docs" / "site", folder)
    for name in ("docs", "data", "notebooks"):
        ignore = shutil.ignore_patterns("site", "*.ipynb", ".*", "__pycache__")
        shutil.copytree(ROOT / name, folder / name, ignore=ignore)
    for lesson in LESSONS.values():
        nbformat.write(for_the_web(lesson), folder / "notebooks" / lesson.path.name)
    for form, path in SELF_TESTS.items():
        (folder / "notebooks" / f"{path.stem}.md").write_text(web_page(form), encoding="utf-8")
    shutil.copy(ROOT / "LICENSE", folder)
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    for path in SELF_TESTS.values():
        readme = readme.replace(path.name, f"{path.stem}.md")
    with (folder / "index.md").open("a", encoding="utf-8") as home:
        home.write(readme[readme.index("\n## ") :].replace(".venv/bin/", "") + _contents())
    (folder / "explorer.html").write_text(_first_explorer(), encoding="utf-8")
    (folder / "answers.md").write_text(answers(), encoding="utf-8")
    install, wheel = folder / "install.md", _add_downloads(folder / "extra" / "downloads")
    install.write_text(install.read_text("utf-8").replace("WHEEL", wheel), encoding="utf-8")
    _script(folder / "static" / "course.js", "COURSE", _course())
    for name, source in LIBRARIES.items():
        (folder / "static" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "static" / name).write_bytes(packaged(*source))


def main() -> None:
    """Build, and replace the earlier site only on success."""
    work = BUILD / "site"
    shutil.rmtree(work, ignore_errors=True)
    stage(work / "source")
    pages = work / "html"
    if build_main(["-W", "-q", "-d", str(work / "doctrees"), str(work / "source"), str(pages)]):
        sys.exit("The site has the faults listed above.")
    names = [path.relative_to(pages).as_posix() for path in sorted(pages.rglob("*.html"))]
    entries = {name: finish(pages / name, name) for name in names if not name.startswith("_")}
    del entries["answers.html"]  # a search must not give an answer away
    _script(pages / "searchindex.js", "BLOCKS", [row for rows in entries.values() for row in rows])
    shutil.rmtree(SITE, ignore_errors=True)
    pages.rename(SITE)
    print(f"Open {SITE / 'index.html'}")


if __name__ == "__main__":
    main()
