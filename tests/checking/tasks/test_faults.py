"""Whatever the task, leaks and fits on the test rows are refused, and honest work is not."""

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from helpers import exercise, load_flights
from helpers.checking.tasks.leaks import leaking_columns

FLIGHTS, Y = load_flights()
DELAY, DATE = FLIGHTS["dep_delay"], FLIGHTS["date"]
X = FLIGHTS[["hour", "distance", "temp", "dewp", "humid", "precip", "visib"]]
TRAIN, TEST = train_test_split(X, random_state=0)
NOISE = np.random.default_rng(0).normal(size=len(X))


def mean_by(values, *keys):
    return values.groupby(list(keys), observed=True).transform("mean")


LEAKS = {
    "renamed": DELAY,
    "over an hour": DELAY > 60,
    "over five hours": DELAY > 300,
    "early": DELAY < 0,
    "on the minute": DELAY == 0,
    "logarithm": np.log1p(DELAY.clip(0)),
    "bins": pd.cut(DELAY, [-99, 0, 15, 60, 9999]),
    "words": (DELAY > 30).map({True: "held", False: "left"}),
    "only when late": DELAY.where(DELAY > 45),
    "with noise": DELAY + 60 * NOISE,
    "real hour": FLIGHTS["hour"] + DELAY / 60,
    "real time": DATE + pd.to_timedelta(60 * FLIGHTS["hour"] + DELAY, "min"),
    "per mile": DELAY / FLIGHTS["distance"],
    "at one airport": (DELAY > 60) & (FLIGHTS["origin"] == "JFK"),
    "mean of the day": mean_by(DELAY, DATE),
    "late that day": mean_by(Y, DATE, FLIGHTS["origin"]),
    "noisy label": Y + NOISE,
}
HONEST = {
    "weekday": DATE.dt.day_name(),
    "day of the year": DATE.dt.day_of_year,
    "scaled": (X["hour"] - 13) / 5,
    "spread": X["temp"] - X["dewp"],
    "wet evening": X["hour"] * X["humid"] * (1 + X["precip"]),
    "humidity of the day": mean_by(X["humid"], DATE),
    "rain of the day": mean_by(X["precip"], DATE),
    "route": FLIGHTS["origin"].astype(str) + X["distance"].astype(str),
    "airline as text": FLIGHTS["carrier"].astype(str),
    "filled in": FLIGHTS["pressure"].fillna(1000),
    "record of the airline": mean_by(DELAY[TRAIN.index], FLIGHTS["carrier"]).reindex(X.index),
    "random": NOISE,
    "position": X.index,
    **pd.get_dummies(FLIGHTS[["carrier", "origin"]]),
}


@pytest.mark.slow
@pytest.mark.parametrize("n_rows", [len(X), 4000])
def test_columns_made_from_the_delay_or_the_labels_are_found_and_no_others(n_rows):
    table = FLIGHTS.assign(**LEAKS, **HONEST).sample(n_rows, random_state=0)
    assert list(leaking_columns(table)) == ["dep_delay", *LEAKS]


def logistic():
    return make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression())


def fit(model, rows=TRAIN, **options):
    return model.fit(rows, Y[rows.index], **options)


def reply(model, train=TRAIN, test=TEST, scored=None):
    scores = model.predict_proba(test if scored is None else scored)[:, 1]
    matrix = confusion_matrix(Y[test.index], scores >= 0.3)
    return repr(exercise("01.4").check(matrix, model=model, train=train, test=test))


# scikit-learn draws from NumPy's global state for a model without a seed.
@pytest.fixture
def unseeded():
    np.random.seed(0)  # noqa: NPY002


MODELS = {
    "logistic": logistic,
    "descent": lambda: make_pipeline(SimpleImputer(), StandardScaler(), SGDClassifier("log_loss")),
    "bayes": lambda: make_pipeline(SimpleImputer(), GaussianNB()),
    "stump": lambda: DecisionTreeClassifier(max_depth=1),
    "deep tree": DecisionTreeClassifier,
    "shallow forest": lambda: RandomForestClassifier(10, max_depth=3),
    "weighted forest": lambda: RandomForestClassifier(20, max_depth=8, class_weight="balanced"),
    "boosting": lambda: HistGradientBoostingClassifier(max_iter=40, max_depth=4),
    "xgboost": lambda: XGBClassifier(n_estimators=20, max_depth=2),
    "search": lambda: GridSearchCV(
        logistic(), {"simpleimputer__strategy": ["mean", "median"]}, cv=2
    ),
}


@pytest.mark.sweep
@pytest.mark.parametrize("kind", MODELS)
def test_a_model_without_a_seed_passes_unless_it_saw_the_test_rows(kind, unseeded):
    assert "✔" in reply(fit(MODELS[kind]()))
    if kind != "descent":  # the luck of its seed is far larger than what the test rows teach it
        for rows in (X, pd.concat([TRAIN, TEST])):
            assert "seen the test rows" in reply(fit(MODELS[kind](), rows))


@pytest.mark.slow
def test_other_ways_of_learning_from_the_test_rows_are_refused():
    other_split = train_test_split(X, random_state=1)[0]
    calibrator = CalibratedClassifierCV(FrozenEstimator(fit(logistic())))
    for model, train in [
        (fit(logistic(), TEST), TRAIN),
        (fit(logistic(), X), TRAIN[:9000]),
        (fit(XGBClassifier(n_estimators=30), other_split), TRAIN),
        (fit(calibrator, TEST), TRAIN),
        (FrozenEstimator(fit(logistic(), X)), TRAIN),
    ]:
        assert "seen the test rows" in reply(model, train)


@pytest.mark.slow
def test_other_honest_ways_pass_and_the_praise_says_what_was_checked():
    assert "gives the same scores" in reply(fit(logistic()))
    more_late = pd.concat([TRAIN, TRAIN[Y[TRAIN.index] == 1]])
    assert "gives the same scores" in reply(fit(logistic(), more_late), more_late)
    weighted = fit(DecisionTreeClassifier(max_depth=5), sample_weight=1 + Y[TRAIN.index])
    assert "no sign" in reply(weighted)
    assert "no sign" in reply(fit(logistic()), TRAIN[:9000])
    calibrator = CalibratedClassifierCV(FrozenEstimator(fit(logistic(), TRAIN[:9000])))
    assert "no sign" in reply(fit(calibrator, TRAIN[9000:]), TRAIN[:9000])
    aside = [(TRAIN[9000:], Y[TRAIN.index[9000:]])]
    stopped = fit(XGBClassifier(early_stopping_rounds=2), TRAIN[:9000], eval_set=aside, verbose=0)
    assert "did not check which rows" in reply(stopped)


def test_a_single_deep_tree_is_weak_on_future_flights_but_sound():
    past, future = X.loc[DATE < "2013-09-01", ["temp", "dewp", "hour"]], X[DATE >= "2013-09-01"]
    model = fit(DecisionTreeClassifier(random_state=0), past)
    assert "✔" in reply(model, past, future[past.columns])


def test_a_column_counts_only_if_it_reaches_the_classifier():
    train, test = FLIGHTS.loc[TRAIN.index], FLIGHTS.loc[TEST.index]
    picks = make_pipeline(FunctionTransformer(lambda rows: rows[list(X)]), logistic())
    assert "✔" in reply(fit(picks, train), train, test)
    drops = make_pipeline(make_column_transformer(("passthrough", list(X))), logistic())
    assert "✔" in reply(fit(drops, train), TRAIN, TEST, scored=test)
    derives = FunctionTransformer(lambda rows: rows[list(X)].assign(held=rows["dep_delay"] > 120))
    assert "uses `dep_delay`" in reply(fit(make_pipeline(derives, logistic()), train), train, test)


def test_the_loaded_table_serves_for_a_model_fitted_on_its_dummies():
    dummies = pd.get_dummies(FLIGHTS.drop(columns=["date", "dep_delay"]))
    model = fit(DecisionTreeClassifier(max_depth=5, random_state=0), dummies.loc[TRAIN.index])
    train, test = FLIGHTS.loc[TRAIN.index], FLIGHTS.loc[TEST.index]
    assert "✔" in reply(model, train, test, scored=dummies.loc[TEST.index])


def test_resampled_test_rows_are_refused():
    assert "more than once" in reply(fit(logistic()), test=pd.concat([TEST, TEST[:500]]))


def test_a_check_predicts_on_the_test_rows_once(monkeypatch):
    model = fit(DecisionTreeClassifier(max_depth=4, random_state=0))
    predict_proba = DecisionTreeClassifier.predict_proba
    n_rows_predicted = []

    def counted(self, rows):
        if self is model:  # and not one of its twins
            n_rows_predicted.append(len(rows))
        return predict_proba(self, rows)

    monkeypatch.setattr(DecisionTreeClassifier, "predict_proba", counted)
    wrong_matrix = [[1, 2], [3, 4]]  # so that every likely mistake is tried
    verdict = exercise("01.4").check(wrong_matrix, model=model, train=TRAIN, test=TEST)
    assert "is not what your model gives" in verdict.text
    assert n_rows_predicted.count(len(TEST)) == 1
