import pytest


def test_opens_on_the_gibbs_density_and_the_link_holds_the_question(visitor, new_visitor):
    visitor.open("annealing").wait_to_show(cost="double-well", page__topic="gibbs")
    assert "overlap the Gibbs density by 9" in visitor.verdict()
    visitor.choose("Preset", "Escape times").wait_to_show(page__topic="escape")
    assert visitor.verdict().startswith("Leaving B")
    visitor.click_at("curve", -1, 1).wait_to_show(page__topic="escape")
    assert visitor.verdict().startswith("Leaving A")
    other = new_visitor().open(visitor.page.url.removeprefix(visitor.url))
    assert other.wait_to_show(page__topic="escape").verdict() == visitor.verdict()
    assert other.table("Escape times") == visitor.table("Escape times")


def test_an_experiment_from_explore_is_kept_through_every_question(visitor):
    visitor.open("?cost=double-well-2d&steps=300&runs=300&seed=5")
    visitor.page.get_by_role("link", name="Open in Annealing").click()
    visitor.wait_to_show(cost="double-well-2d", page__topic="gibbs")
    questions = {"Flow": "flow", "Fast and": "cooling", "The rate": "rate", "Is deeper": "depth"}
    for words, topic in questions.items():
        visitor.choose("Question", words)
        visitor.wait_to_show(cost="double-well-2d", seed=5, page__topic=topic)


def test_explore_lays_the_prediction_over_the_histogram_or_says_why_not(visitor):
    visitor.open("?cost=double-well&steps=600&show.predict=1")
    visitor.page.get_by_role("columnheader", name="Predicted").wait_for()
    deepest = visitor.settle().table("Outcomes")[0]
    predicted, share = (float(deepest[name].rstrip("%")) for name in ("Predicted", "Share"))
    assert predicted == pytest.approx(share, abs=4)
    assert "predicted" in visitor.player().inner_text()

    visitor.choose("Optimiser", "Adam")
    visitor.page.get_by_text("There is no prediction for Adam").wait_for()
    assert "Predicted" not in visitor.settle().table("Outcomes")[0]
    assert "predicted" not in visitor.player().inner_text()
