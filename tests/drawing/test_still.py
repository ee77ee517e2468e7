import html

import pytest

import sgdviz
from sgdviz.common.errors import InputError
from sgdviz.common.jobs import finish
from sgdviz.drawing.caption import caption_of
from sgdviz.drawing.display import Show
from sgdviz.drawing.still import panels_of, still
from sgdviz.settings import links
from sgdviz.topics.explore.report import exploring
from sgdviz.topics.registry import PAGES

EXPERIMENT = sgdviz.Experiment(cost="a*x^2", parameters={"a": 2}, start=1, runs=5, steps=20, beta=0)


@pytest.fixture(scope="module")
def scene():
    return finish(exploring(EXPERIMENT, Show())).scene


def test_one_panel_is_drawn_alone_at_its_size_and_zoom(scene):
    layout = still(scene, {"position": (0, 5, -1, 1)}, "position", (500, 400))["layout"]
    assert (layout["width"], layout["height"]) == (500, 400)
    assert [key for key in layout if "axis" in key] == ["xaxis", "yaxis"]
    assert layout["yaxis"]["range"] == [-1, 1]


def test_an_unknown_panel_is_refused_with_the_names(scene):
    with pytest.raises(InputError) as refusal:
        still(scene, {}, "nothing")
    assert all(name in str(refusal.value) for name in panels_of(scene))


@pytest.mark.parametrize("size", [(200, 900), (900, 150), (-5, 0)])
def test_a_size_that_cannot_hold_the_panels_is_refused(scene, size):
    with pytest.raises(InputError, match="does not fit"):
        still(scene, size=size)


def test_a_caption_is_wrapped_whole_and_stays_text(scene):
    caption = "<b>$x$</b>" * 40
    text = still(scene, caption=caption)["layout"]["annotations"][-1]["text"]
    assert "<br>" in text
    assert not set("<$") & set(text.replace("<br>", ""))
    assert html.unescape(text.replace("<br>", "")) == caption


def test_a_caption_says_once_what_variants_share():
    other = EXPERIMENT.replace(optimizer="momentum")
    caption = caption_of({"": EXPERIMENT, "vs2.": other, "show.": Show(projector=True)})
    shared, _, second = caption.split(" Variant ")
    assert all(part in shared for part in ("a*x^2", "a: 2", "Steps: 20", "Seed: 0"))
    assert "0.9" in second
    assert "Steps" not in second
    assert "Projector" not in caption


@pytest.mark.parametrize(
    ("page", "link", "used", "unused"),
    [
        ("search", "", ["Seed: 0", "Budget"], ["Learning rate", "Noise", "Steps", "Runs", "race"]),
        ("annealing", "page.topic=escape", ["Learning rate", "Runs"], ["Noise", "Optimiser"]),
        ("annealing", "page.topic=gibbs", ["Noise size β", "Optimiser"], []),
        ("tune", "", ["Runs in a cell: 200"], ["Runs: "]),
    ],
)
def test_a_caption_leaves_out_what_the_page_does_not_use(page, link, used, unused):
    caption = caption_of(PAGES[page].read(links.read(f"cost=double-well&{link}")).sections)
    assert all(words in caption for words in used)
    assert not any(words in caption for words in unused)
