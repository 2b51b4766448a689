"""What a translation must share with its English text."""

import re
from collections.abc import Callable, Iterator

from babel.messages import Catalog, Message

from helpers._core.code_words import CODE, FIELD
from helpers.checking.exercise import ANSWER

_FENCE = re.compile(r"```(?s:.*?)```")
_SPAN = re.compile(r"`([^`]+)`")
_FORMULA = re.compile(r"\$\$(?s:.*?)\$\$|\$[^$]+\$")
_LANGUAGE = re.compile(r' (ARGS=")?--lang \w+(?(1)")')
_LINK = re.compile(r"(?<=\]\()[^)\s]+|(?<=href=\")[^\"]+|https?://[^\s)>\"]*[^\s)>\".,]")


def _without_code(text: str) -> str:
    return _SPAN.sub("", _FENCE.sub("", text))


def _placeholders(text: str) -> list[str]:
    return sorted(set(FIELD.findall(_FORMULA.sub("", text))))


def _formulas(text: str) -> list[str]:
    """Their words may be translated, and their numbers take the language's signs."""
    bare = (re.sub(r"\\text\{[^}]*\}", "_", f) for f in _FORMULA.findall(_without_code(text)))
    return sorted({re.sub(r"\s|\\[,; ]|(?<=\d)(\.|\{,\})(?=\d)", "", formula) for formula in bare})


def _numbers(text: str) -> list[str]:
    """The digits of each decimal, percentage and large number. Small counts may be spelled out."""
    prose = _LINK.sub("", FIELD.sub("", _FORMULA.sub("", _without_code(text))))
    found = re.findall(r"\d+(?:[.,]\d+|[\u00a0\u202f]\d{3}\b)*(?:\s?%)?", prose)
    return sorted({re.sub(r"[^\d%]", "", n) for n in found if len(n) > 2 or n.endswith("%")})


def _layout(text: str) -> list[str]:
    """Headings, items, rows and tags, by which the site and the kit find their way."""
    marks = re.findall(r"^(?:#+ |- |\d\. |```)|\|(?=.*\|$)", text, flags=re.MULTILINE)
    return marks + sorted(re.findall(r"</?(?:notebook|site|details|summary)>", text))


def _commands(text: str) -> list[str]:
    """Blocks of code. Their comments may be translated, and a command may name the language."""
    blocks = re.findall(r"```(?:sh|bat|python)\n(?s:.*?)```", text)
    return [_LANGUAGE.sub("", re.sub(r"\s+#.*", "", block)) for block in blocks]


_SHARED: dict[str, Callable[[str], list[str]]] = {
    "placeholders": _placeholders,
    "links": lambda text: sorted(_LINK.findall(text)),
    "formulas": _formulas,
    "numbers": _numbers,
    "layout": _layout,
    "commands": _commands,
}


def _lost_code(english: str, translation: str, catalogue: Catalog) -> Iterator[str]:
    """Quoted code stays as it is, apart from the strings that the lesson itself translates."""

    def swapped(span: str, context: str) -> str:
        def one(quoted: re.Match[str]) -> str:
            entry = catalogue.get(quoted[1], context)
            return f'"{entry.string}"' if entry and entry.string else quoted[0]

        return re.sub(r'"([^"]+)"', one, span)

    def spans(text: str) -> list[str]:
        text = _LANGUAGE.sub("", _FENCE.sub("", text))
        return [" ".join(span.split()) for span in _SPAN.findall(text)]

    for span in spans(english):
        wanted = swapped(span, ANSWER)
        shown = catalogue.get(span, CODE)  # a label in a table or a figure
        allowed = {wanted, swapped(wanted, CODE), shown and shown.string}
        if allowed.isdisjoint(spans(translation)):
            yield f"lacks the code `{wanted}`"


def _forms(message: Message) -> Iterator[tuple[str, str]]:
    if isinstance(message.id, str):
        yield message.id, str(message.string or "")
    else:
        for position, form in enumerate(message.string or [""]):
            yield message.id[min(position, 1)], form


def entry_faults(message: Message, catalogue: Catalog) -> Iterator[str]:
    """What is wrong with one entry."""
    if message.fuzzy:
        yield "is stale: bring it up to date, then remove its `fuzzy` mark"
        return
    for english, translation in _forms(message):
        if not translation:
            yield "is missing"
            return
        names = ["placeholders", "numbers"] if message.context == CODE else list(_SHARED)
        for name in names:
            ours, theirs = _SHARED[name](english), _SHARED[name](translation)
            if ours != theirs:
                yield f"has other {name}: {theirs} for {ours}"
        yield from _lost_code(english, translation, catalogue)


def faults(catalogue: Catalog, source: Catalog) -> Iterator[str]:
    """Each entry that is missing, stale, unused, or unlike its English text."""
    held, wanted = ({(m.context, m.id): m for m in c if m.id} for c in (catalogue, source))
    unused = [key for key in held if key not in wanted]
    for _context, text in unused + [(m.context, m.id) for m in catalogue.obsolete.values()]:
        yield f"{text[:70]!r} is unused"
    for key in wanted:
        found = entry_faults(held[key], catalogue) if key in held else ["is missing"]
        yield from (f"{key[1][:70]!r} {fault}" for fault in found)
