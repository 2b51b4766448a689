"""Match the names that a user types with the columns and classes of their table."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers._core.checks import listing
from helpers._core.language import _, ngettext, refusal
from helpers._core.numbers import value_text
from helpers.auditing.tables import find_total, fold

MOST_CLASSES = 50
_NUMERAL = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_YES_AND_NO = [
    ("1", "0"),
    ("1", "-1"),
    ("true", "false"),
    ("yes", "no"),
    ("y", "n"),
    ("oui", "non"),
    ("o", "n"),
]


def _key(label: Any) -> str:
    """A label without its case, spaces and leading zeros. 1.0 is 1, but 1.10 is not 1.1."""
    text = re.sub(r"^(-?)0*(\d+)(?:\.0|(\.\d+))?$", r"\1\2\3", fold(label))
    return {"vrai": "true", "faux": "false"}.get(text, text)


def _meant(name: Any, among: Sequence[Any]) -> list[Any]:
    """What a name may mean, whatever its case and spaces."""
    return [item for item in among if item == name] or [
        item for item in among if _key(item) == _key(name)
    ]


def find_column(name: Any, table: pd.DataFrame) -> Any:
    """The column meant by a name."""
    found = _meant(name, list(table))
    if len(found) > 1:
        raise refusal(
            "The name {name!r} fits several columns: {columns}.", name=name, columns=listing(found)
        )
    if not found:
        raise refusal(
            "Unknown column {name!r}: there are {columns}.", name=name, columns=listing(table, 30)
        )
    return found[0]


@dataclass(frozen=True)
class Labelled:
    """The rows that can be judged, each with the number of its class in `classes`."""

    rows: pd.DataFrame
    positions: pd.Index  # of those rows in the user's table
    y: pd.Series
    classes: list[Any]
    positive: int | None  # if the user named it, or the labels are a yes and a no
    cautions: list[str]

    def with_positive(self) -> tuple[int, list[str]]:
        """The positive class and all cautions, where any class will do since each has its score."""
        if self.positive is None:
            rarest = int(self.y.value_counts().sort_index().idxmin())
            told = _(
                "The class {name!r} was taken as the positive one, for being the rarest.",
                name=value_text(self.classes[rarest]),
            )
            return rarest, [told, *self.cautions]
        if not (self.y == self.positive).any():
            name = self.classes[self.positive]
            raise refusal("No held-out row is of the positive class, {name!r}.", name=name)
        return self.positive, self.cautions


def without_blanks(table: pd.DataFrame, names: Sequence[Any]) -> tuple[pd.DataFrame, list[str]]:
    """The rows that have a value in each of these columns, and a caution for any others."""
    cautions = []
    for name in names:
        if lacking := int(table[name].isna().sum()):
            if lacking == len(table):
                raise refusal("Column {name!r} has no value in any row that is left.", name=name)
            cautions.append(
                ngettext(
                    "{n} row with no value in {name!r} was left out.",
                    "{n:,} rows with no value in {name!r} were left out.",
                    lacking,
                    name=name,
                )
            )
            table = table[table[name].notna()]
    return table, cautions


def labelled(
    table: pd.DataFrame,
    target: Any,
    positive: Any = None,
    *,
    needed: Sequence[Any] = (),
    classes: list[Any] | None = None,
) -> Labelled:
    """Keep the rows that have a label and all that is `needed`, and number their classes.

    `classes` are those of a model, which may spell them differently and have more.
    """
    table, cautions = without_blanks(table, [target, *needed])
    positions, table = table.index, table.reset_index(drop=True)
    _refuse_total(table, target)
    labels = _classes_of(table[target])
    classes = labels if classes is None else classes
    known = _as_known(labels, classes)
    if unknown := [label for label in labels if label not in known]:
        raise refusal(
            "Unknown class {labels} in {target!r}: the model knows {classes}. Spell the labels as "
            "they were when it was fitted.",
            labels=listing(unknown),
            target=target,
            classes=listing(classes),
        )
    _refuse_merged_codes(known, target)
    if any(label != spelling for label, spelling in known.items()):
        cautions.append(
            _(
                "The labels {labels} are taken for the model's {classes}.",
                labels=listing(known),
                classes=listing(known.values()),
            )
        )
    codes, found = pd.factorize(table[target])
    numbers = np.array([classes.index(known[label]) for label in found.tolist()])

    chosen = _yes(classes) if positive is None else None
    if positive is not None:  # it may be spelled as in the table, or as in the model
        meant = [known[label] for label in _meant(positive, labels)] or _meant(positive, classes)
        if len(meant) != 1:
            raise refusal(
                "Unknown class {name!r}: there are {classes}.",
                name=positive,
                classes=listing(classes, 30),
            )
        [chosen] = meant
    y = pd.Series(numbers[codes], name=target)
    focus = None if chosen is None else classes.index(chosen)
    return Labelled(table, positions, y, classes, focus, cautions)


def _refuse_total(table: pd.DataFrame, target: Any) -> None:
    """Raise if a row that is alone in its class holds the totals of the others."""
    counts = table[target].value_counts()
    if not (counts == 1).any():
        return
    row = find_total(table)
    if row is not None and counts.loc[table[target].iloc[row]] == 1:
        raise refusal(
            "The row whose {name!r} is {label!r} holds the totals or the means of other rows, so "
            "it is no case to judge. Remove it.",
            name=target,
            label=value_text(table[target].iloc[row]),
        )


def _refuse_merged_codes(known: dict[Any, Any], target: Any) -> None:
    """Raise if two codes, such as 1.1 and 1.10, are one number among the model's classes."""
    first_label: dict[Any, Any] = {}
    for label, own in known.items():
        other = first_label.setdefault(own, label)
        if fold(other) != fold(label):
            raise refusal(
                "The classes {labels} of {target!r} are one class to the model, {own!r}. Fit it "
                "again with that column read as text.",
                labels=listing([other, label]),
                target=target,
                own=own,
            )


def _classes_of(y: pd.Series) -> list[Any]:
    """The sorted classes of a target column that can be audited."""
    classes = y.drop_duplicates().tolist()
    if len(classes) < 2:
        raise refusal(
            "Column {name!r} needs two classes or more, and has {classes}.",
            name=y.name,
            classes=listing(classes),
        )
    if len(classes) > MOST_CLASSES:
        raise refusal(
            "Column {name!r} has {count:,} different values, and the limit is {most} classes. Is "
            "it a quantity or an identifier, rather than a class?",
            name=y.name,
            count=len(classes),
            most=MOST_CLASSES,
        )
    if len({isinstance(label, str) for label in classes}) > 1:
        raise refusal(
            "Column {name!r} mixes text and numbers: {classes}.",
            name=y.name,
            classes=listing(classes),
        )
    if all(isinstance(label, float) and label.is_integer() for label in classes):
        classes = [int(label) for label in classes]  # one empty cell makes a column of floats
    return sorted(classes)


def _yes(labels: list[Any]) -> Any | None:
    """The "yes" of a yes/no pair, however it is spelled."""
    keys = {_key(label): label for label in labels}
    pairs = _YES_AND_NO if len(labels) == 2 else []
    return next((keys[yes] for yes, no in pairs if set(keys) == {yes, no}), None)


def is_yes_or_no(labels: list[Any]) -> bool:
    """Whether the labels are a pair such as 0 and 1, whose positive class goes without saying."""
    return _yes(labels) is not None


def _as_known(labels: list[Any], classes: list[Any]) -> dict[Any, Any]:
    """The model's class for each label that has one: xgboost, for one, turns True into 1."""
    yes, known_yes = _yes(labels), _yes(classes)
    if yes is not None and known_yes is not None:
        [known_no] = [known for known in classes if known != known_yes]
        return {label: known_yes if label == yes else known_no for label in labels}
    return respellings(labels, classes)


def respellings(values: Sequence[Any], known: Sequence[Any]) -> dict[Any, Any]:
    """For each value that is among the known ones, but for case, spaces or zeros, that one.

    A code such as "250.00" is the number 250 to a model that was fitted on numbers. To one that
    was fitted on text, "1" is not "01" if the values have both.
    """
    exact = {value: value for value in known}
    close = defaultdict(list)
    for value in known:
        close[_key(value)].append(value)
    given = set(values)

    def matches(value: Any) -> list[Any]:
        if value in exact:
            return [exact[value]]
        if not (isinstance(value, str) and _NUMERAL.fullmatch(value.strip())):
            return close.get(_key(value), [])
        if float(value) in exact and _key(value) not in close:
            return [exact[float(value)]]
        return [
            own for own in close.get(_key(value), []) if own not in given or own == value.strip()
        ]

    return {value: found[0] for value in values if len(found := matches(value)) == 1}


def class_named_by(column: Any, classes: list[Any]) -> Any | None:
    """The class with which a score column's name ends: `low` for `p_low`, 1 for `p1`."""
    for spell in (fold, _key):  # `p_01` is for the class "01" rather than for "1"
        name = _words(spell(column))
        ending = [label for label in classes if name.endswith(_words(spell(label)))]
        if ending:
            return max(ending, key=lambda label: len(str(label)))
    return None


def _words(name: str) -> str:
    """The words and numbers of a name, with a space before each."""
    return " " + re.sub(r"[\s_.():=\[\]]+|(?<=[a-z])(?=\d)", " ", name).strip()
