"""Where one class's score overtakes another's, as lines across a grid."""

import numpy as np

from sgdviz.common.arrays import Floats


def _crossings(scores: Floats) -> Floats:
    """How far along each edge of the last axis the winner changes, or NaN."""
    winners = scores.argmax(axis=0)[None]
    before, after = (
        np.take_along_axis(side, winners[..., :-1], 0)
        - np.take_along_axis(side, winners[..., 1:], 0)
        for side in (scores[..., :-1], scores[..., 1:])
    )
    return np.asarray((before / np.where(before > after, before - after, np.nan))[0])


def boundary(scores: Floats) -> Floats:
    """For scores as (class, y, x): (x or y, point) in cells, with NaN between strokes."""
    rows, columns = np.indices(scores.shape[1:])
    # A point is held as x + iy, so that one NaN blanks it and one sort puts the blanks last.
    corners = np.asarray(columns + 1j * rows)
    across = corners[:, :-1] + _crossings(scores)
    upward = corners[:-1] + 1j * _crossings(scores.swapaxes(1, 2)).T
    edges = np.stack([across[:-1], across[1:], upward[:, :-1], upward[:, 1:]], -1).reshape(-1, 4)
    edges = np.sort(edges[~np.isnan(edges).all(axis=1)])
    gap = np.full(len(edges), np.nan)
    # Most cells hold one stroke. Where three or four edges are crossed, the strokes meet inside.
    forks = edges[~np.isnan(edges[:, 2])]
    hubs = np.broadcast_to(np.nanmean(forks, axis=1, keepdims=True), forks.shape)
    strokes = np.column_stack([edges[:, :2], gap])[np.isnan(edges[:, 2])]
    points = np.append(strokes, np.stack([forks, hubs, np.full(forks.shape, np.nan)], -1))
    return np.stack([points.real, points.imag])
