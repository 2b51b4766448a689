"""Turn the bytes of a file into text, with no guessing."""

import codecs
import re

import webencodings

from helpers._core.language import refusal

LINE_END = r"\r\n?|\n"
BYTE_ORDER_MARK = "\ufeff"
# Text in UTF-16 has a zero byte beside most letters. An export may also leave a stray one.
_SAMPLE_CHARACTERS = 1000
_MOST_ZEROS = 2


def find_encoding(name: str) -> webencodings.Encoding:
    """The encoding with this name on the web, such as "windows-1250", or in Python."""
    if found := webencodings.lookup(name):
        return found
    try:
        "".encode(name)  # `codecs.lookup` would also accept "base64", which is not for text
    except LookupError:
        raise refusal(
            "There is no encoding {encoding!r}. Common ones are 'utf-8' and 'windows-1252'.",
            encoding=name,
        ) from None
    return webencodings.Encoding(name, codecs.lookup(name))


def decode(data: bytes, encoding: str | None) -> str:
    """The text of a file, in the encoding of its byte-order mark, or the given one, or UTF-8."""
    name = encoding or "utf-8"
    try:
        text, _used = webencodings.decode(data, find_encoding(name), errors="strict")
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
        raise refusal(
            "Line {line} is not valid {encoding}: it has the byte 0x{byte:02X}. If the whole file "
            "has another encoding, name it, as in {option.encoding:cp1252} for a file from Excel "
            "in western Europe or the Americas. If only some lines have, mend them.",
            line=len(re.findall(LINE_END, before)) + 1,
            encoding=error.encoding if error.encoding.startswith("utf") else name,
            byte=error.object[error.start],
        ) from None
    if text[:_SAMPLE_CHARACTERS].count("\0") > _MOST_ZEROS:
        raise refusal("It is not plain text. Check its extension, or give {option.encoding}.")
    return text.replace(BYTE_ORDER_MARK, "")  # files that were joined have one each
