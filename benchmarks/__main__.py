"""`python -m benchmarks [NAME …]` runs the named benchmarks, or all, and prints their table."""

import importlib
import sys

from benchmarks.timing import Row

NAMES = ("engine",)

if __name__ == "__main__":
    rows: list[Row] = []
    for name in sys.argv[1:] or NAMES:
        print(f"\n== {name}", flush=True)
        rows += importlib.import_module(f"benchmarks.{name}").measure()
    print("\n| Work | Against | Target | Measured |\n| --- | --- | --- | --- |")
    for row in rows:
        print("|", " | ".join(row[:4]) + ("" if row.met else " **(short)**"), "|")
