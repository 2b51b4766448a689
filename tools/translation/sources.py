"""The English texts that each catalogue must hold, in the order in which they are read."""

import ast
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file

from helpers._core.language import ENGLISH, Translate, in_language
from helpers.exercises import reworded_exercises, reworded_quiz
from helpers.exercises.self_tests import reworded_form
from helpers.lessons import LESSONS, PARTS, SELF_TESTS
from tools.kit.teaching import teaching
from tools.lessons.notebooks import SOURCES, read_source
from tools.paths import ROOT
from tools.translation.pages import PAGES, SITE_PAGES, page

MAKERS = {"_": None, "template": None, "refusal": None, "wrong_type": None, "ngettext": (1, 2)}
# The catalogues of the sentences in our code. Each file goes to the first pattern that it matches.
_CODE = {
    "audit": r"helpers/auditing/",
    "messages": r"helpers/",
    "kit": r"tools/(kit/|classroom|timetables|answers)",
    "site": r"tools/",
}
_Text = str | tuple[str, ...]


def _in_python(path: Path) -> Iterator[_Text]:
    """Babel's own extractor would miss a call inside an f-string, on Python 3.11."""
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if (maker := ast.unparse(call.func).rpartition(".")[2]) in MAKERS:
            given = call.args[: len(MAKERS[maker] or [1])]
            forms = [str(form.value) for form in given if isinstance(form, ast.Constant)]
            if forms:
                yield tuple(forms) if MAKERS[maker] else forms[0]


def _in_template(path: Path) -> Iterator[_Text]:
    return (found[1] for found in extract_from_file("jinja2.ext:babel_extract", path, MAKERS))


_EXTRACTORS = {".py": _in_python, ".html": _in_template}


def _calls(name: str) -> Iterator[tuple[str, _Text]]:
    paths = [path for top in ("helpers", "tools") for path in (ROOT / top).rglob("*")]
    for path in sorted(path for path in paths if path.suffix in _EXTRACTORS):
        place = path.relative_to(ROOT).as_posix()
        if name == next(key for key, pattern in _CODE.items() if re.match(pattern, place)):
            yield from ((place, text) for text in _EXTRACTORS[path.suffix](path))


@cache
def _of_code() -> dict[str, Catalog]:
    """A sentence that is used in several places is in one catalogue only."""
    found = {name: Catalog() for name in ("messages", "audit", "site", "kit")}
    for title in [*PARTS, *(lesson.title for lesson in LESSONS.values())]:
        found["messages"].add(title, locations=[("helpers/lessons.py", 0)])
    for name, catalogue in found.items():
        for place, text in _calls(name):
            key = text if isinstance(text, str) else text[0]
            holder = next((other for other in found.values() if key in other), catalogue)
            holder.add(text, locations=[(place, 0)])
    return found


def _lesson(key: str, say: Translate) -> None:
    read_source(SOURCES[key], say=say)
    exercises = reworded_exercises(key, say)
    reworded_quiz(key, say)
    for item in exercises:
        for option in item.options:
            item.label(option)
        item.solution_code()
    teaching(LESSONS[key], say)


# For each other catalogue: a function that asks for every one of its texts.
_READERS: dict[str, Callable[[Translate], object]] = {
    **{f"lessons/{key}": partial(_lesson, key) for key in LESSONS},
    **{f"pages/{path.stem}": partial(reworded_form, form) for form, path in SELF_TESTS.items()},
    **{f"pages/{name}": partial(page, name) for name in PAGES | SITE_PAGES},
}
NAMES = [*_CODE, *_READERS]


def english(name: str) -> Catalog:
    """A catalogue with no translation yet."""
    if name in _CODE:
        return _of_code()[name]
    found = Catalog()

    def note(text: str, context: str) -> str:
        found.add(text, context=context or None)
        return text

    with in_language(ENGLISH):
        _READERS[name](note)
    return found
