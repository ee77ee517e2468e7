"""Follows the gradient flow in two dimensions, in small steps that owe nothing to the user's rate.

Each step is the exact flow of the local quadratic, so a narrow ravine takes no more steps than a
bowl. A step is taken only where the cost falls as that quadratic said it would.
"""

from collections.abc import Callable

import numpy as np

from sgdviz.common.arrays import Flags, Floats
from sgdviz.common.jobs import Job
from sgdviz.landscapes.view import View

Quadratic = Callable[[Floats], tuple[Floats, Floats, Floats]]

# Lengths are in widths of the view.
_LONGEST_STEP = 0.02
_LONGEST_SLIDE = 0.005
_SHORTEST_STEP = 1e-13
_MARGIN = 0.25  # A path may leave the view by this much and still come back.
_MOST_STEPS = 400


def _dot(a: Floats, b: Floats) -> Floats:
    product: Floats = a[0] * b[0] + a[1] * b[1]
    return product


def _quadratic_flow(slope: Floats, bend: Floats, time: Floats) -> Floats:
    """The move −H⁻¹(1 − exp(−H·time))·g, worked out through the two eigenvalues of H."""
    mean, skew = (bend[0, 0] + bend[1, 1]) / 2, (bend[0, 0] - bend[1, 1]) / 2
    gap = np.sqrt(skew * skew + bend[0, 1] * bend[0, 1])
    # Near a saddle the flow speeds up; one e-folding keeps the step about as long as was asked.
    time = np.minimum(time, 1 / np.maximum(gap - mean, 1e-300))
    exponents = np.stack([mean + gap, mean - gap]) * time + 1e-200
    steep, gentle = -np.expm1(-exponents) / exponents * time
    turned = np.stack(
        [skew * slope[0] + bend[0, 1] * slope[1], bend[0, 1] * slope[0] - skew * slope[1]]
    )
    move: Floats = -(steep + gentle) / 2 * slope - (steep - gentle) / (2 * gap + 1e-300) * turned
    return move


def _along_crease(here: Floats, there: Floats) -> Floats:
    """The shortest blend of the gradients on a crease's two sides, which points along it."""
    jump = there - here
    return np.asarray(here + np.clip(-_dot(here, jump) / (_dot(jump, jump) + 1e-300), 0, 1) * jump)


def flowing(
    quadratic: Quadratic,
    view: View,
    starts: Floats,
    arrived: Callable[[Floats], Flags] | None = None,
) -> Job[Floats]:
    """Where each start ends: at rest, where `arrived` says so, or well outside the view."""
    ends = starts.copy()
    moving = np.arange(starts.shape[1])
    at = starts.copy()
    height, slope, bend = quadratic(at)
    stride = np.full(len(moving), _LONGEST_STEP / 4)
    for _ in range(_MOST_STEPS):
        yield 0
        bend = np.where(np.isfinite(bend), bend, 0)
        move = _quadratic_flow(slope, bend, stride / view.length(slope))
        promised = _dot(move, slope + (bend[0] * move[0] + bend[1] * move[1]) / 2)
        trial = quadratic(at + move)
        rounding = 4e-16 * np.abs(height)
        taken = np.abs(trial[0] - height - promised) <= rounding - 0.1 * promised
        taken &= np.isfinite(promised)

        # At a kink every straight step is refused, however short; slide along it instead.
        stuck = np.flatnonzero(~taken & (stride <= _LONGEST_SLIDE))
        if stuck.size:
            along = _along_crease(slope[:, stuck], trial[1][:, stuck])
            slide = -along * stride[stuck] / view.length(along)
            slid = quadratic(at[:, stuck] + slide)
            taken[stuck] = slid[0] - height[stuck] < 0.3 * _dot(slide, along)
            move[:, stuck] = slide
            for whole, part in zip(trial, slid, strict=True):
                whole[..., stuck] = part

        resting = ~(view.length(move) > _SHORTEST_STEP) & (taken | ~np.isfinite(promised))
        resting |= taken & (-promised <= rounding) | (stride < _SHORTEST_STEP)
        at = np.where(taken, at + move, at)
        height, slope, bend = (
            np.where(taken, new, old) for new, old in zip(trial, (height, slope, bend), strict=True)
        )
        stride = np.where(taken, np.minimum(stride * 1.6, _LONGEST_STEP), stride / 3)
        ends[:, moving] = at
        going = ~resting & view.contains(at, _MARGIN)
        if arrived:
            going &= ~arrived(at)
        if not going.any():
            break
        if not going.all():
            moving, at, height, slope, bend, stride = (
                values.compress(going, axis=-1)
                for values in (moving, at, height, slope, bend, stride)
            )
    return ends
