import re

import pytest

from sgdviz import Experiment, simulate


@pytest.mark.on_both
def test_a_lesson_goes_from_prediction_to_a_met_challenge(visitor, host):
    visitor.open("lessons?lesson.name=noise-escapes")
    assert "ended in one of" not in visitor.text()
    visitor.press("Nearly all")
    assert visitor.verdict() == "The answer: About a third You chose: Nearly all"
    said = float(re.search(r"([\d.]+)% ended in one of", visitor.text())[1])
    # The cost is chaotic, so the site's runs differ from the library's by sampling error.
    margin = {"app": 0.5, "site": 5}[host]
    assert said == pytest.approx(100 * simulate(Experiment()).success, abs=margin)
    assert visitor.press("On to the challenge").verdict().startswith("Not yet.")
    assert visitor.type("Noise decay α", 0.003).verdict().startswith("Challenge met.")
    visitor.page.reload()
    assert visitor.wait_to_show(alpha=0.003).verdict().startswith("Challenge met.")
    assert visitor.press("Next lesson").address()["lesson.stage"] == "predict"


@pytest.mark.on_both
def test_a_lecturers_lesson_is_served_and_its_words_stay_text(visitor):
    visitor.open("lessons?lesson.name=mine")
    assert visitor.text().count("<b>bold</b> [link](http://127.0.0.1/) :smile: $x$") == 3
    assert visitor.press("No").verdict().startswith("You were right")


@pytest.mark.on_both
def test_a_lesson_of_format_2_is_typeset(visitor):
    main = visitor.open("lessons?lesson.name=typeset").page.locator(".sgdviz-main")
    assert main.locator(".katex").count() == 3
    assert main.inner_text().count("$") == 1


def test_after_next_lesson_the_focus_is_on_the_first_answer(visitor):
    page = visitor.open("lessons?lesson.name=local-minima&lesson.stage=try").page
    assert "facts" not in visitor.type("Start", "random").verdict()
    page.get_by_role("button", name="Next lesson").press("Enter")
    assert visitor.settle().address()["lesson.name"] == "step-size"
    assert page.locator(".sgdviz-columns button").first.evaluate("b => b.matches(':focus')")
