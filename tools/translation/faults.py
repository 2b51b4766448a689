"""What a translation must share with its English text."""

import re
from collections.abc import Callable, Iterator

from babel.messages import Catalog, Message

from helpers._core.code_words import CODE, FIELD
from helpers.checking.exercise import ANSWER

_FENCE = re.compile(r"```(?s:.*?)```")
_INLINE_CODE = re.compile(r"`([^`]+)`")
_FORMULA = re.compile(r"\$\$(?s:.*?)\$\$|\$[^$]+\$")
_LANGUAGE_OPTION = re.compile(r' (ARGS=")?--lang \w+(?(1)")')
_LINK = re.compile(r"(?<=\]\()[^)\s]+|(?<=href=\")[^\"]+|https?://[^\s)>\"]*[^\s)>\".,]")
_NUMBER = re.compile(r"\d+(?:[.,]\d+|[\u00a0\u202f]\d{3}\b)*(?:\s?%)?")
_LONGEST_SPELLED_OUT = 2  # digits: a translation may write a count such as 12 in words
_LONGEST_QUOTATION = 70  # characters


def _without_code(text: str) -> str:
    return _INLINE_CODE.sub("", _FENCE.sub("", text))


def _placeholders(text: str) -> list[str]:
    return sorted(set(FIELD.findall(_FORMULA.sub("", text))))


def _links(text: str) -> list[str]:
    return sorted(_LINK.findall(text))


def _formulas(text: str) -> list[str]:
    """Each formula, less what a translation may change: words, spaces and decimal marks."""
    formulas = set()
    for formula in _FORMULA.findall(_without_code(text)):
        without_words = re.sub(r"\\text\{[^}]*\}", "_", formula)
        formulas.add(re.sub(r"\s|\\[,; ]|(?<=\d)(\.|\{,\})(?=\d)", "", without_words))
    return sorted(formulas)


def _numbers(text: str) -> list[str]:
    """The digits of each decimal, percentage and large number in the prose."""
    prose = _without_code(text)
    for pattern in (_FORMULA, FIELD, _LINK):
        prose = pattern.sub("", prose)
    digits = {
        re.sub(r"[^\d%]", "", number)
        for number in _NUMBER.findall(prose)
        if len(number) > _LONGEST_SPELLED_OUT or number.endswith("%")
    }
    return sorted(digits)


def _layout(text: str) -> list[str]:
    """Headings, items, rows and tags, by which the site and the kit find their way."""
    # Within a paragraph, a line that starts with a number opens a list only if that number is 1.
    marks = re.findall(r"\A\d+\. |^(?:#+ |- |1\. |```)|\|(?=.*\|$)", text, flags=re.MULTILINE)
    return marks + sorted(re.findall(r"</?(?:notebook|site|details|summary)>", text))


def _commands(text: str) -> list[str]:
    """Blocks of code. Their comments may be translated, and a command may name the language."""
    blocks = re.findall(r"```(?:sh|bat|python)\n(?s:.*?)```", text)
    return [_LANGUAGE_OPTION.sub("", re.sub(r"\s+#.*", "", block)) for block in blocks]


# What a translation must leave as it is, and the function that finds it in a text.
_INVARIANTS: dict[str, Callable[[str], list[str]]] = {
    "placeholders": _placeholders,
    "links": _links,
    "formulas": _formulas,
    "numbers": _numbers,
    "layout": _layout,
    "commands": _commands,
}
_INVARIANTS_OF_CODE = ["placeholders", "numbers"]  # a string in code is not Markdown


def _inline_code(text: str) -> list[str]:
    """Each piece of code between backquotes, on one line."""
    text = _LANGUAGE_OPTION.sub("", _FENCE.sub("", text))
    return [" ".join(code.split()) for code in _INLINE_CODE.findall(text)]


def _with_translated_strings(code: str, catalogue: Catalog, context: str) -> str:
    """The code, with those of its strings that the catalogue translates in this context."""

    def translate(string: re.Match[str]) -> str:
        entry = catalogue.get(string[1], context)
        return f'"{entry.string}"' if entry and entry.string else string[0]

    return re.sub(r'"([^"]+)"', translate, code)


def _lost_code(english: str, translation: str, catalogue: Catalog) -> Iterator[str]:
    """Quoted code stays as it is, apart from the strings that the lesson itself translates."""
    for code in _inline_code(english):
        expected = _with_translated_strings(code, catalogue, ANSWER)
        allowed = [expected, _with_translated_strings(expected, catalogue, CODE)]
        if label := catalogue.get(code, CODE):  # in a table or a figure
            allowed.append(str(label.string))
        if not any(spelling in allowed for spelling in _inline_code(translation)):
            yield f"lacks the code `{expected}`"


def _forms(message: Message) -> Iterator[tuple[str, str]]:
    """The English and the translation of an entry, or of each of its plural forms."""
    if isinstance(message.id, str):
        yield message.id, str(message.string or "")
        return
    singular, plural = message.id
    for position, translation in enumerate(message.string or [""]):
        yield (singular if position == 0 else plural), translation


def entry_faults(message: Message, catalogue: Catalog) -> Iterator[str]:
    """What is wrong with one entry."""
    if message.fuzzy:
        yield "is stale, or guessed from a similar entry: correct it, then remove its `fuzzy` mark"
        return
    invariants = _INVARIANTS_OF_CODE if message.context == CODE else list(_INVARIANTS)
    for english, translation in _forms(message):
        if not translation:
            yield "is missing"
            return
        for name in invariants:
            expected = _INVARIANTS[name](english)
            actual = _INVARIANTS[name](translation)
            if actual != expected:
                yield f"has other {name}: {actual} for {expected}"
        yield from _lost_code(english, translation, catalogue)


def _entries(catalogue: Catalog) -> dict[object, Message]:
    """Each entry but the header, by its context and its English."""
    return {(message.context, message.id): message for message in catalogue if message.id}


def _quoted(message: Message) -> str:
    """Enough of an entry's English to find it."""
    return repr(message.id[:_LONGEST_QUOTATION])


def faults(catalogue: Catalog, source: Catalog) -> Iterator[str]:
    """A sentence on each entry that is missing, stale, unused, or unlike its English text."""
    stored = _entries(catalogue)
    needed = _entries(source)
    unused = [message for key, message in stored.items() if key not in needed]
    for message in [*unused, *catalogue.obsolete.values()]:
        yield f"{_quoted(message)} is unused"
    for key, message in needed.items():
        if key not in stored:
            yield f"{_quoted(message)} is missing"
            continue
        for fault in entry_faults(stored[key], catalogue):
            yield f"{_quoted(message)} {fault}"
