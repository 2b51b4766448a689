"""Findings that are checked each time a lesson runs."""

import numpy as np

from helpers._core.display import Box, show
from helpers._core.language import _, wrong_type
from helpers._core.numbers import with_local_decimals
from helpers._core.signatures import short_signature
from helpers.data.datasets import rentals_are_real


@short_signature
def claim(
    text: str, holds: bool | np.bool_, *, measured: str = "", real_only: bool = False
) -> None:
    """Show a statement with a tick, or say that it does not hold with the present settings.

    `measured` shows the numbers behind it. A false claim does not raise, so that you can
    experiment. With `real_only=True` the statement is about the real rental listings, and is not
    checked on the simulated ones.

    >>> claim("Two and two make four.", 2 + 2 == 4)
    ✔ Two and two make four.
    >>> claim("A third is about 33%.", 0.32 < 1 / 3 < 0.34, measured=f"{1 / 3:.1%}")
    ✔ A third is about 33%. (Measured: 33.3%.)
    >>> claim("Two and two make five.", 2 + 2 == 5)
    ✘ Does not hold with the present settings: Two and two make five.
    """
    if not isinstance(holds, bool | np.bool_):
        raise wrong_type(
            "holds must be one True or False, not a {kind}. Reduce several comparisons with .all() "
            "or .any().",
            kind=type(holds).__name__,
        )
    text = _("On the real listings: {claim}", claim=text) if real_only else text
    if measured:
        text += " " + _("(Measured: {values}.)", values=measured)
    text = with_local_decimals(text)
    if real_only and not rentals_are_real():
        status, tone, lead = "unchecked", "quiet", _("Not checked, as your listings are simulated.")
    elif holds:
        status, tone, lead = "holds", "good", "✔"
    else:
        status, tone, lead = "fails", "bad", _("✘ Does not hold with the present settings:")
    show(Box(tone, lead, text, metadata={"claim": {"status": status}}))
