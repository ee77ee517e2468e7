"""In an exported picture, as a browser lays it out, no text touches another or leaves the sheet."""

import base64

import pytest

from sgdviz.topics.registry import PAGES
from sgdviz.web import assets
from tests.browsing import Browser

OTHERS = ["momentum", "adam", "rmsprop", "nesterov", "adagrad"]
SIX = "compare?cost=bowl&beta=0&runs=20&steps=200&rate=0.1&" + "&".join(
    f"vs{count}.optimizer={name}" for count, name in enumerate(OTHERS, 2)
)
FAULTS = """async (data) => {
  const { content, revive } = unpack(Uint8Array.from(atob(data), (c) => c.charCodeAt(0)), false);
  const sheet = document.body.appendChild(document.createElement("div"));
  await Plotly.newPlot(sheet, { ...revive(content).figure, config: { staticPlot: true } });
  const edge = sheet.querySelector("svg").getBoundingClientRect(), faults = [];
  const texts = [...sheet.querySelectorAll("text")].filter((text) => text.textContent.trim())
    .map((text) => [text.textContent, text.querySelector(".line:last-child") ?? text, text])
    .map(([words, last, text]) => [words, words === last.textContent ? last : text])
    .map(([words, text]) => [words, text.getBoundingClientRect()]);
  const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
  texts.forEach(([words, a], at) => {
    const [across, down] = [shared(a, edge, "left", "right"), shared(a, edge, "top", "bottom")];
    if (across < a.width - 1 || down < a.height - 1) faults.push(`cut off: ${words}`);
    for (const [other, b] of texts.slice(0, at)) {
      const touch = shared(a, b, "left", "right") > 1 && shared(a, b, "top", "bottom") > 3;
      if (touch) faults.push(`${words} touches ${other}`);
    }
  });
  sheet.remove();
  return texts.length ? faults : ["no text"];
}"""


@pytest.fixture(scope="module")
def faults_of(browser):
    page = browser.new_page()
    page.add_script_tag(content=assets.plotly_script())
    page.add_script_tag(content=assets.read("player/unpack.js").replace("export ", ""))

    def faults(address):
        figure = Browser(address).download("Picture (SVG)")
        return page.evaluate(FAULTS, base64.b64encode(figure).decode())

    yield faults
    page.close()


@pytest.mark.parametrize(
    "address",
    [
        *(name for name in PAGES if name != "lessons"),
        SIX,
        f"{SIX}&show.size=800x600",
        "?show.size=700x500",
        "?show.panel=position&show.size=400x300",
    ],
)
def test_no_text_collides_or_is_cut_off(faults_of, address):
    assert faults_of(address) == []
