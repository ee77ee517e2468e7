import io

import pandas as pd


def test_opens_on_hassouns_figure_and_judges_the_difference(visitor):
    visitor.open("compare").wait_to_show(beta=50, vs2__beta=200)
    assert "larger than sampling error" in visitor.verdict()
    assert visitor.table("Differences")[1]["Beyond sampling error?"] == "yes"
    outcomes = pd.read_csv(io.BytesIO(visitor.download("Outcomes (CSV)")))
    assert outcomes.groupby("variant")["count"].sum().tolist() == [2000, 2000]


def test_the_link_holds_every_variant(visitor, new_visitor):
    visitor.open("compare").choose("Preset", "A race").press("Add a variant")
    visitor.box("Learning rate ε").nth(3).fill("0.05")
    visitor.box("Learning rate ε").nth(3).press("Enter")
    visitor.wait_to_show(vs4__rate=0.05, vs4__optimizer="adam").press("Remove")
    visitor.wait_to_show(optimizer="momentum", vs3__rate=0.05)
    other = new_visitor().open(visitor.page.url.removeprefix(visitor.url))
    assert other.table("Scoreboard") == visitor.table("Scoreboard")
    assert len(other.table("Scoreboard")) == 3


def test_any_setting_can_differ_and_the_rest_are_shared(visitor):
    visitor.open("?cost=double-well&seed=4").page.get_by_role(
        "link", name="Open in Compare"
    ).click()
    visitor.wait_to_show(cost="double-well", seed=4, vs2__beta=9)
    visitor.page.get_by_label("What differs", exact=True).locator("summary").click()
    visitor.page.get_by_role("checkbox", name="Tilt a").check()
    visitor.box("Tilt a").nth(1).fill("-0.2")
    visitor.box("Tilt a").nth(1).press("Enter")
    visitor.wait_to_show(p__a=0.3, vs2__p__a=-0.2).type("Noise decay α", 0.01).wait_to_show(
        alpha=0.01
    )
    assert "vs2.alpha" not in visitor.address()
    assert visitor.panel("curve1").is_visible()
