import io

import pandas as pd
import pytest


def met(visitor):
    return {row["Hypothesis"]: row["Met?"].split()[-1] for row in visitor.table("Evidence")}


def test_opens_on_one_over_t_and_the_checklist_follows_the_schedule(visitor, new_visitor):
    assert "falls as 1.33/t" in visitor.open("convergence").verdict()
    box = visitor.page.get_by_role("region", name="Checklist").bounding_box()
    assert box["y"] + box["height"] < 768
    curve = pd.read_csv(io.BytesIO(visitor.download("Curve (CSV)")))
    assert curve["mean"].tolist() == pytest.approx(curve.exact.tolist(), rel=0.15)
    visitor.page.keyboard.press("Escape")

    visitor.type("Power p", 0.5).choose("Error", "Gradient")
    visitor.wait_to_show(power=0.5, page__measure="gradient")
    assert [name for name, verdict in met(visitor).items() if verdict == "no"] == ["Σε² < ∞"]
    other = new_visitor().open(visitor.page.url.removeprefix(visitor.url))
    assert other.verdict() == visitor.verdict()


def test_figure_1_diverges_until_the_start_is_moved_in(visitor):
    visitor.open("convergence").choose("Preset", "Figure 1: too steep").wait_to_show(cost="quartic")
    assert "4.864" in visitor.verdict()
    assert "diverged" not in visitor.click_at("curve", 3, 1000).verdict()


def test_an_experiment_carried_from_explore_is_checked(visitor):
    visitor.open("?cost=himmelblau&seed=4")
    visitor.page.get_by_role("link", name="Open in Convergence").click()
    visitor.panel("error").wait_for()
    assert "the noise fades by itself" in visitor.wait_to_show(cost="himmelblau", seed=4).verdict()
    assert met(visitor)["One minimum, w*"] == "no"
    assert "There is another minimum at w = (" in visitor.text()
