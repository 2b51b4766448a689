"""The numbers of the four small live figures are those of scikit-learn and shap."""

import numpy as np
import pandas as pd
import pytest
import shap
from playwright.sync_api import expect
from scipy.special import expit, logit
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score

from helpers import (
    calibration_explorer,
    calibration_table,
    fit_forest,
    flat_explorer,
    shapley_explorer,
    shuffle_explorer,
    simulate_rentals,
)
from helpers.plots.live.shuffle import FLATS, interest, small_forest, with_copy

RNG = np.random.default_rng(0)
TRUTH = RNG.beta(1, 2, 2000)
Y = RNG.random(2000) < TRUTH


def numbers(locator):
    texts = locator.all_text_contents()
    return [float(text.split()[-1].replace("−", "-").replace(",", "")) for text in texts]


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.mark.parametrize("scores", [TRUTH, TRUTH.round(1), TRUTH**6], ids=["fine", "ties", "tiny"])
def test_calibration_follows_the_bent_scores_and_the_auc_stays(page, live, scores):
    live(calibration_explorer, Y, scores)
    for bend, shift in [(0, 0), (1, 0), (-2, 1.5), (0.7, -3)]:
        page.get_by_label("Bend").fill(str(bend))
        page.get_by_label("Shift").fill(str(shift))
        centre = logit(Y.mean())
        moved = expit(centre + 2.0**bend * (logit(scores) + shift - centre))
        moved = moved if bend or shift else scores
        expected = [brier_score_loss(Y, moved), log_loss(Y, moved), roc_auc_score(Y, scores)]
        assert numbers(page.locator(".metric b")) == pytest.approx(expected, abs=6e-4)
        drawn = page.locator("[data-bin]").evaluate_all("all => all.map(e => e.dataset.bin)")
        points = np.array([point.split(",") for point in drawn], dtype=float)
        table = calibration_table(Y, moved)
        assert points[:, 0] == pytest.approx(table["rows"], abs=2)  # four digits are kept
        assert points[:, 1:] == pytest.approx(table[["predicted", "observed"]].to_numpy(), abs=0.02)
    press(page, "Start again")
    assert numbers(page.locator(".metric b")) == numbers(page.locator(".metric small"))


def test_each_shuffle_moves_its_columns_together_and_is_scored_as_by_the_forest(page, live):
    live(shuffle_explorer, duplicate=True)
    for copy, name, moved in [
        (False, "price", ["price"]),
        (False, "bedrooms", ["bedrooms"]),
        (True, "the copy", ["bedrooms_bis"]),
        (True, "both", ["bedrooms", "bedrooms_bis"]),
    ]:
        page.get_by_label("Add a copy").set_checked(copy)
        X = with_copy(FLATS) if copy else FLATS
        forest = small_forest(copy)
        drops = []
        for _ in range(4):
            press(page, f"Shuffle {name}")
            rows = np.reshape(numbers(page.locator("tbody span")), X.shape).astype(int)
            shown = pd.DataFrame(rows, columns=X.columns)
            assert shown.drop(columns=moved).equals(X.drop(columns=moved))
            assert sorted(shown[moved].to_numpy().tolist()) == sorted(X[moved].to_numpy().tolist())
            predicted = page.locator("tbody td:last-child").all_text_contents()
            assert [text.split()[0] for text in predicted] == list(forest.predict(shown))
            flipped = forest.predict(shown) != forest.predict(X)
            assert page.locator(".flipped").count() == flipped.sum()
            drops.append(forest.score(X, interest(X)) - forest.score(shown, interest(X)))
            expect(page.locator(".readout")).to_contain_text(f"The drop is {drops[-1]:.2f}")
        pile = page.locator("[data-pile]", has_text=f"Shuffle {name}")
        assert pile.locator("circle").count() == 4
        assert float(pile.locator("b").text_content()[4:]) == pytest.approx(
            np.mean(drops), abs=6e-3
        )


@pytest.mark.parametrize(
    ("copy", "columns", "pile", "stated"),
    [
        (False, ["price"], "price", 0.46),
        (False, ["bedrooms"], "bedrooms", 0.32),
        (False, ["floor"], "floor", 0),
        (True, ["bedrooms"], "bedrooms", 0.08),
        (True, ["bedrooms_bis"], "bedrooms_bis", 0.15),
        (True, ["bedrooms", "bedrooms_bis"], "both", 0.30),
    ],
)
def test_the_means_settle_where_lessons_12_and_13_say(page, live, copy, columns, pile, stated):
    X = with_copy(FLATS) if copy else FLATS
    forest = small_forest(copy)
    # In a shuffle, each flat is as likely to get its values from one flat as from another.
    exact = 1 - np.mean([forest.score(X.assign(**X.loc[i, columns]), interest(X)) for i in X.index])
    assert forest.score(X, interest(X)) == 1
    assert exact == pytest.approx(stated, abs=0.005)
    live(shuffle_explorer, duplicate=True)
    page.get_by_label("Add a copy").set_checked(copy)
    page.get_by_label("20 shuffles").check()
    row = page.locator(f"[data-pile={pile}]")
    row.locator("button").evaluate("button => { for (let k = 0; k < 40; k++) button.click() }")
    assert float(row.locator("b").text_content()[4:]) == pytest.approx(exact, abs=0.04)


TABLE = pd.DataFrame(RNG.integers(0, 2, (40, 3)), columns=["a", "b", "<i>$c_{$"])
ROW = pd.Series(1, index=TABLE.columns)


def model(X):
    a, b, c = np.asarray(X).T
    return 0.5 * a * b - 0.3 * b * c + 0.2 * c


def test_features_overwrite_the_background_and_their_mean_is_shaps_value(page, live):
    backgrounds = {"all": TABLE, "some": TABLE[TABLE["a"] == 0]}
    live(shapley_explorer, model, ROW, backgrounds)
    for name, background in backgrounds.items():
        page.get_by_label("Background").select_option(label=name)
        press(page, "Start again")
        for order in ["012", "021", "102", "120", "201", "210"]:
            worths, known = [model(background).mean()], {}
            for feature in TABLE.columns[list(map(int, order))]:
                press(page, feature)
                known[feature] = 1
                worths.append(model(background.assign(**known)).mean())
                assert numbers(page.locator("tfoot td")) == pytest.approx(worths[-1:], abs=6e-4)
                changed = (background.drop_duplicates()[list(known)] != 1).sum().sum()
                assert page.locator("td", has_text="0 → 1").count() == changed
            assert numbers(page.locator(".step")) == pytest.approx(np.diff(worths), abs=6e-4)
        values = shap.ExactExplainer(model, background)(ROW.to_frame().T).values[0]
        assert numbers(page.locator(".means b")) == pytest.approx(values, abs=6e-4)
        assert numbers(page.locator(".means p")) == pytest.approx(values, abs=6e-4)
    press(page, "20 random orders")
    expect(page.locator(".count")).to_have_text("Orders so far: 26")


def test_a_background_may_hold_categories_and_blanks(page, live):
    table = pd.DataFrame({"plan": pd.Categorical(["x", "y", "y"]), "age": [30, np.nan, np.nan]})
    live(
        shapley_explorer,
        lambda X: X["plan"].cat.codes + X["age"].isna(),
        table.iloc[0],
        {"all": table},
    )
    assert "0.667" not in page.locator(".means").text_content()  # until the learner has played
    press(page, "20 random orders")
    assert numbers(page.locator(".means p")) == pytest.approx([-2 / 3, -2 / 3], abs=6e-4)


@pytest.mark.parametrize("kind", ["forest", "extra trees, columns reversed"])
def test_the_flats_waterfall_is_shaps(page, live, kind):
    X, y = simulate_rentals(4000)
    if kind == "forest":
        forest = fit_forest(X, y, n_estimators=8, max_depth=7, class_weight="balanced")
    else:
        X = X.iloc[:, ::-1]
        forest = ExtraTreesClassifier(5, max_depth=9, random_state=0).fit(X, y)
    live(flat_explorer, forest)
    places = set()
    for price, bedrooms, key in [(2400, 2, "ArrowUp"), (1000, 0, "ArrowLeft"), (4550, 4, None)]:
        page.get_by_role("slider", name="Price").fill(str(price))
        page.get_by_role("slider", name="Bedrooms").fill(str(bedrooms))
        if key:
            page.locator(".pin").press(key)
        else:
            page.locator(".place").click()
        labels = page.locator(".values text", has_text="=").all_text_contents()
        flat = {name: float(v.replace(",", "")) for name, v in (s.split(" = ") for s in labels)}
        assert (flat["price"], flat["bedrooms"]) == (price, bedrooms)
        places.add((flat["longitude"], flat["latitude"]))
        row = pd.DataFrame([flat])[X.columns]
        values = pd.Series(shap.TreeExplainer(forest)(row).values[0, :, 0], index=X.columns)
        assert numbers(page.locator(".step")) == pytest.approx(values[list(flat)], abs=6e-4)
        expect(page.locator(".readout")).to_contain_text(f"{forest.predict_proba(row)[0, 0]:.3f}")
    assert len(places) == 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: calibration_explorer([0, 1], [0.2, 1.7]), "from 0 to 1"),
        (lambda: calibration_explorer([1, 1], [0.2, 0.7]), "class"),
        (lambda: shapley_explorer(model, TABLE[:1], {"a": TABLE}), "must be a Series"),
        (lambda: shapley_explorer(model, ROW, TABLE), "must be a dictionary"),
        (lambda: shapley_explorer(model, ROW, {"a": TABLE[["a"]]}), "with the columns"),
        (lambda: shapley_explorer(model, ROW, {"a": TABLE.assign(a=range(40))}), "'a' has 40"),
        (lambda: shapley_explorer(model, pd.Series(range(9)), {"a": TABLE}), "not 9"),
        (lambda: shapley_explorer(np.asarray, ROW, {"a": TABLE}), "one number for each row"),
        (lambda: flat_explorer(small_forest(False)), "fitted on the columns"),
        (lambda: flat_explorer(fit_forest(*simulate_rentals(2000))), "Fit a smaller one"),
    ],
)
def test_errors_name_their_cause(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
