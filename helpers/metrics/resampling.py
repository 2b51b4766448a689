"""The bootstrap of scored rows: the plain one, a padded one for few cases, and one for groups.

All work on counts: two rows, the negatives and the positives, with one column per run of scores,
highest first. Drawing counts in place of rows spares a sort for each resample.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special

from helpers._core.checks import reaches
from helpers._core.language import _
from helpers._core.parallel import in_threads

_PADDING = 0.5  # the mean weight of an invented row, where a real one has 1
_CELLS_AT_ONCE = 100_000
_ROWS_PER_COUNT = 8  # drawing one count takes as long as drawing this many rows
_WORST_ROWS = 10  # of each class are never pooled: near 100%, a curve rests on them alone
_MOST_UNITS = 5_000


@dataclass(frozen=True)
class Tally:
    """Scored rows, counted by column. An empty column at each end awaits the padding."""

    positive: NDArray[np.bool_]
    scores: NDArray[np.floating]
    counts: NDArray
    floors: NDArray[np.floating]  # the lowest score of each column between those two

    @classmethod
    def of(cls, positive: NDArray[np.bool_], scores: NDArray[np.floating]) -> "Tally":
        """One column for each distinct score."""
        levels, rows = np.unique(scores, return_counts=True)
        hits = np.bincount(levels.searchsorted(np.sort(scores[positive])), minlength=len(levels))
        counts = np.zeros((2, len(levels) + 2))
        counts[0, -2:0:-1], counts[1, -2:0:-1] = rows - hits, hits
        return cls(positive, scores, counts, levels[::-1])

    @cached_property
    def so_far(self) -> NDArray:
        """FP and TP as the threshold comes down."""
        return _flagged_so_far(self.counts)

    @cached_property
    def cells(self) -> NDArray[np.integer]:
        """Each row's place in the flattened counts."""
        column = len(self.floors) + 1 - self.floors[::-1].searchsorted(self.scores, side="right")
        return column + self.positive * self.counts.shape[1]

    def above(self, threshold: float) -> int:
        """How many columns reach a threshold."""
        return int(np.count_nonzero(reaches(self.floors, threshold)))

    def cut(self, at: NDArray[np.integer]) -> "Tally":
        """Fewer columns, each ending after one of these increasing numbers of the present ones."""
        last = len(self.floors)
        ends = np.concatenate([[0], at[(at > 0) & (at < last)], [last]])
        counts = np.zeros((2, len(ends) + 1))
        counts[:, 1:-1] = np.diff(self.so_far.take(ends + 1, axis=1))
        return Tally(self.positive, self.scores, counts, self.floors[ends[1:] - 1])

    def merged(self, threshold: float = np.inf, *, positives: bool = False) -> "Tally":
        """Neighbouring negatives in one column, unless the threshold parts them.

        No metric can tell them apart. Neighbouring `positives` may be merged too where precision
        is not needed, since it rises from each of them to the next.
        """
        absent = self.counts[0 if positives else 1 :] == 0
        apart = ~(absent[:, :-1] & absent[:, 1:]).any(axis=0)
        apart[self.above(threshold)] = True
        return self.cut(np.flatnonzero(apart))

    def pooled(self, most: int, threshold: float = np.inf) -> "Tally":
        """No more than about `most` columns, cut at the threshold and at each class's quantiles.

        The cuts are closest in the tails, where single rows matter. Pooling moves a result a little
        and leaves its spread alone, so callers move the resamples back by as much.
        """
        if len(self.floors) <= most:
            return self
        shares = np.sin(np.linspace(0, np.pi / 2, most // 2)) ** 2
        cuts = [np.array([self.above(threshold)])]
        for rows in self.so_far[:, 2:-1]:
            at = rows.searchsorted(np.maximum(shares * rows[-1], 1))
            alone = at[1:][at[1:] == at[:-1]]  # a large tie, or one row of a small class
            cuts += [at, alone + 1]
        negatives, positives = map(np.flatnonzero, self.counts[:, 1:-1])
        for worst in negatives[:_WORST_ROWS], positives[-_WORST_ROWS:]:
            cuts += [worst, worst + 1]
        return self.cut(np.unique(np.concatenate(cuts)))


def bootstrap(
    counts: NDArray,
    measure: Callable[[NDArray, NDArray], NDArray],
    n_resamples: int,
    random_state: int,
    *,
    padded: bool,
) -> NDArray:
    """The 95% percentile interval of each result, as (lows, highs).

    `measure` turns FP and TP into some results. All three have one column per resample.
    """
    rng, draw = np.random.default_rng(random_state), _padded_draw if padded else _plain_draw

    def measured(size: int) -> NDArray:
        drawn = np.moveaxis(draw(counts, size, rng).reshape(-1, *counts.shape), 0, -1)
        return measure(*_flagged_so_far(drawn)).T.reshape(size, 1 + padded, -1)

    results = _in_batches(measured, n_resamples, _CELLS_AT_ONCE // counts.size // (1 + padded))
    return np.array([_quantile(results.min(axis=1), 0.025), _quantile(results.max(axis=1), 0.975)])


def unit_bootstrap(
    tallies: Sequence[Tally],
    units: NDArray[np.integer] | None,
    measure: Callable[..., NDArray],
    n_resamples: int,
    random_state: int,
    amounts: NDArray | None = None,
) -> NDArray:
    """The same from whole units, numbered from 0, or from rows. `measure` gets each tally's FP, TP.

    If each row has some `amounts`, in a column, `measure` then gets their totals in the resample.

    The percentile interval is too narrow when units are few, so its ends are moved outwards as
    Student's t would move them: Hesterberg's expanded percentile interval.
    """
    rng = np.random.default_rng(random_state)
    if units is None and amounts is not None:
        units = np.arange(amounts.shape[1])  # rows with other amounts are not copies
    rows, lots, copies = _lots(tallies, units, rng)
    n, ones = copies.sum(), np.ones(len(lots), np.int32)
    tables = [
        sparse.csr_array((ones, (one.cells[rows], lots)), (one.counts.size, len(copies)))
        for one in tallies
    ]
    tables = [table.astype(np.float32) for table in tables]  # twice as fast to multiply
    totals = [] if amounts is None else [np.array([np.bincount(lots, own) for own in amounts])]

    def measured(size: int) -> NDArray:
        times = _plain_draw(copies, size, rng).T.astype(np.float32, order="C")
        drawn = ((table @ times).astype(float).reshape(2, -1, size) for table in tables)
        return measure(*map(_flagged_so_far, drawn), *(own @ times for own in totals)).T

    results = _in_batches(measured, n_resamples, max(32, _CELLS_AT_ONCE // max(tables[0].shape)))
    tail = special.ndtr(special.stdtrit(n - 1, 0.025) * np.sqrt(n / (n - 1)))
    return np.array([_quantile(results, tail), _quantile(results, 1 - tail)])


def _lots(
    tallies: Sequence[Tally], units: NDArray[np.integer] | None, rng: np.random.Generator
) -> tuple[NDArray[np.integer] | slice, NDArray[np.integer], NDArray[np.integer]]:
    """What is drawn: some rows, the lot of each, and how many copies of each lot there are.

    Rows that no tally tells apart are copies of one lot, if that leaves few. Otherwise a lot is a
    unit. Thousands of units are dealt at random into fewer lots, which are just as independent.
    That changes an interval's width by about 1%, where another seed changes it by 3%.
    """
    if units is None:
        sizes = [one.counts.size for one in tallies]
        kinds, found = pd.factorize(np.ravel_multi_index([one.cells for one in tallies], sizes))
        if len(found) * _ROWS_PER_COUNT < min(len(kinds), _MOST_UNITS):
            examples = np.empty(len(found), int)
            examples[kinds] = np.arange(len(kinds))
            return examples, np.arange(len(found)), np.bincount(kinds)
        units = np.arange(len(kinds))
    if (n := int(units.max()) + 1) > _MOST_UNITS:
        units = rng.permutation(n)[units] % _MOST_UNITS
    return slice(None), units, np.ones(min(n, _MOST_UNITS), int)


def _flagged_so_far(counts: NDArray) -> NDArray:
    """FP and TP as the threshold comes down. Position 1 + k has flagged the k highest columns."""
    return np.cumulative_sum(counts, axis=1, include_initial=True)


def _in_batches(measured: Callable[[int], NDArray], n_resamples: int, most: int) -> NDArray:
    sizes = [min(most, n_resamples - start) for start in range(0, n_resamples, most)]
    return np.concatenate(list(in_threads(measured, sizes, _("Resamples"), parallel=False)))


def _quantile(results: NDArray, share: float) -> NDArray:
    """That of each column, passing over the resamples in which it is undefined."""
    ordered, columns = np.sort(results, axis=0), np.arange(results.shape[1])
    place = share * np.maximum(np.count_nonzero(~np.isnan(results), axis=0) - 1, 0)
    below, above = (ordered[side(place).astype(int), columns] for side in (np.floor, np.ceil))
    return below + (above - below) * (place % 1)


def _plain_draw(counts: NDArray, size: int, rng: np.random.Generator) -> NDArray:
    """For each resample, as many rows as there are, drawn with replacement and counted."""
    n, filled = int(counts.sum()), np.flatnonzero(counts)
    rows = counts.ravel()[filled].astype(int)
    if n > _ROWS_PER_COUNT * len(filled):
        drawn = np.zeros((size, counts.size))
        drawn[:, filled] = rng.multinomial(n, rows / n, size)
        return drawn
    picks = rng.integers(n, size=(size, n))
    if not n == len(filled) == counts.size:
        picks = filled.repeat(rows).take(picks)
    picks += counts.size * np.arange(size)[:, None]
    return np.bincount(picks.ravel(), minlength=size * counts.size).reshape(size, -1).astype(float)


def _padded_draw(counts: NDArray, size: int, rng: np.random.Generator) -> NDArray:
    """Each resample at its worst and at its best, to allow for cases that the sample lacks.

    Rows get random weights (the Bayesian bootstrap), so no class ever vanishes. Each class then
    gains an invented row, with the worst possible score or the best. With invented rows of full
    weight, a share would get its exact interval.
    """
    shapes = np.append(counts, [_PADDING, _PADDING])
    weights = rng.standard_gamma(shapes, size=(size, len(shapes)))
    worst, invented = weights[:, :-2].reshape(size, *counts.shape), weights[:, -2:].T
    best = worst.copy()
    worst[:, 0, 0], worst[:, 1, -1] = best[:, 0, -1], best[:, 1, 0] = invented
    return np.stack([worst, best], axis=1)
