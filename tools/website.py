"""Build the website into site/, from the stored notebooks and the manual. It runs no lesson.

Each edition is a whole site with the same pages. A translated one is in a subfolder, such as fr.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
from babel import Locale
from babel.lists import format_list

from helpers._core.language import (
    ENGLISH,
    _,
    in_language,
    language_code,
    languages,
    template,
    translated,
)
from helpers._core.numbers import has_decimal_comma
from helpers.exercises import exercises_of
from helpers.lessons import LESSONS, PARTS, SELF_TESTS, edition_folder
from tools.answers import answers
from tools.binder import ROOT
from tools.npm import packaged
from tools.self_tests import web_page
from tools.translation.pages import PAGES, SITE_PAGES, page, with_local_anchors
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
MANUAL = ["setup", "data", "audit", "files", "trainers"]
UNTRANSLATED = ["CHANGELOG", "docs/speed", "docs/writing-a-lesson", "docs/architecture"]
IN_ENGLISH = ["helpers.html", *(f"{name}.html" for name in UNTRANSLATED)]


def _contents() -> str:
    """The sidebar."""
    parts = {
        caption: [f"notebooks/{lesson.name}" for lesson in LESSONS.values() if lesson.part == part]
        for part, caption in enumerate(PARTS)
    }
    parts[PARTS[0]] += ["install", f"notebooks/{SELF_TESTS['A'].stem}"]
    parts[PARTS[-1]].append(f"notebooks/{SELF_TESTS['B'].stem}")
    parts = {translated(caption): pages for caption, pages in parts.items()} | {
        _("Reference"): [
            "notebooks/guide",
            "notebooks/glossary",
            "helpers",
            "data/README",
            "answers",
        ],
        _("Manual"): [f"docs/{name}" for name in MANUAL] + UNTRANSLATED,
    }
    titles = {
        "helpers": _("The helpers package (in English)"),
        "CHANGELOG": _("Changelog (in English)"),
        "docs/speed": _("Speed (in English)"),
        "docs/writing-a-lesson": _("Writing a lesson (in English)"),
        "docs/architecture": _("Architecture (in English)"),
    }

    def entry(name: str) -> str:
        return f"{titles[name]} <{name}>" if name in titles and language_code() != ENGLISH else name

    return "".join(
        f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n"
        + "\n".join(map(entry, pages))
        + "\n```\n"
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
    return {
        "lessons": lessons,
        "words": words,
        "decimal_comma": has_decimal_comma(),
        "conjunction": format_list(["", ""], locale=language_code()).strip(),
    }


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


def _to_the_top() -> str:
    """The way from this edition's folder to the site's."""
    return "" if language_code() == ENGLISH else "../"


def _edition() -> dict[str, object]:
    """What conf.py needs to know."""
    others = [
        {
            "code": code,
            "name": str(Locale.parse(code).display_name).capitalize(),
            "folder": _to_the_top() + ("" if code == ENGLISH else f"{code}/"),
        }
        for code in languages()
        if code != language_code()
    ]
    words = {
        "show": _("Show the code"),
        "hide": _("Hide the code"),
        "search": _("Search the course"),
        "author": _("the Evaluate & Explain authors"),
    }
    return {"language": language_code(), "others": others, **words}


def _markdown(wheel: str) -> dict[str, str]:
    """Each page that is not a lesson, by its place in the repository."""
    texts = {f"{name}.md": (ROOT / f"{name}.md").read_text("utf-8") for name in UNTRANSLATED}
    texts |= {path.relative_to(ROOT).as_posix(): page(name) for name, path in PAGES.items()}
    texts |= {path.name: page(name) for name, path in SITE_PAGES.items()}
    readme = texts.pop("README.md")
    for form, path in SELF_TESTS.items():
        texts[f"notebooks/{path.stem}.md"] = web_page(form)
        readme = readme.replace(path.name, f"{path.stem}.md")
    texts["index.md"] += readme[readme.index("\n## ") :].replace(".venv/bin/", "") + _contents()
    install = texts["install.md"].replace('"downloads/', f'"{_to_the_top()}downloads/')
    texts["install.md"] = install.replace("WHEEL", wheel)
    texts = {name: with_local_anchors(text, ROOT / name) for name, text in texts.items()}
    return texts | {"answers.md": answers()}


def stage(folder: Path, wheel: str) -> None:
    """Lay the pages out as in the repository, so that their relative links hold."""
    shutil.copytree(ROOT / "docs" / "site", folder)
    for name in ("docs", "data", "notebooks"):
        ignore = shutil.ignore_patterns("site", "*.ipynb", "*.md", ".*", "__pycache__")
        shutil.copytree(ROOT / name, folder / name, ignore=ignore)
    shutil.copy(ROOT / "LICENSE", folder)
    for lesson in LESSONS.values():
        nbformat.write(for_the_web(lesson), folder / "notebooks" / lesson.path.name)
    others = {"explorer.html": _first_explorer(), "edition.json": json.dumps(_edition())}
    for name, text in (_markdown(wheel) | others).items():
        (folder / name).write_text(text, encoding="utf-8")
    _script(folder / "static" / "course.js", "COURSE", _course())
    for name, source in LIBRARIES.items():
        (folder / "static" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "static" / name).write_bytes(packaged(*source))


def _build_edition(work: Path, pages: Path, wheel: str) -> None:
    """Sphinx gets a process of its own, because it keeps the first translations that it loads."""
    stage(work / "source", wheel)
    sphinx = [sys.executable, "-m", "sphinx", "-W", "-q", "-d", str(work / "doctrees")]
    if subprocess.run([*sphinx, str(work / "source"), str(pages)]).returncode:
        sys.exit("The site has the faults listed above.")
    names = [path.relative_to(pages).as_posix() for path in sorted(pages.rglob("*.html"))]
    entries = {
        name: finish(pages / name, name, translated=name not in IN_ENGLISH)
        for name in names
        if not name.startswith("_")
    }
    del entries["answers.html"]  # a search must not give an answer away
    _script(pages / "searchindex.js", "BLOCKS", [row for rows in entries.values() for row in rows])


def main() -> None:
    """Build, and replace the earlier site only on success."""
    work = BUILD / "site"
    shutil.rmtree(work, ignore_errors=True)
    pages = work / "html"
    wheel = _add_downloads(pages / "downloads")
    for language in languages():
        with in_language(language):
            _build_edition(work / language, edition_folder(pages), wheel)
    shutil.rmtree(SITE, ignore_errors=True)
    pages.rename(SITE)
    print(f"Open {SITE / 'index.html'}")


if __name__ == "__main__":
    main()
