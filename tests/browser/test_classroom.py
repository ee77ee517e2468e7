"""In the room: the projector, chosen controls, sharing, a proxy and a restart."""

import os
import re
import shutil
from pathlib import Path

import pytest

from tests.browser.driving import Server, free_port

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


def test_the_projector_view_is_larger_and_follows_to_other_pages(visitor):
    def size(link):
        player = visitor.open(link).player()
        return player.evaluate("player => parseFloat(getComputedStyle(player).fontSize)")

    assert 1.2 * size("") < size("?show.projector=1")
    visitor.go_to("Compare").wait_to_show(vs2__beta=200)
    assert visitor.address()["show.projector"] == "1"


def test_a_link_chooses_the_controls(visitor):
    visitor.open("?show.controls=beta,rate")
    boxes = visitor.page.get_by_role("textbox")
    assert boxes.evaluate_all("all => all.map(box => box.ariaLabel)") == [
        "Noise size β",
        "Learning rate ε",
    ]
    visitor.type("Noise size β", 20).press("Reset").wait_to_show(beta=200)
    assert boxes.count() == 2


@pytest.mark.only_on("app")
def test_sharing_says_so_lowers_the_limit_and_outlives_a_restart(new_visitor):
    sharing = Server("--share", "--address=127.0.0.1")
    with sharing:
        assert f"anyone on this network can use the app, with no password, at {sharing.url}" in (
            sharing.log()
        )
        assert "█" in sharing.log()
        visitor = new_visitor(sharing.url).open("?runs=1000000&steps=5000")
        assert "limit here is 20 seconds" in visitor.text()
        assert "limit here" in visitor.open("?show.pin=runs%3D1000000%26steps%3D5000").text()
        table = visitor.open("?cost=double-well").type("Noise size β", 11).table("Outcomes")
    with sharing:
        visitor.page.reload()
        assert visitor.wait_to_show(cost="double-well", beta=11).table("Outcomes") == table


@pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="nginx is not installed.")
@pytest.mark.only_on("app")
def test_the_manuals_proxy_serves_the_app_under_a_sub_path(new_visitor, tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "deployment.md").read_text(encoding="utf-8")
    location = re.search(r"(?s)```nginx\n(.*?)```", manual)[1]
    port = free_port()
    with Server("--share", "--address=127.0.0.1", "--base-path=sgd", path="sgd/") as app:
        folders = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {} http { access_log off;"
            + "".join(f"{name}_temp_path {name};" for name in folders)
            + f"server {{ listen 127.0.0.1:{port}; {location.replace('8501', str(app.port))} }} }}"
        )
        command = [NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
        with Server(command=command, port=port, path="sgd/") as proxy:
            visitor = new_visitor(proxy.url).open("compare").wait_to_show(vs2__beta=200)
            visitor.page.get_by_role("link", name="Explore β = 50").click()
            visitor.wait_to_show(beta=50).type("Noise size β", 70).wait_to_show(beta=70)
            assert visitor.download("Outcomes (CSV)").startswith("\ufeffminimum,kind".encode())
            visitor.page.keyboard.press("Escape")
            assert visitor.shared_link().startswith(f"{proxy.url}?v=1")
