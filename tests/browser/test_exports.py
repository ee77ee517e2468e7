import io
import subprocess
import sys

import pandas as pd
import pytest
from PIL import Image

import sgdviz
from sgdviz.drawing.palette import COLOURS

EXPERIMENT = sgdviz.Experiment(cost="-x^2 + x^4 + y^2", start=(0, 1), beta=2, steps=300, runs=150)


@pytest.fixture
def shown(visitor):
    return visitor.open(f"?{EXPERIMENT.link()}")


@pytest.mark.on_both
def test_the_tables_hold_the_librarys_numbers(shown):
    result = sgdviz.simulate(EXPERIMENT)
    outcomes, final, paths = (
        pd.read_csv(io.BytesIO(shown.download(f"{name} (CSV)")))
        for name in ("Outcomes", "Final positions", "Paths")
    )
    assert outcomes["count"].tolist() == result.counts.tolist()
    assert final[["x", "y"]].to_numpy() == pytest.approx(result.final)
    assert paths[paths.run == 7][["x", "y"]].to_numpy() == pytest.approx(result.path(7))


def test_the_script_reproduces_the_result(shown):
    printed = subprocess.check_output([sys.executable, "-c", shown.download("Python").decode()])
    assert printed.decode().strip() == sgdviz.simulate(EXPERIMENT).outcomes.to_string().strip()


def test_the_pictures_have_the_paths_in_them(shown):
    svg = shown.download("Picture (SVG)").decode()
    assert svg.count("stroke: rgb(0, 114, 178)") + svg.count("stroke: rgb(224, 138, 0)") >= 12
    picture = Image.open(io.BytesIO(shown.download("Picture (PNG)"))).convert("RGB")
    landscape = picture.crop((0, 0, picture.width // 2, picture.height))
    colours = {"#%02x%02x%02x" % colour for _, colour in landscape.getcolors(2**24)}  # noqa: UP031
    assert set(COLOURS[:2]) <= colours


def test_the_html_file_plays_offline(shown, new_visitor, tmp_path):
    file = tmp_path / "slide.html"
    file.write_bytes(shown.download("Offline player"))
    reader = new_visitor(file.as_uri(), offline=True)
    reader.page.goto(reader.url)
    reader.page.wait_for_selector(f'[data-shows="{EXPERIMENT.link()}"]')
    reader.page.get_by_role("button", name="Play").click()
    reader.page.wait_for_selector('[data-step]:not([data-step="300"], [data-step="0"])')


@pytest.mark.on_both
def test_share_gives_the_link_and_its_qr_code(shown):
    assert shown.shared_link() == shown.url + "?" + EXPERIMENT.link()
    code = shown.page.get_by_role("img", name="QR code")
    shown.page.wait_for_function("image => image.naturalWidth", arg=code.element_handle())
