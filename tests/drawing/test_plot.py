import numpy as np
import pytest

import sgdviz
from sgdviz.common.jobs import finish
from sgdviz.drawing.display import Show
from sgdviz.interface import exports
from sgdviz.topics.explore.report import exploring
from sgdviz.web.assets import standalone_page


def figure_of(show=None, **settings):
    result = sgdviz.simulate(sgdviz.Experiment(**{"runs": 50} | settings))
    return result, sgdviz.plot(result, **(show or {}))


def test_contours_and_paths_centre_on_the_same_point():
    result, figure = figure_of(cost="(x-1)^2 + 4*(y+2)^2", view=(-2, 6, -3, 0), start=(5, -1))
    contours = next(trace for trace in figure.data if trace.type == "contour")
    row, column = np.unravel_index(np.argmin(contours.z), np.shape(contours.z))
    assert (contours.x[column], contours.y[row]) == pytest.approx((1, -2), abs=0.1)
    assert result.final[0] == pytest.approx((1, -2), abs=1e-3)


def test_the_curve_has_a_gap_where_the_cost_is_undefined():
    _, figure = figure_of(cost="x - log(x)", view=(-1, 4), start=3)
    x, y = (np.array(values, float) for values in (figure.data[0].x, figure.data[0].y))
    assert np.isnan(y[x < 0]).all()
    assert y[x > 0.3] == pytest.approx((x - np.log(np.abs(x) + 1e-300))[x > 0.3], rel=1e-5)


def test_axes_stay_readable_when_every_run_diverges():
    _, figure = figure_of(cost="x^2", start=1, rate=1.1, steps=5000)
    ranges = [axis.range for axis in (*figure.select_xaxes(), *figure.select_yaxes())]
    assert all(np.abs(ends).max() < 1000 for ends in ranges)


def test_a_surface_is_drawn_with_its_paths():
    _, figure = figure_of({"surface": True}, cost="himmelblau")
    assert {"surface", "scatter3d"} <= {trace.type for trace in figure.data}


def test_text_stays_text_in_a_spreadsheet_and_in_a_page():
    table = {"=A1": ["-x^2", " @sum", "plain"], "number": [-1, 2, 3]}
    assert finish(exports.writing_csv(table)) == "'=A1,number\n'-x^2,-1\n' @sum,2\nplain,3\n"
    scene = finish(exploring(sgdviz.Experiment(runs=5, steps=5), Show())).scene
    page = standalone_page(scene, "</title><b>", "__TITLE__ <i>")
    assert "&lt;/title&gt;&lt;b&gt;" in page
    assert "__TITLE__ &lt;i&gt;" in page


def test_letters_are_white_in_dark_wells_and_paths_lie_on_white_lines():
    _, figure = figure_of(cost="himmelblau", steps=20)
    (letters,) = (trace for trace in figure.data if "A" in (getattr(trace, "text", None) or ()))
    assert set(letters.textfont.color) == {"#ffffff"}
    casing, path = [trace for trace in figure.data if getattr(trace, "mode", "") == "lines"][:2]
    assert casing.line.color == "#ffffff" != path.line.color
    assert casing.line.width > path.line.width
