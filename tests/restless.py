"""What a restless student might type. `python -m tests.restless 5000` tries so many links."""

import contextlib
import io
import random
import re
import sys
import time
import traceback
import warnings

from sgdviz import InputError
from sgdviz.common.jobs import finish
from sgdviz.drawing.display import Show
from sgdviz.formulas.functions import FUNCTIONS
from sgdviz.interface.page import reporting
from sgdviz.landscapes.catalogue import CATALOGUE
from sgdviz.settings import links
from sgdviz.simulation.experiment import Experiment
from sgdviz.topics.explore.report import exploring
from sgdviz.topics.registry import PAGES
from sgdviz.web.packing import pack_scene

EXTREMES = ["0", "1", "2", "-1", "0.5", "1e-300", "1e-9", "30", "1e6", "1e12", "1e99", "nan", ""]
EXTREMES += ["abc", "1,5", "-1,1", "0,0", "-1e15,1e15", "5,5.00001", "-2,2,-1e-6,1e-6", "random"]
_SMALL = {
    "compare": "cost=bowl&runs=9&steps=30&vs2.beta=1",
    "tune": "cost=bowl&steps=30&page.size=3&page.runs=10",
    "annealing": "cost=bowl&runs=60&steps=50",
    "convergence": "cost=bowl&runs=9&steps=30",
    "search": "cost=bowl&runs=9&page.budget=200",
    "learning": "model=adaline&runs=4&steps=30",
    "networks": "model=mlp&runs=4&steps=30",
}
_ATOMS = ["x", "x", "x", "y", "a", "0", "1", "2", "0.5", "pi", "e", "1e9", "1e-9", "1e300"]
_STRAYS = [*"()^*/+-|;,.=<>'\"\\$%&# ²é\0", "**", "sin", "1e", "x.", "__", "9^9^9"]


def odd_formula(chance, depth=3):
    """Well formed, but often singular, flat, steep or undefined."""
    if depth == 0 or chance.random() < 0.15:
        return chance.choice(_ATOMS)
    a, b = odd_formula(chance, depth - 1), odd_formula(chance, depth - 1)
    if chance.random() < 0.45:
        name = chance.choice(list(FUNCTIONS))
        return f"{name}({', '.join([a, b, 'x'][: FUNCTIONS[name].arguments])})"
    return f"({a}){chance.choice('++-**/^')}({b})"


def damaged(chance, text):
    at = chance.randrange(len(text) + 1)
    return text[:at] + chance.choice(["", *_STRAYS]) + text[at + chance.randrange(3) :]


def odd_value(chance, knob):
    options = getattr(knob, "options", None)
    return chance.choice(list(options) if options and chance.random() < 0.9 else EXTREMES)


def odd_link(chance):
    cost = chance.choice(list(CATALOGUE)) if chance.random() < 0.3 else odd_formula(chance)
    pairs = {"cost": damaged(chance, cost) if chance.random() < 0.15 else cost}
    keys = sorted(Experiment.knobs().keys() - {"cost", "runs", "steps"})
    for key in chance.sample(keys, chance.randrange(4)):
        entry = {key: odd_value(chance, Experiment.knobs()[key])}
        with contextlib.suppress(InputError):
            # Most refused entries are dropped, so that the rest of the link gets tried.
            if chance.random() < 0.15 or Experiment.from_pairs(pairs | entry):
                pairs |= entry
    for key in chance.sample(sorted(Show.knobs()), chance.randrange(3)):
        pairs[Show.prefix + key] = "1"
    link = links.write(pairs | {"runs": chance.choice("1279"), "steps": chance.choice(["1", "40"])})
    return damaged(chance, link) if chance.random() < 0.1 else link


def check_link(chance):
    """A link gives one sentence, or a picture that agrees with its table."""
    print(link := odd_link(chance))
    try:
        experiment = Experiment.from_link(link)
        seen = finish(exploring(experiment, Show.from_link(link)))
    except InputError as error:
        assert str(error).endswith(".")  # noqa: PT017
        return False
    assert Experiment.from_link(experiment.link()) == experiment
    assert pack_scene(seen.scene)
    table = seen.tables["Outcomes"]
    counts = [int(row[table.header.index("Runs")].replace(",", "")) for row in table.rows]
    assert sum(counts) == experiment.runs
    layers = (layer for column in seen.scene.columns for p in column for layer in p.layers)
    bars = {
        name: share
        for layer in layers
        if getattr(layer, "ids", ()) and layer.style == "solid"
        for name, share in zip(layer.ids, layer.share[-1], strict=True)
    }
    assert round(sum(bars.values()), 6) == 1 or max(counts) == experiment.runs  # No lone bar.
    for row, count in zip(table.rows, counts, strict=True):
        assert (
            round(bars.get(row[0].split()[0], count / experiment.runs) * experiment.runs) == count
        )
    assert not re.search(r"\b(nan|inf)\b", f"{seen.sentence} {seen.reason} {table.rows}")
    return True


def check_page(chance):
    """Any page, after odd entries in a few of its controls, gives a report or one sentence."""
    page = chance.choice(list(_SMALL))
    pairs = links.read(_SMALL[page])
    if "cost" in pairs:
        pairs["cost"] = chance.choice([chance.choice(list(CATALOGUE)), odd_formula(chance, 2)])
    setup = PAGES[page].read(links.read(_SMALL[page]))
    knobs = {
        prefix + key: knob
        for prefix, settings in setup.sections.items()
        for key, knob in settings.knobs().items()
    }
    menus = [key for key, knob in knobs.items() if hasattr(knob, "options")]
    for key in [*chance.sample(menus, 3), *chance.sample(list(knobs), 6)]:
        entry = {key: odd_value(chance, knobs[key])}
        with contextlib.suppress(InputError):  # A refused entry changes nothing.
            if PAGES[page].read(pairs | entry).work < 2e6:
                pairs |= entry
    print(f"{page}?{links.write(pairs)}")
    with contextlib.suppress(InputError):
        report = finish(reporting(PAGES[page].read(pairs)))
        assert pack_scene(report.scene)
        assert not re.search(r"\b(nan|inf)\b", f"{report.sentence} {report.reason} {report.tables}")
        return True
    return False


if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)
    for seed in range(*map(int, sys.argv[1:])):
        started, tried = time.process_time(), io.StringIO()
        try:
            with contextlib.redirect_stdout(tried):
                (check_link, check_page)[seed % 2](random.Random(seed))
        except Exception:
            print(seed, tried.getvalue(), traceback.format_exc(-2), flush=True)
        if (seconds := time.process_time() - started) > 5:
            print(seed, tried.getvalue(), f"took {seconds:.0f} s", flush=True)
