"""Every "Your turn" task: sound work passes, whatever its seed or model, and faults are named."""

import re
from functools import cache
from types import SimpleNamespace

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from helpers import exercise, load_flights, split_churn
from helpers.checking.tasks.task import Task
from helpers.checking.tasks.work import Work
from helpers.exercises import exercises_of
from helpers.lessons import LESSONS

TASKS = [item for key in LESSONS for item in exercises_of(key) if isinstance(item, Task)]
each_task = pytest.mark.parametrize("task", TASKS, ids=lambda task: task.id)


@pytest.fixture(autouse=True)
def figures_close_when_shown(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    yield
    plt.close("all")


@cache
def handed_in(task, *changes):
    """What the solution gives to its check, once pasted in an empty notebook and changed."""
    code, seen = task.solution().code, []
    for old, new in changes:
        code, count = re.subn(old, new, code)
        assert count, f"The solution has no {old!r}."
    spy = SimpleNamespace(check=lambda answer, **given: seen.append((answer, given)))
    exec(code, {"exercise": {task.id: spy}.get})
    return seen[0]


def verdict(task, answer, given):
    reply = task.check(answer, **given)
    return reply.metadata["exercise"]["status"], reply.text


def work_of(given):
    more = {name: value for name, value in given.items() if name not in ("model", "train", "test")}
    return Work(given["model"], given["train"], given["test"], more)


@pytest.mark.slow
@each_task
@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.sweep) for n in (1, 2))])
def test_the_solution_passes_and_bears_out_the_conclusion(task, seed):
    changes = [] if seed == 0 else [("random_state=0", f"random_state={seed}")]
    answer, given = handed_in(task, *changes)
    status, text = verdict(task, answer, given)
    assert status == "right", text
    assert task.supports(work_of(given), task.read(answer))


@pytest.mark.sweep
@each_task
def test_each_likely_mistake_gets_its_own_diagnosis(task):
    _, given = handed_in(task)
    assert len(task.mistakes) >= 2
    for diagnosis, wrong in task.mistakes.items():
        assert verdict(task, wrong(work_of(given)), given) == ("wrong", diagnosis)
    for odd in ({"z": None}, -123.4):
        assert verdict(task, odd, given)[0] == "wrong"


@pytest.mark.sweep
@each_task
def test_the_leak_and_the_training_rows_are_named(task):
    assert "leak" in verdict(task, *handed_in(task, (', "dep_delay"', "")))[1]
    answer, given = handed_in(task)
    assert "two sides" in verdict(task, answer, given | {"test": given["train"]})[1]
    assert verdict(task, ..., dict.fromkeys(given, ...))[0] == "untouched"


def prepared(classifier):
    text = OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_include="category")
    numbers = make_pipeline(SimpleImputer(), StandardScaler()), ["hour", "humid", "wind_speed"]
    return make_pipeline(make_column_transformer(text, numbers), classifier)


X, Y = load_flights()
TRAIN, VALID, TEST = X[:12_000], X[12_000:16_000], X[16_000:]  # in time, and with every column


def accuracy_task(model, answer=None, **changes):
    answer = model.score(TEST, Y[TEST.index]) if answer is None else answer
    given = {"model": model, "threshold": 0.5, "train": TRAIN, "valid": VALID, "test": TEST}
    return verdict(exercise("02.4"), answer, given | changes)


@pytest.mark.slow
@pytest.mark.parametrize(
    "classifier", [LogisticRegression(), RandomForestClassifier(30, max_depth=7)]
)
def test_another_model_and_another_split_pass(classifier):
    model = prepared(classifier).fit(TRAIN, Y[TRAIN.index])
    scores = model.predict_proba(VALID)[:, 1]
    best = max(range(1, 100), key=lambda k: ((scores >= k / 100) == Y[VALID.index]).mean()) / 100
    accuracy = ((model.predict_proba(TEST)[:, 1] >= best) == Y[TEST.index]).mean()
    assert accuracy_task(model, round(accuracy, 3), threshold=best)[0] == "right"


@pytest.mark.slow
def test_faults_of_any_work_are_named():
    model = prepared(LogisticRegression()).fit(TRAIN, Y[TRAIN.index])
    for changes, words in [
        ({"test": TEST.reset_index(drop=True)}, "reset_index"),
        ({"test": TEST.to_numpy()}, "DataFrame"),
        ({"test": TEST[:100]}, "too few"),
        ({"test": split_churn().X_test}, "left from the lesson"),
        ({"valid": TEST}, "two sides"),
        ({"train": ...}, "still there"),
        ({"tests": TEST}, "After your answer"),
        ({"model": LogisticRegression()}, "could not be tried"),
        ({"model": prepared(RandomForestClassifier(30)).fit(X, Y)}, "seen the test rows"),
        ({"model": prepared(LogisticRegression()).fit(X, 1 - Y)}, "chance"),
    ]:
        assert words in accuracy_task(changes.pop("model", model), 0.8, **changes)[1]


@pytest.mark.slow
def test_a_leak_under_another_name_and_a_shallow_fit_on_every_row_are_noticed():
    task = exercise("02.4")
    renamed = (
        r'\.drop\(columns=\["date", "dep_delay"\]\)',
        '.drop(columns="date").rename(columns={"dep_delay": "d"})',
    )
    assert "too good" in verdict(task, *handed_in(task, renamed))[1]
    on_every_row = (r"\.fit\(X_train, y_train\)", ".set_params(max_depth=4).fit(X, y)")
    assert "fitted again" in verdict(task, *handed_in(task, on_every_row))[1]


@pytest.mark.slow
def test_slips_that_the_luck_of_a_shuffle_would_hide_are_named():
    task = exercise("12.4")
    drops, given = handed_in(task)
    assert verdict(task, drops.set_axis(drops.index[::-1]), given)[0] == "wrong"
    task = exercise("13.4")
    answer, given = handed_in(task)
    *alone, _ = task.read(answer)
    assert "sum of the other three" in verdict(task, [*alone, sum(alone)], given)[1]


@pytest.mark.slow
def test_09b_needs_a_split_in_time_and_takes_any_date_or_a_row_of_the_table():
    task, cut = exercise("09b.5"), 'day >= "2013-09-01"'
    for other in ("X.index % 3 == 0", "day.dt.day > 20", 'day < "2013-05-01"', "X.index >= 15_000"):
        assert "not a split in time" in verdict(task, *handed_in(task, (cut, other)))[1]
    (low, high), given = handed_in(task, (cut, 'day >= "2013-10-01"'))
    row = pd.Series({"value": (low + high) / 2, "low": low, "high": high})
    assert verdict(task, row, given)[0] == "right"
    another_draw = (r"groups=day\[future\]", "groups=day[future], random_state=1")
    assert verdict(task, *handed_in(task, another_draw))[0] == "right"
