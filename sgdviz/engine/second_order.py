"""Steps that look at the cost itself, or at its curvature."""

import numpy as np

from sgdviz.common.arrays import Floats
from sgdviz.engine.problem import Now

MOST_HALVINGS = 30
#: A step must win this part of the fall that the slope promises.
_ENOUGH = 1e-4
_SIZES = 0.5 ** np.arange(MOST_HALVINGS + 1)[:, None]


def _line_search(w: Floats, now: Now, direction: Floats) -> Floats:
    """Halves each run's step until the cost falls enough. A run that finds none stays put."""
    if "cost" not in now.state:
        now.state["cost"] = now.cost(w).reshape(-1)
    costs, points = now.state["cost"], w.reshape(len(w), -1)
    moves = np.reshape(now.rate * direction, points.shape)
    promised = _ENOUGH * (moves * now.gradient.reshape(points.shape)).sum(axis=0)
    searching, halvings = np.flatnonzero(np.isfinite(promised)), 0
    while searching.size and halvings <= MOST_HALVINGS:
        # The longer a search has lasted, the more halvings it tries in one go, which is quicker.
        room = max(now.problem.at_once // searching.size, 1)
        count = min(halvings + 1, room)
        sizes = _SIZES[halvings : halvings + count]
        halvings += count
        # As (weight, size, run).
        tried = sizes * moves.take(searching, axis=1)[:, None]
        tried += points.take(searching, axis=1)[:, None]
        reached = now.problem.cost(tried.reshape(len(w), -1)).reshape(len(sizes), -1)
        is_enough = reached <= costs.take(searching) + sizes * promised.take(searching)
        has_found = is_enough.any(axis=0)
        found = np.flatnonzero(has_found)
        first, done = is_enough.take(found, axis=1).argmax(axis=0), searching.take(found)
        points[:, done], costs[done] = tried[:, first, found], reached[first, found]
        searching = searching[~has_found]
        # Only the costs that a search by one halving at a time would ask for are counted.
        now.count_costs(done, first + 1)
        now.count_costs(searching, len(sizes))
    now.hindered = np.zeros(w.shape[1:], bool)
    now.hindered.flat[searching] = True
    return points.reshape(w.shape)


def armijo(w: Floats, now: Now) -> Floats:
    return _line_search(w, now, -now.gradient)


def _times(matrix: Floats, vector: Floats) -> Floats:
    """For each run: (row, column, …) times (column, …)."""
    return np.asarray((matrix * vector).sum(axis=1))


def _outer(column: Floats, row: Floats) -> Floats:
    return column[:, None] * row


def bfgs(w: Floats, now: Now) -> Floats:
    """B estimates the inverse Hessian from how the gradient changed along the last step."""
    h, state = now.gradient.astype(float), now.state
    if not state:
        state["B"] = np.multiply.outer(np.eye(len(w)), np.ones(w.shape[1:]))
    else:
        step, change = w - state["w"], h - state["h"]
        bend = (step * change).sum(axis=0)
        # Where the cost did not bend upwards, an update would spoil B, so there is none.
        scale = 1 / np.where(bend > 1e-150, bend, np.inf)
        turned = _times(state["B"], change)
        stretch = scale * (1 + scale * (change * turned).sum(axis=0))
        state["B"] += stretch * _outer(step, step)
        state["B"] -= scale * (_outer(turned, step) + _outer(step, turned))
    state["w"], state["h"] = w.copy(), h
    return _line_search(w, now, -_times(state["B"], h))


def newton_step(hessian: Floats, gradient: Floats, damping: float = 0) -> Floats:
    """(∇²C + δI)⁻¹·gradient in one or two dimensions; NaN where that matrix is singular."""
    if len(gradient) == 1:
        scaled, determinant, size = gradient, hessian[0, 0] + damping, 0.0
    else:
        a, b, d = hessian[0, 0] + damping, hessian[0, 1], hessian[1, 1] + damping
        scaled = np.stack([d * gradient[0] - b * gradient[1], a * gradient[1] - b * gradient[0]])
        determinant, size = a * d - b * b, np.abs(a * d)
    return np.asarray(scaled / np.where(np.abs(determinant) > 1e-14 * size, determinant, np.nan))


def newton(w: Floats, now: Now, damping: float) -> Floats:
    move = newton_step(now.hessian(w), now.gradient, damping)
    now.hindered = np.asarray(np.isnan(move).any(axis=0))
    w -= now.rate * np.where(now.hindered, now.gradient, move)
    return w
