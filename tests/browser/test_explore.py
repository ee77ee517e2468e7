"""The Explore page's controls and address bar."""

import pytest

import sgdviz


def shares(visitor):
    return {row["Where"]: float(row["Share"][:-1]) for row in visitor.table("Outcomes")}


def test_opens_on_hassouns_example_with_the_whole_experiment_in_the_address(visitor):
    visitor.open()
    assert sgdviz.Experiment.from_link(visitor.page.url) == sgdviz.Experiment(cost="hassoun")
    assert visitor.address() == sgdviz.Experiment(cost="hassoun").spoken_pairs()
    assert "of 2,000 runs ended in a global minimum" in visitor.verdict()
    assert shares(visitor)["0.223"] == pytest.approx(30.7, abs=3)


def test_the_main_controls_and_both_pictures_fit_a_small_laptop(visitor):
    visitor.open("?cost=himmelblau")
    parts = [
        visitor.box(label)
        for label in ("Formula", "Noise size β", "Noise decay α", "Learning rate ε")
    ]
    for part in [*parts, visitor.panel("contours"), visitor.panel("histogram")]:
        box = part.bounding_box()
        assert box["y"] + box["height"] <= 768


@pytest.mark.on_both
def test_the_address_keeps_up_and_opens_the_same_in_a_new_browser(visitor, new_visitor):
    visitor.open()
    for beta in (50, 400, 120):
        visitor.box("Noise size β").fill(str(beta))
        visitor.box("Noise size β").press("Enter")
    visitor.wait_to_show(beta=120)
    other = new_visitor().open(visitor.page.url.removeprefix(visitor.url))
    assert other.box("Noise size β").input_value() == "120"
    assert other.table("Outcomes") == visitor.table("Outcomes")


@pytest.mark.parametrize(
    ("label", "typed", "message"),
    [
        ("Learning rate ε", "abc", "Learning rate ε must be"),
        ("Formula", "x +* 2", "*"),
        ("Noise size β", "-1", "Noise size β must"),
    ],
)
def test_bad_input_is_answered_beside_its_control_and_changes_nothing(
    visitor, label, typed, message
):
    before = visitor.open("?cost=double-well&beta=7").address()
    visitor.type(label, typed)
    assert message in visitor.page.locator(".sgdviz-sidebar [role=alert]:visible").inner_text()
    assert visitor.box(label).input_value() == typed
    assert visitor.address() == before


def test_a_damaged_link_names_its_key_and_offers_a_way_on(visitor):
    visitor.open("?rate=abc")
    assert "rate must be a number" in visitor.text()
    visitor.press("Open this page without the link").wait_to_show(cost="hassoun")


def test_a_parameter_gets_a_slider_and_goes_into_the_link(visitor):
    visitor.open().type("Formula", "(x - a)^2").type("Parameter a", 2).wait_to_show(p__a=2)
    assert visitor.address()["p.a"] == "2"
    assert visitor.table("Outcomes")[0]["Where"] == "2"


def test_reset_and_new_seed_are_one_click_each(visitor):
    visitor.open("?cost=ravine&rate=0.01").press("New seed")
    assert visitor.address()["seed"] != "0"
    visitor.press("Reset").wait_to_show(seed=0)
    assert visitor.address() == sgdviz.Experiment(cost="ravine").spoken_pairs()


def test_menus_bring_their_own_settings(visitor):
    visitor.open().choose("Landscape", "Rosenbrock").choose("Optimiser", "Momentum")
    visitor.choose("Schedule", "Cosine").type("Momentum μ", 0.5)
    visitor.wait_to_show(cost="rosenbrock", momentum=0.5, schedule="cosine", period=3000)


def test_an_exponent_is_set_smaller_than_its_base(visitor):
    equation = visitor.open("?cost=x^7").page.locator(".sgdviz-equations .katex-html").first
    base, exponent = (
        equation.get_by_text(text, exact=True).last.evaluate(
            "part => parseFloat(getComputedStyle(part).fontSize)"
        )
        for text in ("x", "7")
    )
    assert exponent < 0.8 * base
