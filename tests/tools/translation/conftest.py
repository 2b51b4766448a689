"""Run a test in each language but English."""

import pytest

from helpers._core.language import in_language, languages


@pytest.fixture(params=languages()[1:])
def language(request):
    with in_language(request.param):
        yield request.param
