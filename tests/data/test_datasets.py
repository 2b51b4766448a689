"""The loaders and the simulation."""

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import claim, load_rentals, simulate_rentals, true_rental_probabilities


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_DATA", str(tmp_path))
    return tmp_path


@pytest.fixture(scope="module")
def listings():
    """Invented listings, laid out as in rent.csv."""
    X, y = simulate_rentals(random_state=1)
    return X.assign(interest_level=y.cat.codes + 1)


def test_churn_has_its_eleven_missing_charges_and_a_clean_split():
    X, _ = helpers.load_churn()
    assert X.loc[X["total_charges"].isna(), "tenure"].tolist() == [0] * 11
    churn = helpers.split_churn()
    rows = [*churn.X_train.index, *churn.X_valid.index, *churn.X_test.index]
    assert sorted(rows) == list(range(7043))
    assert churn.y_valid.index.equals(churn.X_valid.index)


def test_without_the_file_a_banner_announces_the_simulation(folder, capsys):
    X, _ = load_rentals()
    banner = capsys.readouterr().out
    assert "SIMULATED" in banner
    assert "course data" in banner
    assert X.equals(simulate_rentals()[0])
    claim("It is so.", False, real_only=True)
    assert capsys.readouterr().out.startswith("Not checked")


@pytest.mark.slow
def test_both_file_formats_give_the_same_listings(folder, listings, capsys):
    X, y = simulate_rentals(random_state=1)
    kaggle = X.assign(interest_level=y.astype(str), description="A flat").set_axis(X.index * 2 + 4)
    kaggle.to_json(folder / "train.json")
    from_json = load_rentals()
    listings.to_csv(folder / "rent.csv", index=False)
    for found_X, found_y in (from_json, load_rentals()):
        pd.testing.assert_frame_equal(found_X, X)
        pd.testing.assert_series_equal(found_y, y)
    claim("It is so.", False, real_only=True)
    assert capsys.readouterr().out.startswith("✘ Does not hold")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda table: table[:1000], "1,000 rows instead of 49,352"),
        (lambda table: table.drop(columns="price"), r"lacks 'price'"),
        (lambda table: table.assign(interest_level=4), "unknown interest level"),
        (lambda table: table.assign(price="much"), "much"),
        (lambda table: pd.DataFrame(), "No columns"),
    ],
)
def test_a_damaged_file_is_refused(folder, listings, damage, message):
    damage(listings).to_csv(folder / "rent.csv", index=False)
    with pytest.raises(ValueError, match=f"{message}.*course data"):
        load_rentals()


def test_the_simulation_has_the_real_shares_and_follows_its_stated_mechanism():
    X, y = simulate_rentals()
    shares = y.value_counts(normalize=True, sort=False)
    assert list(shares.index) == ["low", "medium", "high"]
    np.testing.assert_allclose(shares, np.array([34284, 11229, 3839]) / 49352, atol=0.01)
    truth = true_rental_probabilities(X)
    for level in shares.index:
        tenths = pd.qcut(truth[level], 10)
        observed = (y == level).groupby(tenths, observed=True).mean()
        np.testing.assert_allclose(
            observed, truth[level].groupby(tenths, observed=True).mean(), atol=0.025
        )
    fair_studio = pd.DataFrame([[1, 0, 3100, -73.99, 40.74]], columns=X.columns)
    assert true_rental_probabilities(fair_studio)["low"][0] == pytest.approx(
        1 / (1 + np.exp(-1.16))
    )


def test_a_claim_takes_one_boolean():
    with pytest.raises(TypeError, match=r"\.all\(\)"):
        claim("Many.", np.array([True, False]))
