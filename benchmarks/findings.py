"""The audit's findings, judged as a classifier on invented tables, clean or with a fault."""

import itertools
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from benchmarks.invented import Arguments, Random, as_model, as_scores, as_table, days, invent
from helpers.auditing.evidence import gather
from helpers.auditing.findings import run_checks
from helpers.auditing.inputs import make_case

# Rows and positive rate. A quarter of each holds well over 30 positives.
SHAPES: list[tuple[int, float]] = [
    (600, 0.5),
    (1_000, 0.2),
    (1_000, 0.4),
    (3_000, 0.08),
    (3_000, 0.3),
    (3_000, 0.7),
    (12_000, 0.02),
    (12_000, 0.15),
]
N_CLEAN, N_PLANTED = 240, 24


def _held_out(given: Arguments, **changes: Any) -> Arguments:
    return given | {"data": given["data"].assign(**changes)}


def _on_its_training_rows(table: pd.DataFrame, classifier: Any) -> Arguments:
    given = as_model(table, classifier)
    return {"data": given["train"], "model": given["model"]}


def _repeated(table: pd.DataFrame, rng: Random) -> pd.DataFrame:
    copies = table.sample(frac=rng.uniform(0.1, 0.4), random_state=rng)
    return pd.concat([table, copies]).sample(frac=1, random_state=rng, ignore_index=True)


def _few(table: pd.DataFrame, rng: Random) -> pd.DataFrame:
    return table[(table["y"] == 0) | (table["y"].cumsum() <= rng.integers(8, 26))]


def _noise(table: pd.DataFrame, rng: Random) -> Any:
    return rng.normal(size=len(table))


def _most_positives(table: pd.DataFrame, rng: Random) -> pd.Series:
    """From 55% to 90% of the positive rows, and no other row."""
    return (table["y"] == 1) & (rng.random(len(table)) < rng.uniform(0.55, 0.9))


def _unscored(table: pd.DataFrame, rows: Any) -> Arguments:
    return {"data": table.assign(p=table["p"].mask(rows)), "score": "p"}


def _flattened(table: pd.DataFrame, rng: Random) -> Arguments:
    """Scores in the right order and with the right mean, but all close to that mean."""
    mean = table["p"].mean()
    return as_scores(table.assign(p=mean + rng.uniform(0.05, 0.3) * (table["p"] - mean)))


def _with_text(table: pd.DataFrame, rng: Random) -> Arguments:
    """A column of sentences, of which a fifth to a third are in a second row too."""
    texts = pd.Series([" ".join(map(str, row)) for row in rng.integers(999, size=(len(table), 6))])
    copied = rng.random(len(table)) < rng.uniform(0.1, 0.17)
    return as_table(table.assign(text=texts.mask(copied, texts[::-1].array)))


def _forest() -> Any:
    return RandomForestClassifier(30, random_state=0)


FAULTS: dict[str, list[Callable[[pd.DataFrame, Random], Arguments]]] = {
    "unscored": [
        lambda t, _: _unscored(t, t["plan"] == "a"),
        lambda t, _: _unscored(t, t["town"] == "town 5"),
        lambda t, rng: _unscored(t, rng.random(len(t)) < rng.uniform(0.1, 0.9)),
    ],
    "confidence": [lambda t, _: as_scores(t.assign(p=np.maximum(t["p"], 1 - t["p"])))],
    "broken_input": [
        lambda t, _: _held_out(as_model(t), x0=np.nan),
        lambda t, _: _held_out(as_model(t), amount=lambda d: 100 * d["amount"]),
        lambda t, _: _held_out(as_model(t), plan=lambda d: "plan " + d["plan"]),
    ],
    "inverted": [
        lambda t, _: as_scores(t.assign(p=1 - t["p"])),
        lambda t, _: as_scores(t.assign(p=-logit(t["p"]))),
        lambda t, _: _held_out(as_model(t), y=lambda d: 1 - d["y"]),
    ],
    "leak": [
        lambda t, rng: as_table(t.assign(refund=rng.uniform(5, 9) * t["y"] + _noise(t, rng))),
        lambda t, rng: as_model(t.assign(closed=t["y"] ^ (rng.random(len(t)) < 0.01))),
        lambda t, rng: as_table(
            t.assign(reason=t["plan"].where(t["y"] * rng.random(len(t)) > rng.uniform(0, 0.6)))
        ),
        lambda t, rng: as_table(t.assign(status=np.where(_most_positives(t, rng), "shut", "open"))),
        lambda t, rng: as_model(t.assign(refund=_most_positives(t, rng) * t["amount"][::-1].array)),
        lambda t, rng: as_table(t.assign(x1=t["x1"].mask(_most_positives(t, rng), -99))),
    ],
    "too_good": [
        lambda t, _: _on_its_training_rows(t, _forest()),
        lambda t, rng: as_table(t.assign(a=(a := 2 * _noise(t, rng)), b=a + 8 * t["y"])),
        lambda t, rng: as_scores(t.assign(p=expit(5 * t["y"] - 2.5 + _noise(t, rng)))),
    ],
    "hard_labels": [lambda t, _: as_scores(t.assign(p=1 * (t["p"] > t["y"].mean())))],
    "duplicates": [
        lambda t, rng: as_table(_repeated(t, rng)),
        lambda t, rng: as_model(_repeated(t, rng)),
        lambda t, rng: as_table(_repeated(t, rng).assign(row=lambda d: d.index)),
        _with_text,
    ],
    "few_positives": [lambda t, rng: as_scores(_few(t, rng))],
    "majority": [
        lambda t, rng: as_scores(t.assign(p=rng.permutation(t["p"]))),
        lambda t, rng: as_table(t.assign(y=rng.permutation(t["y"]))),
        lambda t, rng: as_model(t.assign(y=rng.permutation(t["y"]))),
    ],
    "overfitting": [
        lambda t, _: as_model(t, _forest()),
        lambda t, _: as_model(t, DecisionTreeClassifier(random_state=0)),
        lambda t, _: as_model(t, DecisionTreeClassifier(max_depth=12, random_state=0)),
    ],
    "miscalibrated": [
        lambda t, rng: as_scores(t.assign(p=expit(logit(t["p"]) + rng.uniform(0.7, 2)))),
        lambda t, rng: as_scores(t.assign(p=expit(logit(t["p"]) * rng.uniform(2, 4)))),
        lambda t, _: as_model(t, LogisticRegression(class_weight={0: 1, 1: 5})),
        _flattened,
    ],
    "identifier": [
        lambda t, rng: as_table(t.assign(who=[f"C{i}" for i in rng.permutation(len(t))])),
        lambda t, _: as_model(t.assign(row=t.index)),
        lambda t, rng: as_table(t.assign(client_id=rng.integers(10**9, size=len(t)))),
        lambda t, rng: as_table(t.assign(**{"Unnamed: 0": rng.permutation(9 * len(t))[: len(t)]})),
    ],
    "redundant": [
        lambda t, _: as_table(t.assign(log_amount=np.log(t["amount"]))),
        lambda t, rng: as_model(t.assign(again=t["x0"] + 0.1 * _noise(t, rng))),
        lambda t, _: as_table(t.assign(plan_name="plan " + t["plan"])),
    ],
}


def _weaker(table: pd.DataFrame, rng: Random) -> pd.Series:
    """The scores of a sound model that is clearly worse."""
    z = logit(table["p"])
    return expit(z.mean() + 0.4 * (z - z.mean() + 1.5 * z.std() * _noise(table, rng)))


def _against(table: pd.DataFrame, rng: Random, change: Callable[[Any], Any]) -> Arguments:
    """Scores against a rival's, which `change` may have broken."""
    data = table[["y", "p"]].assign(old=change(_weaker(table, rng)))
    return {"data": data, "score": "p", "against": "old"}


def _priced(given: Arguments, table: pd.DataFrame) -> Arguments:
    """The same with costs, whose break-even point is the positive rate."""
    rate = table["y"].mean()
    return given | {"costs": {"fp": rate, "fn": 1 - rate}}


def _turning(table: pd.DataFrame, rng: Random, way: Callable[..., Arguments]) -> Arguments:
    """Dates that the audit is not told of. In the last quarter, the labels follow no column."""
    table, late = days(table, rng), table.index >= 0.75 * len(table)
    return way(table.assign(y=table["y"].mask(late, rng.permutation(table["y"]))))


def _scores_and_dates(table: pd.DataFrame) -> Arguments:
    return {"data": table, "score": "p"}


def _in_use(table: pd.DataFrame, rng: Random, way: int = 0) -> Arguments:
    """A sign-off with some 100 segments and 12 months, against scores with much noise in them."""
    table = table if "day" in table else days(table, rng)
    more = {
        "day": table["day"],
        "shop": np.char.add("shop ", rng.integers(60, size=len(table)).astype(str)),
        "old": _weaker(table, rng),
    } | {name: table[name] for name in ("old",) if name in table}
    plain = table.drop(columns=["day", "old"], errors="ignore")
    given = as_model(plain) if way else {"data": plain, "score": "p"}
    given["data"] = given["data"].assign(**pd.DataFrame(more).loc[given["data"].index])
    return given | {"by": ["plan", "town", "shop", "amount", "x0"], "time": "day", "against": "old"}


def _spoilt(table: pd.DataFrame, rows: Any, change: Callable[[Any], Any]) -> pd.DataFrame:
    """The scores of some rows, with their log-odds changed."""
    return table.assign(p=table["p"].mask(rows, expit(change(logit(table["p"])))))


def _month(table: pd.DataFrame, rng: Random, change: Callable[[Any], Any]) -> Arguments:
    table = days(table, rng)
    return _in_use(_spoilt(table, table["day"].dt.month == rng.integers(1, 13), change), rng)


def _later(table: pd.DataFrame, **changes: Any) -> Arguments:
    return _held_out(as_model(table), **changes)


# A month of each holds about 30 positives or more.
LARGE_SHAPES = [(3_000, 0.3), (3_000, 0.7), (6_000, 0.1), (12_000, 0.15)]
FAULTS_IN_USE: dict[str, list[Callable[[pd.DataFrame, Random], Arguments]]] = {
    "weak_segment": [
        lambda t, rng: _in_use(_spoilt(t, t["town"] == "town 3", lambda z: 2 * z.mean() - z), rng),
        lambda t, rng: _in_use(_spoilt(t, t["plan"] == "a", rng.permutation), rng),
        lambda t, rng: _in_use(_spoilt(t, t["plan"] == "b", lambda z: z + 1.5), rng),
    ],
    "unstable": [
        lambda t, rng: _month(t, rng, lambda z: 2 * z.mean() - z),
        lambda t, rng: _month(t, rng, lambda z: z - 2),
        lambda t, rng: _in_use(_spoilt(t, t.index > 0.75 * len(t), rng.permutation), rng),
        lambda t, rng: _turning(t, rng, as_table),
        lambda t, rng: _turning(t, rng, _scores_and_dates),
    ],
    "broken_rival": [
        lambda t, rng: _against(t, rng, lambda old: 1 - old),
        lambda t, rng: _priced(_against(t, rng, lambda old: 0), t),
        lambda t, rng: _against(t, rng, lambda old: t["p"] > t["p"].quantile(0.7)),
        lambda t, rng: _against(t, rng, rng.permutation),
        lambda t, rng: _against(t, rng, lambda old: old.mask(rng.random(len(t)) < 0.3, 0)),
        lambda t, rng: _priced(_against(t, rng, lambda old: -logit(old)), t),
    ],
    "no_saving": [
        lambda t, rng: _priced(as_scores(t.assign(p=rng.permutation(t["p"]))), t),
        lambda t, rng: _priced(as_scores(t.assign(p=100 * rng.permutation(t["p"]))), t),
        lambda t, _: _priced(as_scores(t), t) | {"threshold": 0.999},
    ],
    "shift": [
        lambda t, rng: _later(t, x0=lambda d: d["x0"] + rng.uniform(0.8, 1.5) * t["x0"].std()),
        lambda t, rng: _later(t, plan=lambda d: d["plan"].mask(rng.random(len(d)) < 0.4, "a")),
        lambda t, rng: _later(t, x1=lambda d: d["x1"].mask(rng.random(len(d)) < 0.3)),
    ],
    "no_gain": [
        lambda t, rng: _in_use(t.assign(old=t["p"] ** 2), rng),
        lambda t, rng: _in_use(t.assign(old=t["p"]), rng, way=1),
        lambda t, rng: _in_use(
            t.assign(**{k: expit(logit(t["p"]) + _noise(t, rng) / 3) for k in ("old", "p")}), rng
        ),
    ],
}


def raised(given: Arguments) -> list[str]:
    """The codes of the audit's findings."""
    inputs = {name: value for name, value in given.items() if name not in ("threshold", "costs")}
    case = make_case(target="y", **inputs)
    checks = run_checks(gather(case, given.get("threshold"), given.get("costs")))
    return [check.code for check in checks if check.status == "found"]


def findings() -> None:
    """Print how often a clean table raises anything, and how often each planted fault is named."""
    for seed in (0, 1):
        rng = np.random.default_rng(seed)
        ways = [as_scores, as_table, as_model]
        _clean([lambda t, _rng, way=way: way(t) for way in ways], N_CLEAN, rng)
        _planted(FAULTS, SHAPES, rng)


def sign_offs() -> None:
    """The same with segments, time, costs and a model to beat."""
    rng = np.random.default_rng(0)
    _clean([_in_use, lambda t, rng: _in_use(t, rng, way=1)], N_CLEAN // 3, rng)
    scales = [lambda p: p, lambda p: 100 * p, logit]
    with_costs: list[Callable[..., Arguments]] = [
        lambda t, rng, scale=scale: _priced(_against(t, rng, scale), t) for scale in scales
    ]
    with_costs += [
        lambda t, _, scale=scale: _priced(as_scores(t.assign(p=scale(t["p"]))), t)
        for scale in scales
    ]
    with_dates: list[Callable[..., Arguments]] = [
        lambda t, rng: as_table(days(t, rng)),
        lambda t, rng: _scores_and_dates(days(t, rng)),
    ]
    _clean([*with_costs, *with_dates], N_CLEAN // 2, rng, LARGE_SHAPES)
    _planted(FAULTS_IN_USE, LARGE_SHAPES, np.random.default_rng(1))


def _clean(
    ways: list[Callable[..., Arguments]],
    count: int,
    rng: Random,
    shapes: list[tuple[int, float]] = SHAPES,
) -> None:
    cases = itertools.islice(itertools.cycle(itertools.product(shapes, ways)), count)
    alarms = [raised(way(invent(n, rate, rng), rng)) for (n, rate), way in cases]
    print(f"\nClean tables that raise a finding: {sum(map(bool, alarms))} of {count}")
    print(dict(Counter(code for codes in alarms for code in codes)), flush=True)


def _planted(faults: dict[str, Any], shapes: list[tuple[int, float]], rng: Random) -> None:
    for code, plants in faults.items():
        every = list(itertools.product(shapes, plants))
        cases = list(itertools.islice(itertools.cycle(every), max(N_PLANTED, len(every))))
        missed = [
            (n, rate, plants.index(plant))
            for (n, rate), plant in cases
            if code not in raised(plant(invent(n, rate, rng), rng))
        ]
        print(f"{code}: named in {len(cases) - len(missed)} of {len(cases)}", *missed, flush=True)
