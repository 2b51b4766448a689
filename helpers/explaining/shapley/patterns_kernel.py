"""The inner loop of the exact values against a background: one tree, leaf by leaf.

Each feature that is tested on the way to a leaf gets one bit. A row's *pattern* marks the features
on which it misses the leaf. A mix of a row x and a background row z can reach the leaf only if
their patterns share no bit. It must then take the a features of z's pattern from x, and the b
features of x's pattern from z. Each of the first gains (a - 1)! b! / (a + b)! of the leaf's value,
and each of the second loses a! (b - 1)! / (a + b)!. Rows with the same pattern are handled once.
The idea is that of Woodelf (Nadel and Wettenstein).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers.explaining.shapley.compiling import compiled

Array = NDArray[Any]

_SCATTER = 0x2545F4914F6CDD1D  # any large odd number spreads the patterns over a hash table
_POOR_BITS = 40  # the low bits of that product are poorly mixed, and are dropped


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
    """Add the tree's SHAP values, summed over the background, to `values[output, row, origin]`.

    The first arguments are those of `ensemble.Tree`. `columns[feature]` holds the rows to explain,
    then the background. Features with the same origin count as one. `weights[a, b]` is the gain.
    """
    n_all = columns.shape[1]
    # At each level of the walk: the rows that still count, with those to explain first.
    members = np.empty((depth + 1, n_all), np.uint32)
    patterns = np.zeros((depth + 1, n_all), np.int64)
    members[0] = np.arange(n_all)
    players = np.empty(depth + 1, np.int64)  # the origin that each bit stands for
    scratch = np.empty((4, 4 * n_all), np.int64)
    gains = np.empty((values.shape[1], len(weights)))

    stack: list[Any] = [(0, side, 0, 0, values.shape[1], n_all) for side in (False, True)]
    while stack:
        parent, to_left, level, n_bits, n_explained, n_members = stack.pop()
        bit = bit_of(origins[feature[parent]], players, n_bits)
        n_bits = max(n_bits, bit + 1)

        column = columns[feature[parent]]
        rows, marks = members[level + 1], patterns[level + 1]
        for i in range(n_members):
            rows[i] = members[level, i]
            is_left = goes_left(
                column[rows[i]], threshold[parent], missing_left[parent], set_row[parent], left_sets
            )
            marks[i] = patterns[level, i] | np.int64(is_left != to_left) << bit
        n_explained, n_members = _keep_those_that_count(rows, marks, n_explained, n_members)
        if n_explained == 0 or n_explained == n_members:
            continue

        node = left[parent] if to_left else right[parent]
        if left[node] >= 0:
            for side in (False, True):
                stack.append((node, side, level + 1, n_bits, n_explained, n_members))
            continue
        kinds = _tabulate(
            marks[:n_explained], marks[n_explained:n_members], weights, scratch, gains
        )
        for k in range(value.shape[1]):
            for i in range(n_explained):
                if kinds[i] >= 0:
                    gain = gains[kinds[i]]
                    of_row = values[k, rows[i]]
                    for bit in range(n_bits):
                        of_row[players[bit]] += gain[bit] * value[node, k]


@compiled(nogil=True, inline="always")
def goes_left(x: float, threshold: float, missing_left: int, set_row: int, left_sets: Array) -> Any:
    """Which way one value goes at a split."""
    if np.isnan(x):
        return missing_left > 0
    if set_row >= 0:
        return (left_sets[set_row, int(x) // 8] >> (int(x) % 8)) & 1 == 1
    return x <= threshold


@compiled(nogil=True)
def bit_of(origin: int, players: Array, n_bits: int) -> int:
    """The bit of an origin among the first `n_bits` players. A new one takes the next bit."""
    bit = 0
    while bit < n_bits and players[bit] != origin:
        bit += 1
    players[bit] = origin
    return bit


@compiled(nogil=True)
def fill_gains(gain: Array, pattern: int, others: Array, counts: Array, weights: Array) -> bool:
    """What each bit of one row gains at a leaf of value 1, against the background's patterns.

    It returns whether any mix of the row and a background row reaches the leaf.
    """
    b = _count_bits(pattern)
    gain[:] = 0
    loss = 0.0
    reached = False
    for i in range(len(others)):
        if pattern & others[i] == 0:
            reached = True
            a = _count_bits(others[i])
            loss += counts[i] * weights[b, a]
            _add_to_bits(gain, others[i], counts[i] * weights[a, b])
    if reached:
        _add_to_bits(gain, pattern, -loss)
    return reached


@compiled(nogil=True)
def _keep_those_that_count(
    rows: Array, marks: Array, n_explained: int, n_members: int
) -> tuple[int, int]:
    """Drop each row that shares a bit with every row of the other table. Return the new counts."""
    in_all_explained, in_all_background = -1, -1
    for i in range(n_explained):
        in_all_explained &= marks[i]
    for i in range(n_explained, n_members):
        in_all_background &= marks[i]
    # Each row is copied, and stays only if `kept` moves on: this spares the loop a branch.
    kept = 0
    for i in range(n_explained):
        rows[kept], marks[kept] = rows[i], marks[i]
        kept += marks[i] & in_all_background == 0
    kept_explained = kept
    for i in range(n_explained, n_members):
        rows[kept], marks[kept] = rows[i], marks[i]
        kept += marks[i] & in_all_explained == 0
    return kept_explained, kept


@compiled(nogil=True)
def _tabulate(
    explained: Array, background: Array, weights: Array, scratch: Array, gains: Array
) -> Array:
    """Fill `gains[kind, bit]` for each distinct pattern to explain, and return each row's kind.

    That is -1 for a row that gains and loses nothing at this leaf.
    """
    table = scratch[0]  # a hash table
    kinds = scratch[1]
    of_explained, of_background = scratch[2], scratch[3]  # the distinct patterns
    n_of_background = _factorize(background, table, kinds, of_background)
    counts = np.bincount(kinds[: len(background)])
    others = of_background[:n_of_background]
    reached = np.empty(_factorize(explained, table, kinds, of_explained), np.bool_)
    for kind in range(len(reached)):
        reached[kind] = fill_gains(gains[kind], of_explained[kind], others, counts, weights)
    for i in range(len(explained)):
        kinds[i] = kinds[i] if reached[kinds[i]] else -1
    return kinds


@compiled(nogil=True)
def _factorize(patterns: Array, table: Array, kinds: Array, distinct: Array) -> int:
    """List the distinct patterns, give each row the number of its pattern, and count them."""
    count = 0
    size = 2
    while size < 2 * len(patterns):
        size *= 2
    table[:size] = -1
    for i, pattern in enumerate(patterns):
        slot = (pattern * _SCATTER >> _POOR_BITS) & (size - 1)
        while table[slot] >= 0 and distinct[table[slot]] != pattern:
            slot = (slot + 1) & (size - 1)
        if table[slot] < 0:
            table[slot] = count
            distinct[count] = pattern
            count += 1
        kinds[i] = table[slot]
    return count


@compiled(nogil=True)
def _count_bits(pattern: int) -> int:
    count = 0
    while pattern:  # the compiler turns this loop into one instruction
        pattern &= pattern - 1
        count += 1
    return count


@compiled(nogil=True)
def _add_to_bits(gain: Array, pattern: int, amount: float) -> None:
    while pattern:
        lowest = pattern & -pattern
        gain[_count_bits(lowest - 1)] += amount
        pattern -= lowest
