"""The method of `patterns_kernel.py` for a tree whose patterns fit in 16 bits.

Such patterns index a table directly. No row is dropped on the way down, so the processor can update
many rows' patterns in one instruction.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers.explaining.shapley.compiling import compiled
from helpers.explaining.shapley.patterns_kernel import bit_of, fill_gains, goes_left

Array = NDArray[Any]

_MOST_BITS = 16


@compiled(nogil=True)
def add_tree(
    left: Array,
    right: Array,
    feature: Array,
    threshold: Array,
    missing_left: Array,
    set_row: Array,
    left_sets: Array,
    value: Array,
    depth: int,
    columns: Array,
    origins: Array,
    weights: Array,
    values: Array,
) -> None:
    """Add the tree's SHAP values, summed over the background, to `values[output, origin, row]`.

    The arguments are otherwise those of `patterns_kernel.add_tree`.
    """
    n_explained = values.shape[2]
    n_all = columns.shape[1]
    most_bits = min(depth, len(weights) - 1, _MOST_BITS)
    patterns = np.zeros((depth + 1, n_all), np.uint16)  # at each level of the walk
    to_the_left = np.empty((depth + 1, n_all), np.bool_)
    players = np.empty(depth + 1, np.int64)  # the origin that each bit stands for
    counts = np.zeros(1 << most_bits, np.int64)
    gains = np.empty((most_bits, 1 << most_bits))  # by (bit, pattern)

    stack: list[Any] = [(0, side, 0, 0) for side in (False, True)]
    while stack:
        parent, is_left, level, n_bits = stack.pop()
        bit = bit_of(origins[feature[parent]], players, n_bits)
        n_bits = max(n_bits, bit + 1)
        sides = to_the_left[level]
        if is_left:  # the left side comes first, and the right side reuses its comparisons
            column = columns[feature[parent]]
            _compare(
                column, threshold[parent], missing_left[parent], set_row[parent], left_sets, sides
            )
        above, marks = patterns[level], patterns[level + 1]
        mark = np.uint16(1 << bit)
        for i in range(n_all):
            marks[i] = above[i] | (mark if sides[i] != is_left else np.uint16(0))

        node = left[parent] if is_left else right[parent]
        if left[node] >= 0:
            for side in (False, True):
                stack.append((node, side, level + 1, n_bits))
            continue
        explained = marks[:n_explained]
        _tabulate(explained, marks[n_explained:], n_bits, weights, counts, gains)
        for k in range(value.shape[1]):
            for bit in range(n_bits):
                _add_from_table(values[k, players[bit]], gains[bit], explained, value[node, k])


@compiled(nogil=True)
def _compare(
    column: Array, threshold: float, missing_left: int, set_row: int, left_sets: Array, sides: Array
) -> None:
    """Write which cells go left. On numbers, each loop is one that the compiler can vectorise."""
    if set_row >= 0:
        for i in range(len(column)):
            sides[i] = goes_left(column[i], threshold, missing_left, set_row, left_sets)
    elif missing_left:
        for i in range(len(column)):
            sides[i] = not column[i] > threshold
    else:
        for i in range(len(column)):
            sides[i] = column[i] <= threshold


@compiled(nogil=True)
def _tabulate(
    explained: Array, background: Array, n_bits: int, weights: Array, counts: Array, gains: Array
) -> None:
    """Fill `gains[bit, pattern]` for each pattern to explain. `counts` starts and ends at zero."""
    counts = counts[: 1 << n_bits]
    for pattern in background:
        counts[pattern] += 1
    of_background = np.flatnonzero(counts)
    sizes = counts[of_background]
    counts[of_background] = 0
    for pattern in explained:
        counts[pattern] = 1
    gain = np.empty(n_bits)
    for pattern in np.flatnonzero(counts):
        counts[pattern] = 0
        fill_gains(gain, pattern, of_background, sizes, weights)
        for bit in range(n_bits):
            gains[bit, pattern] = gain[bit]


@compiled(nogil=True)
def _add_from_table(values: Array, gains: Array, patterns: Array, leaf_value: float) -> None:
    for i in range(len(values)):
        values[i] += leaf_value * gains[patterns[i]]
