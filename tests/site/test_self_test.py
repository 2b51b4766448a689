"""The self-test on the site says what the notebook says."""

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from helpers import self_test
from helpers.lessons import SELF_TESTS
from tools.site.website import SITE


@pytest.mark.parametrize("form", SELF_TESTS)
def test_it_scores_as_the_notebook_does_and_remembers(page, visit, form):
    test, name = self_test(form), f"notebooks/{SELF_TESTS[form].stem}.html"
    answers = {number: test.key(number) for number in test.questions} | {5: "d", 17: "?"}
    result, button = page.locator(".self-test [role=status]"), page.get_by_text("Show my score")
    visit(name)
    button.click()
    expect(result).to_be_empty()
    for number, letter in answers.items():
        page.locator(f"[name='{number}'][value='{letter}']").dispatch_event("click")
    button.click()
    expect(result.get_by_text("18 of 20 right")).to_be_in_viewport()
    visit(name)
    assert result.text_content() == BeautifulSoup(test.check(answers).to_html(), "html.parser").text
    links = [link.get_attribute("href") for link in result.get_by_role("link").all()]
    assert [(SITE / "notebooks" / link).is_file() for link in links] == [True, True]
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_text("Start again").click()
    expect(result).to_be_empty()
    visit(name)
    expect(page.locator(".self-test :checked")).to_have_count(0)
