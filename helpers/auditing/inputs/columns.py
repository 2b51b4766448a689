"""What kind each column is, and which rows repeat."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers._core.adapter.frames import as_text

MOST_ROWS = 5_000  # for each costly look at the columns
MOST_COLUMNS = 100  # for the reference model, and for comparing text columns pair by pair
LEAST_ROWS_TO_NAME = 20  # with fewer, any column may have no repeated value
LEAST_TWINS = 0.03  # the share of repeated rows that is a fault

E_MAIL_ADDRESS = r"\s*\S+@\S+\.\w+\s*"
_NAMED_AS_A_KEY = re.compile(r"(?i:(^|[\W_])(id|key|index|no|num|number|ref)$)|[a-z]I[Dd]$")
# What pandas, R and spreadsheets call the row numbers that they have saved with a table.
_NAMED_AS_ROW_NUMBERS = re.compile(
    r"(?i)|unnamed: ?\d+(\.\d+)?|(level|__index_level)_\d+_*|\.\.\.1|rownames|#"
)
_MOST_COPIES = 5  # a text that comes more often is a stock phrase, and not a copied row


def plain(X: pd.DataFrame) -> pd.DataFrame:
    """A table that can be counted and compared: dense, with lists and the like as their text."""

    def convert(column: pd.Series) -> pd.Series:
        if isinstance(column.dtype, pd.SparseDtype):
            return column.sparse.to_dense()
        if column.dtype.kind == "O" and not is_quantity(column):
            cells = (
                column
                if isinstance(column.dtype, pd.StringDtype)
                else as_text(column.astype(object).map(str, na_action="ignore"))
            )
            return cells.where(cells.str.strip() != "")
        return column

    return pd.DataFrame({name: convert(X[name]) for name in X}, index=X.index)


def is_date(column: pd.Series) -> bool:
    """Whether a column holds dates, as pandas' or as Python's."""
    return column.dtype.kind == "M" or _objects(column) in ("date", "datetime")


def is_quantity(column: pd.Series) -> bool:
    """Whether a column's values have an order and a distance."""
    numbers = ("integer", "floating", "mixed-integer-float", "decimal")
    return column.dtype.kind in "biufm" or is_date(column) or _objects(column) in numbers


def _objects(column: pd.Series) -> str | None:
    return pd.api.types.infer_dtype(column) if column.dtype == object else None


def as_numbers(column: pd.Series) -> pd.Series:
    """A quantity as floats, with dates in days; anything else as codes, the commonest first."""
    if is_date(column):
        column = pd.to_datetime(column, utc=True)
    if column.dtype.kind in "Mm":
        return (column - column.min()) / pd.Timedelta(days=1)
    if is_quantity(column):
        return pd.to_numeric(column).astype(float).replace([np.inf, -np.inf], np.nan)
    labels = as_text(column)
    return labels.map(
        {label: code for code, label in enumerate(labels.value_counts().index)}
    ).astype(float)


def per_class(y: pd.Series, n_rows: int) -> pd.Index:
    """At most n_rows rows, drawn so that rare classes keep all theirs."""
    if len(y) <= n_rows:
        return y.index
    shuffled = y.sample(frac=1, random_state=0)
    turn = shuffled.groupby(shuffled).cumcount()
    return turn.sort_values(kind="stable").index[:n_rows].sort_values()


def free_text(X: pd.DataFrame) -> list[Any]:
    """Columns of sentences, which hardly repeat and yet are no identifiers."""

    def holds_sentences(column: pd.Series) -> bool:
        cells = column.head(MOST_ROWS).dropna().astype("str")
        varied = cells.nunique() > max(50, len(cells) / 2)
        return varied and cells.str.count(r"\S+").median() >= 4

    return [name for name in X if not is_quantity(X[name]) and holds_sentences(X[name])]


def identifiers(X: pd.DataFrame) -> list[Any]:
    """Columns that name rows: text that hardly repeats, or whole numbers that count them."""
    rows = X.head(10 * MOST_ROWS).drop_duplicates()

    def names_rows(name: Any) -> bool:
        column = rows[name].dropna()
        if len(column) < LEAST_ROWS_TO_NAME:
            return False
        distinct = column.nunique() / len(column)
        if not is_quantity(column):
            return distinct >= 0.9
        if not _holds_whole_numbers(column):
            return False
        # `read_table` numbers the columns that have no name.
        alone_unnamed = name == "column 1" and "column 2" not in X
        if alone_unnamed or _NAMED_AS_ROW_NUMBERS.fullmatch(str(name).strip()):
            return distinct >= 0.1  # they repeat in a table that was joined from several
        if _NAMED_AS_A_KEY.search(str(name)):
            return distinct >= 0.9
        # Under any name, row numbers fill their range, or still rise once rows are filtered out.
        rises = (column.diff().dropna() > 0).mean() > 0.95
        room = (float(column.max()) - float(column.min())) / len(X)
        return column.is_unique and room < (100 if rises else 3)

    sentences = free_text(rows)
    return [name for name in X if name not in sentences and names_rows(name)]


def _holds_whole_numbers(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf" and bool((column % 1 == 0).all())


def repeated_keys(X: pd.DataFrame) -> list[Any]:
    """Columns that look like a customer's number or e-mail address, with a few rows for each."""

    def is_key(name: Any) -> bool:
        column = X[name]
        if is_quantity(column):
            return bool(_NAMED_AS_A_KEY.search(str(name))) and _holds_whole_numbers(column)
        addresses = column.head(100).astype("str").str.fullmatch(E_MAIL_ADDRESS)
        return bool(_NAMED_AS_A_KEY.search(str(name)) or addresses.all())

    keys = [name for name in X if is_key(name) and X[name].notna().all()]
    n_rows = fingerprints(plain(X)).nunique() if keys else 0
    return [name for name in keys if max(100, n_rows / 50) <= X[name].nunique() < 0.9 * n_rows]


def fingerprints(X: pd.DataFrame) -> pd.Series:
    """One number per row, equal for identical rows."""
    same_types = {name: float for name in X if X[name].dtype.kind in "biuf"}
    return pd.util.hash_pandas_object(X.astype(same_types), index=False)


class Twins(NamedTuple):
    """The share of held-out rows that are in training too, and what coincidence would give.

    With a `column`, it is that column's text which repeats, and not the whole row.
    """

    share: float
    coincidence: float
    column: Any = None

    @property
    def too_many(self) -> bool:
        """Whether repeated rows are common, and far commoner than coincidence."""
        return self.share >= LEAST_TWINS and self.share > 5 * self.coincidence


def twins(X_train: pd.DataFrame, X_test: pd.DataFrame) -> Twins:
    """How many held-out rows repeat a training row or, if few do, a training row's text."""
    known, rng = fingerprints(X_train), np.random.default_rng(0)
    sample = X_test.sample(min(len(X_test), 4 * MOST_ROWS), random_state=0)
    mixed = pd.DataFrame(
        {name: sample[name].array.take(rng.permutation(len(sample))) for name in sample}
    )
    rows = Twins(fingerprints(sample).isin(known).mean(), fingerprints(mixed).isin(known).mean())
    texts = (
        _repeated_text(X_train[name], sample[name]) for name in sample if _is_prose(sample[name])
    )
    return next((found for found in (rows, *texts) if found.too_many), rows)


def comparable_text(column: pd.Series) -> pd.Series:
    """Text in one letter case and with single spaces."""
    return as_text(column).str.casefold().str.replace(r"\s+", " ", regex=True).str.strip()


def _is_prose(column: pd.Series) -> bool:
    """Whether cells hold several words, or a phrase in a script that has no spaces."""
    if is_quantity(column):
        return False
    cells = column.head(MOST_ROWS).dropna().astype("str")
    if cells.nunique() < max(LEAST_ROWS_TO_NAME, len(cells) / 2):
        return False
    words = cells.str.count(r"\S+")
    other_script = cells.str.count(r"[^ -~]")
    return bool(words.median() >= 3 or other_script.median() >= 10)


def _repeated_text(train: pd.Series, test: pd.Series) -> Twins:
    copies = comparable_text(test).map(comparable_text(train).value_counts())
    return Twins(copies.between(1, _MOST_COPIES).mean(), 0.0, test.name)
