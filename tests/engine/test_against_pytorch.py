import json
from pathlib import Path

import numpy as np
import pytest

from sgdviz import Experiment, simulate

TORCH = json.loads((Path(__file__).parents[1] / "reference/torch-runs.json").read_text())
SCHEDULES = {
    "StepLR": dict(schedule="step", every=10, drop=0.5),
    "ExponentialLR": dict(schedule="exponential", gamma=0.9),
    "CosineAnnealingLR": dict(schedule="cosine", period=20, floor=0.01),
    "CosineAnnealingWarmRestarts": dict(schedule="restarts", period=10, growth=2, floor=0.01),
}


@pytest.mark.parametrize("name", TORCH["optimizers"])
def test_paths_match(name):
    run = TORCH["optimizers"][name]
    experiment = Experiment(
        cost="himmelblau",
        start=TORCH["start"],
        optimizer=name,
        rate=run["arguments"]["lr"],
        beta=0,
        steps=len(run["path"]) - 1,
        runs=1,
    )
    np.testing.assert_allclose(simulate(experiment).path(0), run["path"], rtol=1e-10)


@pytest.mark.parametrize("name", SCHEDULES)
def test_schedules_match(name):
    values = np.array(TORCH["schedules"][name]["values"])
    if name == "CosineAnnealingLR":
        values[20:] = 0.01  # PyTorch's cosine climbs again; ours stays at its floor.
    rates = Experiment(rate=0.1, steps=len(values), **SCHEDULES[name]).rates()
    np.testing.assert_allclose(rates, values, rtol=1e-10)
