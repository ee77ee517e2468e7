import pytest

from sgdviz.topics.compare.presets import PRESETS

pytestmark = pytest.mark.on_both


def test_a_method_brings_its_rate_and_a_click_the_optimal_one(visitor):
    visitor.open("?cost=ravine&p.k=100&rate=0.01").choose("Optimiser", "Newton")
    assert "from step 1 (3 evaluations)" in visitor.wait_to_show(rate=1).verdict()
    visitor.press("Undo").wait_to_show(optimizer="sgd", rate=0.01).choose("Optimiser", "Momentum")
    visitor.press("Set the optimal ε and μ").wait_to_show(rate=0.0330579, momentum=0.669421)
    assert "from step 71" in visitor.verdict()
    assert visitor.table("Outcomes")[0]["Curvature"] == "1 and 100"


def test_a_click_moves_the_lens_and_not_the_start(visitor):
    visitor.open("?cost=saddle&runs=100").toggle("Curvature").click_at("contours", -0.5, 0.1)
    assert "a saddle's shape" in visitor.player().inner_text()
    assert visitor.address()["start"] == "-1.8,0"
    assert visitor.panel("sharpness").is_visible()
    assert "condition number" in visitor.press("Lens on the run").player().inner_text()


def test_tuning_the_rates_brings_adam_to_the_tolerance(visitor):
    visitor.open("compare").choose("Preset", "Adam's family").press("Tune each variant's rate")
    rows = visitor.table("Scoreboard")
    assert [row["Runs that got there"] for row in rows][:3] == ["100%"] * 3
    visitor.press("Undo").wait_to_show(rate=0.1)


def test_both_lectures_run_from_presets(visitor):
    visitor.open("compare")
    for title in list(PRESETS)[1:]:
        visitor.choose("Preset", title)
        assert len(visitor.table("Scoreboard")) >= 2, title
    visitor.go_to("Tune").choose("Preset", "Speed: rate against momentum")
    assert "Best: ε = 0.097, μ = 0.48" in visitor.verdict()
