"""Pictures, videos and offline players, as the Export menu's choices shape them."""

import base64
import io

import pytest
from PIL import Image

LINK = "?cost=double-well&start=1&steps=200&runs=100"
#: A video's first and last frames as PNG data. It is played through, as after a seek the browser
#: may still draw the frame from before; and until a frame is presented, it draws nothing.
WATCH = """async (data) => {
  const bytes = Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  const video = document.createElement("video"), canvas = document.createElement("canvas");
  const next = (event) => new Promise((go, fail) => { video[event] = go; video.onerror = fail; });
  const frame = () => {
    Object.assign(canvas, { width: video.videoWidth, height: video.videoHeight });
    canvas.getContext("2d").drawImage(video, 0, 0);
    return canvas.toDataURL().split(",")[1];
  };
  video.src = URL.createObjectURL(new Blob([bytes]));
  await new Promise((go, fail) => { video.requestVideoFrameCallback(go); video.onerror = fail; });
  const first = frame();
  Object.assign(video, { muted: true, playbackRate: 2 });
  await Promise.all([next("onended"), video.play()]);
  return [first, frame()];
}"""


def coloured(picture):
    """How many pixels are neither white, grey nor black."""
    colours = picture.convert("RGB").getcolors(2**24)
    return sum(count for count, colour in colours if max(colour) - min(colour) > 60)


@pytest.mark.on_both
def test_the_menu_chooses_the_panel_the_size_and_the_caption(visitor):
    page = visitor.open(LINK).page
    page.get_by_role("button", name="Export", exact=True).click()
    page.get_by_label("Picture of", exact=True).select_option("position")
    page.get_by_role("textbox", name="Size", exact=True).fill("600x400")
    assert Image.open(io.BytesIO(visitor.download("Picture (PNG)"))).size == (1200, 800)
    svg = visitor.download("Picture (SVG)").decode()
    assert "Runs: 100" in svg
    assert "share of runs" not in svg
    page.get_by_role("switch", name="Caption").uncheck()
    assert "Runs: 100" not in visitor.download("Picture (SVG)").decode()


@pytest.mark.on_both
def test_the_video_shows_the_paths_growing(visitor):
    shown = visitor.open(f"{LINK}&show.panel=position&show.size=640x400")
    video = base64.b64encode(shown.download("Video")).decode()
    frames = shown.page.evaluate(WATCH, video)
    first, last = (Image.open(io.BytesIO(base64.b64decode(frame))) for frame in frames)
    assert last.size == (640, 400)
    assert first.getbbox() == (0, 0, 640, 400)
    assert coloured(last) > coloured(first) + 500
    assert shown.page.locator("body > [inert]").count() == 0


@pytest.mark.on_both
def test_the_offline_player_states_the_formula_and_the_rule(visitor, new_visitor, tmp_path):
    file = tmp_path / "slide.html"
    file.write_bytes(visitor.open(LINK).download("Offline player"))
    reader = new_visitor(file.as_uri(), offline=True)
    reader.page.goto(reader.url)
    reader.page.wait_for_selector("[data-shows]")
    equations = "".join(reader.page.locator("#equations math").all_text_contents())
    assert "C(x)" in equations
    assert "∇" in equations
    assert "(x^2 - 1)^2 + a*x" in reader.page.locator("#settings").inner_text()
