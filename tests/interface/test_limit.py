"""The limit on one request counts what it costs, and lets every default through."""

from urllib.parse import quote

import pytest

from sgdviz.interface.host import Host, Request
from sgdviz.interface.visit import Surroundings
from sgdviz.landscapes.catalogue import CATALOGUE
from sgdviz.settings import links
from sgdviz.topics.registry import LESSONS
from tests.browsing import Browser

CLASS = Host(is_shared=True)


def terms(count, term):
    return quote("+".join(term.format(k) for k in range(1, count + 1)))


@pytest.mark.parametrize("page", LESSONS.pages, ids=lambda page: page.name)
def test_no_preset_or_catalogue_default_is_refused_in_a_class(page):
    opening = [preset.link for preset in page.presets.values()]
    if page.shows_landscape:
        opening += [f"cost={name}&show.predict=1" for name in CATALOGUE]
    for link in opening:
        setup = page.visit(links.read(link), Surroundings(CLASS, Request(address=""))).state
        CLASS.check_work(setup.work)
        if page.name == "search":
            CLASS.check_work(setup.options.race_work(setup.subject.heaviness))


@pytest.mark.parametrize(
    "link",
    [
        f"?cost={terms(80, 'sin({}*x)')}&runs=1&steps=1000000",
        f"?cost={terms(59, 'abs(sin({}*x*y))')}&runs=1&steps=1",
        "?cost=bowl-examples&batch=1000&runs=1&steps=200000",
        "?cost=bowl&runs=1&steps=1000000&optimizer=armijo",
        "compare?cost=himmelblau&runs=1000000&vs2.beta=1",
        "tune?cost=double-well&steps=50000&page.runs=10&page.size=30&page.x=p.a",
        "learning?model=adaline&data=plane&dimensions=100&rows=1000&sampling=fresh&batch=1000&runs=1",
        "learning?model=adaline&data=plane&dimensions=100&rows=2&runs=400000&steps=1",
    ],
    ids=lambda link: link[:24] + link[-24:],
)
def test_a_link_past_the_limit_is_refused_with_its_controls_there(link):
    browser = Browser(link, is_shared=True)
    (problem,) = (each.text for each in browser.blocks("Words") if each.style == "problem")
    assert "the limit here is" in problem
    assert browser.blocks("Slider")


def test_a_link_past_the_limit_is_mended_a_step_at_a_time():
    browser = Browser("?cost=bowl&runs=1000000&steps=1000000")
    assert "hours, and the limit here is 10 minutes" in browser.blocks("Words")[0].text
    assert not browser.edit("runs", 500_000).view.refusal
    assert "limit here" in browser.edit("runs", 600_000).view.refusal
    assert browser.edit("steps", 1).blocks("Picture")
