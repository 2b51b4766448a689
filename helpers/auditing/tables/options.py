"""What the caller says about a file and about the columns that it wants."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import pandas as pd

from helpers._core.checks import listing
from helpers._core.language import refusal
from helpers.auditing.tables.decoding import find_encoding


@dataclass
class ReadOptions:
    """The options of `read_table`, and the two that `read_columns` adds. Both explain them."""

    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    quotes: str | None = None
    sheet: str | None = None
    header: int | None = None
    no_header: bool = False
    skip_footer: int | None = None
    date_order: str | None = None
    missing: Collection[str] = ()
    text: Collection[str] = ()
    dates: Collection[str] = ()
    keep: Callable[[str], bool] = lambda name: True
    verbatim: Callable[[str], bool] | None = None

    def __post_init__(self) -> None:
        self.missing = _as_list(self.missing)
        self.text = _as_list(self.text)
        self.dates = _as_list(self.dates)

    def check(self) -> None:
        """Raise if an option has a value that it does not take."""
        if self.decimal not in (None, ".", ",") or self.date_order not in (None, "dmy", "mdy"):
            raise refusal(
                "{option.decimal} takes '.' or ',', and {option.date_order} takes 'dmy' or 'mdy'."
            )
        if self.quotes not in (None, "text", "enclose"):
            raise refusal("{option.quotes} takes 'text' or 'enclose'.")
        if self.skip_footer is not None and self.skip_footer < 0:
            raise refusal("{option.skip_footer} is a number of rows, so it cannot be negative.")
        if self.encoding is not None:
            find_encoding(self.encoding)

    def check_columns(self, names: Collection[str]) -> None:
        """Raise if an option names a column that is not among these."""
        if unknown := [name for name in self.text if name not in names]:
            raise refusal(
                "Unknown column {unknown} in {option.text}: it has {table}.",
                unknown=listing(unknown),
                table=listing(names),
            )
        if unknown := [name for name in self.dates if name not in names]:
            raise refusal(
                "Unknown column {unknown} in {option.dates}: it has {table}.",
                unknown=listing(unknown),
                table=listing(names),
            )

    def is_verbatim(self, name: str) -> bool:
        """Whether the caller wants the text of a column's cells, whatever its type."""
        return self.verbatim is not None and self.verbatim(name) and name not in self.dates


def _as_list(given: Any) -> list[str]:
    """One value or several, as a list of texts."""
    return [str(value) for value in given] if pd.api.types.is_list_like(given) else [str(given)]
