"""What a restless student might type. `python -m tests.restless 5000` tries so many links."""

import random
import re
import sys
import time
import traceback
import warnings

from sgdviz import InputError, links
from sgdviz.display import Show
from sgdviz.experiment import Experiment
from sgdviz.figures.explore import exploring
from sgdviz.jobs import finish
from sgdviz.landscapes.catalogue import CATALOGUE
from sgdviz.landscapes.expression import FUNCTIONS
from sgdviz.player.packing import pack_scene

EXTREMES = ["0", "1", "2", "-1", "0.5", "1e-300", "1e-9", "30", "1e6", "1e12", "1e99", "nan", ""]
EXTREMES += ["abc", "1,5", "-1,1", "0,0", "-1e15,1e15", "5,5.00001", "-2,2,-1e-6,1e-6", "random"]
_ATOMS = ["x", "x", "x", "y", "a", "0", "1", "2", "0.5", "pi", "e", "1e9", "1e-9", "1e300"]
_STRAYS = [*"()^*/+-|;,.=<>'\"\\$%&# ²é\0", "**", "sin", "1e", "x.", "__", "9^9^9"]


def odd_formula(chance, depth=3):
    """Well formed, but often singular, flat, steep or undefined."""
    if depth == 0 or chance.random() < 0.15:
        return chance.choice(_ATOMS)
    a, b = odd_formula(chance, depth - 1), odd_formula(chance, depth - 1)
    if chance.random() < 0.45:
        name = chance.choice(list(FUNCTIONS))
        return f"{name}({', '.join([a, b][: FUNCTIONS[name].arguments])})"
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
        pairs[key] = odd_value(chance, Experiment.knobs()[key])
    for key in chance.sample(sorted(Show.knobs()), chance.randrange(3)):
        pairs[Show.prefix + key] = "1"
    link = links.write(pairs | {"runs": chance.choice("1279"), "steps": chance.choice(["1", "40"])})
    return damaged(chance, link) if chance.random() < 0.1 else link


def check_link(link):
    """A link gives one sentence, or a picture that agrees with its table."""
    try:
        experiment = Experiment.from_link(link)
        seen = finish(exploring(experiment, Show.from_link(link)))
    except InputError as error:
        assert str(error).endswith(".")  # noqa: PT017
        return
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
    assert round(sum(bars.values()), 6) == 1
    for row, count in zip(table.rows, counts, strict=True):
        assert (
            round(bars.get(row[0].split()[0], count / experiment.runs) * experiment.runs) == count
        )
    assert not re.search(r"\b(nan|inf)\b", f"{seen.sentence} {seen.reason} {table.rows}")


if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)
    for seed in range(*map(int, sys.argv[1:])):
        link, started = odd_link(random.Random(seed)), time.process_time()
        try:
            check_link(link)
        except Exception:
            print(seed, link, traceback.format_exc(-2), sep="\n", flush=True)
        if (seconds := time.process_time() - started) > 3:
            print(seed, link, f"took {seconds:.0f} s", flush=True)
