"""Held-out rows that are among the training rows too."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers._core.adapter.frames import as_text
from helpers.auditing.inputs.columns import LEAST_ROWS_TO_NAME, MOST_ROWS, is_quantity

LEAST_DUPLICATES = 0.03  # the share of repeated rows that is a fault
_TIMES_COINCIDENCE = 5
_MOST_COPIES = 5  # a text that comes more often is a stock phrase, and not a copied row
_LEAST_WORDS = 3  # in a phrase
_LEAST_OTHER_CHARACTERS = 10  # in a phrase of a script that has no spaces


class Duplicates(NamedTuple):
    """The share of held-out rows that are in training too, and what coincidence would give.

    With a `column`, it is that column's text which repeats, and not the whole row.
    """

    share: float
    coincidence: float
    column: Any = None

    @property
    def too_many(self) -> bool:
        """Whether repeated rows are common, and far commoner than coincidence."""
        return self.share >= LEAST_DUPLICATES and self.share > _TIMES_COINCIDENCE * self.coincidence


def find_duplicates(X_train: pd.DataFrame, X_test: pd.DataFrame) -> Duplicates:
    """How many held-out rows repeat a training row or, if few do, a training row's text."""
    in_training = fingerprints(X_train)
    sample = X_test.sample(min(len(X_test), 4 * MOST_ROWS), random_state=0)
    # Once each column is shuffled by itself, a row can repeat a training row only by coincidence.
    rng = np.random.default_rng(0)
    shuffled = pd.DataFrame(
        {name: sample[name].array.take(rng.permutation(len(sample))) for name in sample}
    )
    whole_rows = Duplicates(
        share=fingerprints(sample).isin(in_training).mean(),
        coincidence=fingerprints(shuffled).isin(in_training).mean(),
    )
    if whole_rows.too_many:
        return whole_rows
    for name in sample:
        if _holds_phrases(sample[name]):
            texts = _repeated_text(X_train[name], sample[name])
            if texts.too_many:
                return texts
    return whole_rows


def fingerprints(X: pd.DataFrame) -> pd.Series:
    """One number per row, equal for identical rows."""
    same_types = {name: float for name in X if X[name].dtype.kind in "biuf"}
    return pd.util.hash_pandas_object(X.astype(same_types), index=False)


def comparable_text(column: pd.Series) -> pd.Series:
    """Text in one letter case and with single spaces."""
    return as_text(column).str.casefold().str.replace(r"\s+", " ", regex=True).str.strip()


def _holds_phrases(column: pd.Series) -> bool:
    """Whether cells vary, and hold several words or a phrase in a script that has no spaces."""
    if is_quantity(column):
        return False
    cells = column.head(MOST_ROWS).dropna().astype("str")
    if cells.nunique() < max(LEAST_ROWS_TO_NAME, len(cells) / 2):
        return False
    n_words = cells.str.count(r"\S+").median()
    n_not_ascii = cells.str.count(r"[^ -~]").median()
    return bool(n_words >= _LEAST_WORDS or n_not_ascii >= _LEAST_OTHER_CHARACTERS)


def _repeated_text(train: pd.Series, test: pd.Series) -> Duplicates:
    copies = comparable_text(test).map(comparable_text(train).value_counts())
    share = copies.between(1, _MOST_COPIES).mean()
    return Duplicates(share=share, coincidence=0.0, column=test.name)
