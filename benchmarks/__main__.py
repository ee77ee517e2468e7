"""`python -m benchmarks [NAME …]` runs the named benchmarks, or all, and prints their table."""

import importlib
import pkgutil
import sys

import benchmarks
from benchmarks.timing import Row

#: Every module here with a `measure` function; the rest are their tools.
_TOOLS = ("__main__", "timing", "plain_page", "visitors")
NAMES = [name for _, name, _ in pkgutil.iter_modules(benchmarks.__path__) if name not in _TOOLS]

if __name__ == "__main__":
    rows: list[Row] = []
    for name in sys.argv[1:] or NAMES:
        print(f"\n== {name}", flush=True)
        rows += importlib.import_module(f"benchmarks.{name}").measure()
    print("\n| Work | Against | Target | Measured |\n| --- | --- | --- | --- |")
    for row in rows:
        print("|", " | ".join(row[:4]) + ("" if row.met else " **(short)**"), "|")
