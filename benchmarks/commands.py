"""The command, start-up included, against the script that a user would write instead."""

import compileall
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import sgdviz
from benchmarks.timing import Row, medians, ratio_row
from tests.browser.driving import COMMAND

_DESCENT = """
import sys, numpy as np, pandas as pd
x, generator = np.full(int(sys.argv[1]), 2.0), np.random.default_rng()
for t in range(2000):
    noise = 9 * np.exp(-0.002 * t) * generator.standard_normal(len(x))
    x -= 0.01 * (x / 2 + 3 * np.cos(3 * x) + noise)
print(pd.Series(x.round(1)).value_counts())
"""
_LINK = "cost=x^2/4%2Bsin(3*x)&view=-6,6&start=2&beta=9&alpha=0.002&steps=2000&runs={}"
_CLUSTERS = """
import sys, pandas as pd
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler
print(KMeans(4, n_init=10).fit(StandardScaler().fit_transform(pd.read_csv(sys.argv[1]))).inertia_)
"""


def _row(work: str, against: str, ours: list[object], script: str, argument: object) -> Row:
    mine, theirs = medians(
        lambda _: subprocess.check_output([COMMAND, *ours]),
        lambda _: subprocess.check_output([sys.executable, "-c", script, str(argument)]),
        repeats=3,
    )
    return ratio_row(work, f"{against} ({mine:.2f} against {theirs:.2f} s)", theirs / mine, 2)


def measure() -> Iterator[Row]:
    # As pip does on installing, and has done for the scripts' libraries.
    compileall.compile_dir(Path(sgdviz.__file__).parent, quiet=1)
    for runs in (5000, 50_000):
        work = f"sgdviz run, {runs:,} runs × 2,000 steps"
        yield _row(work, "a NumPy script", ["run", _LINK.format(runs)], _DESCENT, runs)
    generator = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "table.csv"
        for rows in (5000, 50_000):
            points = generator.normal(size=(rows, 3)) + 4 * np.eye(4, 3)[np.arange(rows) % 4]
            np.savetxt(file, points, "%.4f", ",", header="a,b,c", comments="")
            command = ["learn", file, "--model=kmeans", "--k=4"]
            work = f"sgdviz learn, k-means on {rows:,} rows"
            yield _row(work, "a scikit-learn script", command, _CLUSTERS, file)
