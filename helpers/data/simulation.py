"""Invented rental listings whose true mechanism is known."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers._core.language import refusal
from helpers._core.signatures import short_signature

RENTAL_FEATURES = ["bathrooms", "bedrooms", "price", "longitude", "latitude"]
INTEREST = pd.CategoricalDtype(["low", "medium", "high"], ordered=True)

_CENTRE_LONGITUDE, _CENTRE_LATITUDE = -73.99, 40.74
_KM_PER_DEGREE_EAST, _KM_PER_DEGREE_NORTH = 84, 111  # in New York
# Share of buildings, longitude, latitude, spread across and along the north-east axis.
_DISTRICTS = np.array(
    [
        (0.44, -73.988, 40.742, 0.010, 0.020),
        (0.28, -73.962, 40.780, 0.010, 0.018),
        (0.06, -73.943, 40.830, 0.006, 0.020),
        (0.15, -73.955, 40.688, 0.022, 0.022),
        (0.07, -73.890, 40.742, 0.025, 0.020),
    ]
)
_SLOPE = 7.0
# Where appeal turns from low to medium and from medium to high: set to give the real class shares.
_CUTS = np.array([1.16, 3.33])
_FLATS_PER_BUILDING = 8
_ROWS_PER_TYPO = 8000  # in the price
_TYPO_FACTORS = [300, 0.02]  # taken in turn
_ROWS_PER_LOST_PLACE = 4000  # whose coordinates are 0


def _fair_price(X: pd.DataFrame) -> NDArray[np.float64]:
    """The formula that `true_rental_probabilities` states."""
    km_east = _KM_PER_DEGREE_EAST * (X["longitude"] - _CENTRE_LONGITUDE)
    km_north = _KM_PER_DEGREE_NORTH * (X["latitude"] - _CENTRE_LATITUDE)
    km = np.hypot(km_east, km_north)
    size = 0.22 * X["bedrooms"] + 0.2 * (X["bathrooms"] - 1)
    return np.asarray(3100 * np.exp(size - 0.08 * np.minimum(km, 12)))


@short_signature
def true_rental_probabilities(X: pd.DataFrame) -> pd.DataFrame:
    """The probabilities of low, medium and high interest that `simulate_rentals` draws from.

    A flat's fair price is 3,100 dollars × exp(0.22 × bedrooms + 0.2 × (bathrooms − 1) − 0.08 ×
    kilometres from the centre, at most 12). Its appeal is 7 × log(fair price / price), plus
    logistic noise. Interest is low under an appeal of 1.16, high above 3.33, and medium between.
    Any other column of X has no effect.
    """
    from scipy.special import expit

    bargain = np.log(_fair_price(X) / X["price"].to_numpy())
    at_most = expit(_CUTS - _SLOPE * bargain[:, None])
    shares = np.diff(at_most, prepend=0, append=1)
    return pd.DataFrame(shares, index=X.index, columns=INTEREST.categories)


@short_signature
def simulate_rentals(
    n_rows: int = 49_352, *, random_state: int = 0
) -> tuple[pd.DataFrame, pd.Series]:
    """Invented rental listings, as (X, y), with the columns and class shares of the real ones.

    Like the real ones they cluster in buildings, are often posted several times, and hold a few
    absurd prices and lost coordinates. `true_rental_probabilities` states the mechanism.

    >>> X, y = simulate_rentals(1000)
    >>> list(X.columns)
    ['bathrooms', 'bedrooms', 'price', 'longitude', 'latitude']
    """
    if n_rows < 1:
        raise refusal("n_rows must be at least 1, not {n_rows}.", n_rows=n_rows)
    rng = np.random.default_rng(random_state)
    flats = _invent_flats(n_rows, rng)
    X = flats.iloc[_popular(rng, n_rows, n_rows)].reset_index(drop=True)

    typos = rng.choice(n_rows, size=n_rows // _ROWS_PER_TYPO, replace=False)
    factors = np.resize(_TYPO_FACTORS, len(typos))
    X.loc[typos, "price"] = (X.loc[typos, "price"] * factors).astype(int)
    lost = rng.choice(n_rows, size=n_rows // _ROWS_PER_LOST_PLACE, replace=False)
    X.loc[lost, ["longitude", "latitude"]] = 0.0

    # A listing's level is the number of cumulative probabilities that its uniform draw exceeds.
    at_most = true_rental_probabilities(X).cumsum(axis="columns")[["low", "medium"]].to_numpy()
    codes = np.count_nonzero(rng.random(n_rows)[:, None] > at_most, axis=1)
    return X, pd.Series(pd.Categorical.from_codes(codes, dtype=INTEREST), name="interest_level")


def _popular(rng: np.random.Generator, n_items: int, size: int) -> NDArray[np.integer]:
    """Draw items, some of them much more often than others."""
    popularity = rng.lognormal(sigma=0.4, size=n_items)
    return rng.choice(n_items, size=size, p=popularity / popularity.sum())


def _invent_flats(n_flats: int, rng: np.random.Generator) -> pd.DataFrame:
    n_buildings = n_flats // _FLATS_PER_BUILDING + 1
    _, east, north, across, along = rng.choice(_DISTRICTS, n_buildings, p=_DISTRICTS[:, 0]).T
    northward = rng.normal(0, along)
    longitude = east + 0.6 * northward + rng.normal(0, across)
    building = _popular(rng, n_buildings, n_flats)

    bedrooms = rng.choice(6, size=n_flats, p=[0.19, 0.32, 0.30, 0.145, 0.04, 0.005])
    extra_bathrooms = rng.binomial(np.maximum(bedrooms - 1, 0), 0.27)
    half_bathroom = np.where(rng.random(n_flats) < 0.02, 0.5, 0)
    flats = pd.DataFrame(
        {
            "bathrooms": 1.0 + extra_bathrooms + half_bathroom,
            "bedrooms": bedrooms,
            "longitude": longitude.round(4)[building],
            "latitude": (north + northward).round(4)[building],
        }
    )
    asked = _fair_price(flats) * rng.lognormal(sigma=0.22, size=n_flats)
    step = rng.choice([50, 5], size=n_flats, p=[0.6, 0.4])  # prices are round numbers of dollars
    flats["price"] = (np.round(asked / step) * step).astype(int)
    return flats[RENTAL_FEATURES]
