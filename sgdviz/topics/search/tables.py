"""Sets a walk's list beside the analytic route: solve ∇C = 0, and classify by the Hessian."""

import numpy as np

from sgdviz.common.arrays import Floats, Ints
from sgdviz.common.wording import letter, number, point
from sgdviz.drawing.scene import Table
from sgdviz.landscapes.landscape import NO_BASIN, Landscape
from sgdviz.search.find import Found

#: Of each kind of point; a last row says how many more there are.
MOST_ROWS = 15


def _identities(found: Found, landscape: Landscape) -> Ints:
    """Which of the landscape's minima each found one is, or NO_BASIN."""
    minima = found.walk.minima
    positions = found.walk.positions([minimum.sample.point for minimum in minima])
    basins = landscape.basin(positions)
    homed = np.flatnonzero(basins != NO_BASIN)
    if homed.size:
        # A low point on the edge may drain to a minimum, and still is not that minimum.
        homes = landscape.resting_place(positions[:, homed], basins[homed])
        basins[homed[landscape.view.length(homes - positions[:, homed]) > 5e-3]] = NO_BASIN
    return basins


def numbers_given(found: Found, landscape: Landscape) -> Ints:
    """The walk's number for each of the landscape's minima, or 0 where it missed one."""
    numbers = np.zeros(len(landscape.depths) + 1, int)  # The spare place takes NO_BASIN, or −1.
    identities = _identities(found, landscape)
    numbers[identities[::-1]] = np.arange(len(identities), 0, -1)  # The first visit counts.
    return numbers[:-1]


def facts(found: Found, landscape: Landscape, numbers: Ints) -> dict[str, float]:
    globals_found = numbers[landscape.is_global & (numbers > 0)]
    first = found.walk.minima[globals_found.min() - 1] if globals_found.size else None
    inner = sum(not (minimum.on_edge or minimum.flat) for minimum in found.walk.minima)
    return {
        "minima_found": len(found.walk.minima),
        "minima_in_view": len(numbers),
        "minima_missed": int((numbers == 0).sum()),
        "minima_unlisted": max(inner - int((numbers > 0).sum()), 0),
        "has_global": float(landscape.is_global.any()),
        "found_global": float(first is not None),
        "evaluations": found.evaluations,
        "evaluations_to_global": first.evaluations if first else np.inf,
        "best_cost": found.best.sample.height if found.best else np.inf,
        "cycle_length": len(found.cycle),
        "complete": float(found.complete),
    }


def judgement(facts: dict[str, float]) -> str:
    """What the walk could not know, but the analytic route does."""
    missed, total = int(facts["minima_missed"]), int(facts["minima_in_view"])
    if not total:
        return ""
    if not missed:
        return "The analytic route, below, finds no other."
    if total == 1:
        return "It missed the one minimum that the analytic route lists."
    tally = f"It missed {missed:,} of the {total:,} that the analytic route lists"
    if facts["minima_unlisted"]:
        tally = f"The analytic route resolves only {total:,}; the walk missed {missed:,} of those"
    if not facts["has_global"]:
        return f"{tally}."
    return f"{tally}, {'but found a' if facts['found_global'] else 'and found no'} global one."


def _with_rest(rows: list[list[str]], total: int) -> list[list[str]]:
    return [*rows, [f"… and {total - len(rows):,} more"]] if total > len(rows) else rows


def _table(header: list[str], rows: list[list[str]]) -> Table:
    """Short rows are filled up with blank cells."""
    return Table(header, [row + [""] * (len(header) - len(row)) for row in rows or [["none"]]])


def found_table(found: Found, landscape: Landscape, numbers: Ints) -> Table:
    minima = found.walk.minima
    is_global = set(numbers[landscape.is_global].tolist())
    first = set(range(min(MOST_ROWS, len(minima))))
    rows = []
    for k in sorted(first | ({minima.index(found.best)} if found.best else set())):
        minimum = minima[k]
        notes = ["global ★"] if k + 1 in is_global else []
        if minimum.on_edge:
            notes.append("on the edge")
        if minimum.flat:
            notes.append("level floor")
        if minimum in found.walk.cycle:
            notes.append("in the cycle")
        cells = [found.place(minimum), found.depth(minimum, 4), f"{minimum.evaluations:,}"]
        rows.append([str(k + 1), *cells, ", ".join(notes)])
    header = ["Number", "Where", "Cost", "Evaluations so far", "Note"]
    return _table(header, _with_rest(rows, len(minima)))


def _hessian_test(bends: Floats, flat: float) -> list[str]:
    """The eigenvalues, and what they alone can tell."""
    if np.isnan(bends).any():
        return ["none", "no Hessian at a kink; judged by the cost around it"]
    bends = np.where(np.abs(bends) <= max(flat, 1e-9 * np.abs(bends).max()), 0, bends)
    if not bends.all():
        verdict = "a zero cannot tell; judged by the cost around it"
    elif bends.min() > 0:
        verdict = "positive"
    else:
        verdict = "negative" if bends.max() < 0 else "mixed signs"
    return [", ".join(number(bend) for bend in bends), verdict]


def critical_table(landscape: Landscape, numbers: Ints) -> Table:
    header = ["Kind", "Where", "Cost", "Hessian eigenvalues", "Test", "The walk's number"]
    width = landscape.view.width
    kinds = ("minimum", "maximum", "saddle" if landscape.dimensions == 2 else "inflection")
    rows: list[list[str]] = []
    for kind, points in zip(kinds, landscape.critical_points, strict=True):
        total, costs = points.shape[1], landscape.cost.value(points)
        order = np.arange(total) if kind == "minimum" else np.argsort(costs, kind="stable")
        points, costs = points[:, order[:MOST_ROWS]], costs[order[:MOST_ROWS]]
        # Against the curvature a little way off, what is left at a flat point is rounding error.
        nearby = np.abs(landscape.cost.quadratic(points + 1e-3 * width)[2]).max(axis=(0, 1))
        costs = np.where(np.abs(costs) <= 1e-3 * landscape.tolerance(costs), 0, costs)
        own = []
        for k, bends in enumerate(landscape.eigenvalues(points) if total else ()):
            name, seen = kind, ""
            if kind == "minimum":
                name = f"minimum {letter(k)}{' ★' if landscape.is_global[k] else ''}"
                seen = str(numbers[k] or "missed")
            test = _hessian_test(bends, 1e-4 * np.nan_to_num(nearby[k]))
            own.append([name, point(points[:, k], width.min()), number(costs[k], 4), *test, seen])
        rows += _with_rest(own, total)
    return _table(header, rows)
