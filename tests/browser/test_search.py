import io

import pandas as pd

QUICK = "page.seeds=4&page.budget=500"


def test_opens_on_hassouns_three_minima_and_races(visitor, host):
    visitor.open("search").wait_to_show(cost="hassoun", page__method="descent-ascent")
    assert "found 3 minima" in visitor.verdict()
    found = visitor.table("Minima in the order found")
    assert [row["Where"] for row in found] == ["0.0581", "0.0917", "0.223"]
    assert len(visitor.table("Critical points")) == 5
    assert len(visitor.table("Race")) == {"app": 7, "site": 5}[host]
    assert ("SciPy is not available here" in visitor.text()) == (host == "site")
    minima = pd.read_csv(io.BytesIO(visitor.download("Minima (CSV)")))
    assert minima.x.round(6).tolist() == [0.058069, 0.091708, 0.222548]


def test_the_link_holds_the_walk_and_the_race(visitor, new_visitor):
    visitor.open(f"search?cost=himmelblau&{QUICK}").choose("Nudges", "One direction")
    visitor.type("Direction (degrees)", 200).click_at("contours", 2, 3)
    visitor.wait_to_show(page__nudge="fixed", page__angle=200)
    assert visitor.address()["start"] != "-0.27,-0.92"
    assert "caught in a cycle" in visitor.verdict()
    other = new_visitor().open(visitor.page.url.removeprefix(visitor.url))
    assert other.verdict() == visitor.verdict()
    assert other.table("Race") == visitor.table("Race")


def test_an_experiment_from_explore_is_searched_and_an_oversized_race_refused(visitor):
    visitor.open("?cost=x-log(x)&seed=4")
    visitor.page.get_by_role("link", name="Open in Global search").click()
    visitor.wait_to_show(seed=4, page__method="descent-ascent")
    assert "1 at 1" in visitor.verdict()
    visitor.open("search?cost=x-log(x)&page.budget=200000&page.seeds=1000")
    assert "lower the budget or the seeds" in visitor.text()
    assert visitor.panel("curve").is_visible()
