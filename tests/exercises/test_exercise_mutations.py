"""No small change to a solution gets a tick, unless it is listed here as meaning the same."""

import ast
import copy
import dataclasses
import inspect
import itertools
import sys
from collections.abc import Collection

import numpy as np
import pandas as pd
import pytest

from helpers.exercises import exercises_of
from helpers.lessons import LESSONS

FUNCTIONS = [item for lesson in LESSONS for item in exercises_of(lesson) if item.cases]
each_function = pytest.mark.parametrize("item", FUNCTIONS, ids=lambda item: item.id)

# A learner's notebook does not stop at a warning, so a mutant must not be caught by one.
pytestmark = pytest.mark.filterwarnings("ignore")

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr, ast.BitXor],
}
COMPARISONS = [ast.Lt, ast.LtE, ast.Eq, ast.NotEq, ast.GtE, ast.Gt]
CONFUSED = [
    ("min", "max", "mean"),
    ("sum", "mean", "median", "max"),
    ("argmin", "argmax"),
    ("idxmin", "idxmax"),
    ("nlargest", "nsmallest", "head"),
    ("iloc", "loc"),
    ("log", "log2", "log1p"),
    ("exp", "exp2"),
    ("unique", "sort"),
    ("cumsum", "cumprod"),
    ("inf", "nan"),
    ("columns", "index", "wilson", "wilsoncc"),
]
OTHER_SETTINGS = {
    "searchsorted": "side='right'",
    "drop_duplicates": "keep='last'",
    "binomtest": "alternative='less'",
    "proportion_ci": "confidence_level=0.94",
    "median": "axis=1",
}
INPUT_CHANGES = ["in_order({})", "{}[::-1]", "abs({})", "rounded({}, 1)"]
RESULT_CHANGES = ["-({})", "abs({})", "in_order({})", "({})[::-1]", "rounded({}, 2)"]

# For each exercise, the inputs and the result that are never negative, so that `abs` is idle.
NEVER_NEGATIVE = {
    "00.3": "result",
    "01.1": "y_true y_score threshold",
    "02.1": "matrix result",
    "02.3": "y_true y_score result",
    "03.1": "y_true y_score",
    "04.1": "matrix result",
    "04.4": "tn fp fn tp",
    "05.4": "y_true y_score result",
    "06.3": "y_score result",
    "07.1": "y_score n_bins result",
    "07.2": "proba result",
    "08.1": "result",
    "08.3": "scores values cost n_offers result",
    "09.1": "tn fp fn tp",
    "09.2": "customer drawn result",
    "09b.1": "result",
    "10.2": "result",
    "10.3": "probabilities",
    "11.2": "left right result",
    "12.1": "X",
    "14.3": "result",
    "15.1": "result",
    "15.2": "result",
    "16.1": "row",
    "17.1": "curves",
    "17.3": "bands",
}
# The inputs whose order has no meaning.
ANY_ORDER = {
    "00.3": "y",
    "07.1": "y_score",
    "09b.1": "old new",
    "10.3": "probabilities",
    "12.1": "orders",
    "13.2": "columns",
    "14.3": "shap_values",
    "15.1": "values",
    "15.2": "values columns",
    "16.3": "flat_values neighbour_values",
    "19.1": "values",
    "19r.8": "table",
    "20.1": "unwanted",
}
# The other mutants that mean the same as the solution, under the reason why.
GAP = "flat_values - neighbour_values.median()"
ONE_SIDE = "mixing(left + right) - mixing(left)"
REASONS = "totals[totals > 0].nlargest(2).index"
EQUIVALENT = {
    "01.1": {"Labels are 0 or 1.": ["y_true == 1 -> y_true >= 1"]},
    "02.3": {
        "A threshold tried twice changes nothing.": ["np.unique -> np.sort"],
        "The count and the share peak together.": ["np.mean -> np.sum"],
    },
    "03.1": {
        "Labels are 0 or 1.": ["y_true == 0 -> y_true <= 0", "y_true == 1 -> y_true >= 1"],
        "The lower end comes first.": ["in_order(result)"],
    },
    "04.4": {
        "Chance is symmetric in p and q.": [
            "((tp + fn) / n, (tp + fp) / n) -> ((tp + fp) / n, (tp + fn) / n)"
        ],
        "Shares lie between 0 and 1.": [
            *(f"1 - {share} -> abs(1 - {share})" for share in ("p", "q", "chance")),
            *(f"1 - {share} -> abs(1) - abs({share})" for share in ("p", "q", "chance")),
            "accuracy - chance -> abs(accuracy) - abs(chance)",
        ],
    },
    "05.4": {"Labels are 0 or 1.": ["y_true == 1 -> y_true >= 1"]},
    "07.1": {"A count is never negative.": ["counts > 0 -> counts != 0"]},
    "07.2": {
        "The rows are numbered from 0.": [
            "proba[label].iloc -> proba[label].loc",
            "in_order(proba)",
        ]
    },
    "08.1": {"An error has a cost.": ["tn - fp -> abs(tn - fp)", "tp - fn -> abs(tp - fn)"]},
    "08.3": {
        "Neither term is negative.": ["scores * values - cost -> abs(scores * values) - abs(cost)"],
        "A profit of 0 adds nothing.": ["best > 0 -> best >= 0"],
    },
    "09.1": {"The lower end comes first.": ["in_order(result)"]},
    "09b.1": {"Any number but 0 is true.": ["True -> 2"]},
    "10.3": {"The sum and the mean peak together.": ["probabilities.mean -> probabilities.sum"]},
    "11.2": {
        "The constant is counted once before the split and once after.": ["1 -> 0", "1 -> 2"],
        "An impurity is never negative, and a split never raises it.": [
            "1 - (shares ** 2).sum() -> abs(1 - (shares ** 2).sum())",
            "1 - (shares ** 2).sum() -> abs(1) - abs((shares ** 2).sum())",
            f"{ONE_SIDE} -> abs({ONE_SIDE})",
            f"{ONE_SIDE} -> abs(mixing(left + right)) - abs(mixing(left))",
            f"{ONE_SIDE} - mixing(right) -> abs({ONE_SIDE} - mixing(right))",
            f"{ONE_SIDE} - mixing(right) -> abs({ONE_SIDE}) - abs(mixing(right))",
        ],
    },
    "12.1": {
        "An accuracy is never negative.": [
            "intact - model.score(shuffled, y) -> abs(intact) - abs(model.score(shuffled, y))"
        ],
        "Only the type differs.": ["float(np.mean(drops)) -> np.mean(drops)"],
    },
    "15.1": {"The signs are dropped anyway.": ["abs(values)"]},
    "16.3": {
        "The signs are dropped anyway.": [
            f"{GAP} -> neighbour_values.median() - flat_values",
            f"{GAP} -> abs({GAP})",
        ],
        "The name is text already.": ["str(gap.abs().idxmax()) -> gap.abs().idxmax()"],
    },
    "17.1": {
        "The curves are probabilities.": [
            "curves - first_column -> abs(curves) - abs(first_column)"
        ]
    },
    "18.2": {
        "`max` is symmetric.": ["max(end, 0) -> max(0, end)", "max(start, 0) -> max(0, start)"],
        "A ReLU is never negative.": [
            "max(end, 0) - max(start, 0) -> abs(max(end, 0)) - abs(max(start, 0))"
        ],
    },
    "19.1": {"Only the type differs.": [f"list({REASONS}) -> {REASONS}"]},
}


def equivalent(item):
    unsigned, unordered = (table.get(item.id, "").split() for table in (NEVER_NEGATIVE, ANY_ORDER))
    return {
        *(f"abs({name})" for name in unsigned),
        *(change.format(name) for name in unordered for change in INPUT_CHANGES[:2]),
        *itertools.chain(*EQUIVALENT.get(item.id, {}).values()),
    }


def in_order(values):
    if isinstance(values, pd.Series | pd.DataFrame):
        return values.sort_index()
    return np.sort(values, axis=0) if isinstance(values, np.ndarray) else sorted(values)


def rounded(values, decimals):
    if np.asarray(values).dtype.kind != "f":
        raise TypeError("Whole numbers and text cannot show a rounding.")
    return np.round(values, decimals)


def parsed(expression):
    return ast.parse(expression, mode="eval").body


def changed(node, **fields):
    return type(node)(**(dict(ast.iter_fields(node)) | fields))


def confused_with(word):
    return sorted({other for group in CONFUSED if word in group for other in group} - {word})


def variants(node, parameters):
    """Each expression that a slip could put in the place of this one."""
    match node:
        case ast.BinOp(left, operator, right):
            yield from (changed(node, op=other()) for other in OPERATORS[type(operator)])
            yield from (left, right)
            if isinstance(operator, ast.Sub | ast.Div | ast.Pow):
                yield changed(node, left=right, right=left)
            if isinstance(operator, ast.Sub):
                yield parsed(f"abs({ast.unparse(node)})")
                yield parsed(f"abs({ast.unparse(left)}) - abs({ast.unparse(right)})")
        case ast.Compare():
            yield from (changed(node, ops=[other()]) for other in COMPARISONS)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.IfExp(_, body, orelse):
            yield from (body, orelse)
        case ast.Constant(int(number)):
            yield from (parsed(str(number + step)) for step in (-1, 1))
        case ast.Constant(str(word)):
            yield from map(ast.Constant, confused_with(word))
        case ast.Attribute(_, word):
            yield from (changed(node, attr=other) for other in confused_with(word))
        case ast.Name(word, ast.Load()):
            others = parameters if word in parameters else confused_with(word)
            yield from map(parsed, others)
        case ast.Subscript(value, _, ast.Load()):
            yield value
        case ast.List(items, ast.Load()) | ast.Tuple(items, ast.Load()):
            for i, j in itertools.combinations(range(len(items)), 2):
                swapped = list(items)
                swapped[i], swapped[j] = items[j], items[i]
                yield changed(node, elts=swapped)
        case ast.Call(function, arguments, keywords):
            yield from arguments[:1]
            if keywords:
                yield changed(node, keywords=[])
            if len(arguments) == 2:
                yield changed(node, args=arguments[::-1])
            if isinstance(function, ast.Attribute):
                yield function.value
                if setting := OTHER_SETTINGS.get(function.attr):
                    yield changed(node, keywords=keywords + parsed(f"f({setting})").keywords)


def with_one_node_replaced(tree, old, new):
    return ast.unparse(copy.deepcopy(tree, {id(old): new}))


def mutants(item):
    """Each mutant of the solution, as what was changed and the new source."""
    tree = ast.parse(item.solution().code).body[0]
    parameters = list(inspect.signature(item.solve).parameters)
    for node in (node for statement in tree.body for node in ast.walk(statement)):
        for new in variants(node, parameters):
            if ast.unparse(new) != ast.unparse(node):
                change = f"{ast.unparse(node)} -> {ast.unparse(new)}"
                yield change, with_one_node_replaced(tree, node, new)


def regularities(item):
    """The solution, with one input or its result sorted, reversed, unsigned or rounded."""
    parameters = ", ".join(inspect.signature(item.solve).parameters)
    for name, change in itertools.product(parameters.split(", "), INPUT_CHANGES):
        step = f"{name} = {change.format(name)}"
        yield change.format(name), f"def f({parameters}): {step}; return solve({parameters})"
    for change in RESULT_CHANGES:
        result = change.format(f"solve({parameters})")
        yield change.format("result"), f"def f({parameters}): return {result}"


def gets_a_tick(item, source):
    namespace = {"np": np, "pd": pd, "in_order": in_order, "rounded": rounded, "solve": item.solve}
    exec(source, namespace)
    return item.check(namespace[ast.parse(source).body[0].name]).tone == "good"


@pytest.mark.sweep
@each_function
def test_only_mutants_that_mean_the_same_get_a_tick(item):
    undiagnosed = dataclasses.replace(item, mistakes={})  # the same verdicts, sooner
    assert gets_a_tick(undiagnosed, item.solution().code)
    tried = [*mutants(item), *regularities(item)]
    survivors = {change for change, source in tried if gets_a_tick(undiagnosed, source)}
    assert survivors == equivalent(item)


def spoil(value):
    if isinstance(value, pd.DataFrame | pd.Series):
        value.iloc[:] = value.to_numpy()[::-1].copy()
    elif isinstance(value, dict):
        value.popitem()
    else:
        value[:] = copy.copy(value[::-1])


@pytest.mark.parametrize(
    ("item", "position", "name"),
    [
        pytest.param(item, position, name, id=f"{item.id}-{name}")
        for item in FUNCTIONS
        for position, name in enumerate(inspect.signature(item.solve).parameters)
        if isinstance(item.cases.by_hand()[0][position], Collection)
        and not isinstance(item.cases.by_hand()[0][position], str)
    ],
)
def test_the_right_result_gets_no_tick_if_an_input_is_changed(item, position, name):
    def answer(*arguments):
        result = copy.deepcopy(item.solve(*arguments))
        spoil(arguments[position])
        return result

    assert f"changes its input `{name}`" in item.check(answer).text
    assert item.check(item.solve).tone == "good"


@pytest.mark.slow
@each_function
def test_the_solution_and_the_reference_agree_on_further_random_cases(item):
    for seed in range(1, 4):
        other = dataclasses.replace(item, cases=dataclasses.replace(item.cases, seed=seed))
        assert other.check(item.solve).tone == "good"


@each_function
def test_the_reference_does_not_lean_on_the_solution(item):
    case, called = item.cases.by_hand()[0], set()
    item.reference(*case)  # so that its imports are not traced
    profiler = sys.getprofile()
    sys.setprofile(lambda frame, *_: called.add(frame.f_code))
    try:
        item.reference(*case)
    finally:
        sys.setprofile(profiler)
    assert item.reference.__code__ in called
    assert item.solve.__code__ not in called
