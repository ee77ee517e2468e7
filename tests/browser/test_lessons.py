from sgdviz import Experiment, simulate
from sgdviz.common.wording import percent
from tests.browser.driving import Server
from tests.lessons.test_files import OWN


def test_a_lesson_goes_from_prediction_to_a_met_challenge(visitor):
    visitor.open("lessons?lesson.name=noise-escapes")
    assert "ended in one of" not in visitor.text()
    visitor.press("Nearly all")
    assert visitor.verdict() == "The answer: About a third You chose: Nearly all"
    assert f"{percent(simulate(Experiment()).success)} ended in one of" in visitor.text()
    assert visitor.press("On to the challenge").verdict().startswith("Not yet.")
    assert visitor.type("Damping α", 0.003).verdict().startswith("Challenge met.")
    visitor.page.reload()
    assert visitor.wait_to_show(alpha=0.003).verdict().startswith("Challenge met.")
    assert visitor.press("Next lesson").address()["lesson.stage"] == "predict"


def test_a_lecturers_lesson_is_served_and_its_words_stay_text(new_visitor, tmp_path):
    marked = "<b>bold</b> [link](http://127.0.0.1/) :smile: $x$"
    lesson = OWN.replace("Café lesson", marked).replace('"Yes"', f'"{marked}"')
    (tmp_path / "mine.toml").write_text(lesson, "utf-8")
    with Server("--lessons", tmp_path) as app:
        visitor = new_visitor(app.url).open("lessons?lesson.name=mine")
        assert visitor.text().count(marked) == 3
        assert visitor.press("No").verdict().startswith("You were right")
