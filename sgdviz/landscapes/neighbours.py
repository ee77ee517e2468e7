"""Which points of a plane are near each other, and which hang together. Points are (2, count)."""

import numpy as np

from sgdviz.common.arrays import Flags, Floats, Ints

#: So many distances are quicker to compute than to rule out.
_FEW_DISTANCES = 2**15


def nearest_sites(points: Floats, sites: Floats, beyond: float = 0) -> tuple[Floats, Ints]:
    """For each point: the distance to its nearest site that is at least `beyond` away, and which.

    The points are halved again and again, and each half keeps only the sites that could matter.
    """
    count = points.shape[1]
    distances, chosen = np.full(count, np.inf), np.zeros(count, int)
    waiting = [(np.arange(count), np.arange(sites.shape[1]))] if points.size and sites.size else []
    while waiting:
        part, rivals = waiting.pop()
        here = points.take(part, axis=1)
        low, high = here.min(axis=1), here.max(axis=1)
        radius = np.hypot(*(high - low)) / 2
        from_middle = np.hypot(*(sites[:, rivals].T - (low + high) / 2).T)
        # Every point here has some site within this distance.
        enough = from_middle[from_middle - radius >= beyond].min(initial=np.inf) + radius
        rivals = rivals[~(from_middle - radius > 1.001 * enough)]
        if len(part) > 1 and len(part) * len(rivals) > _FEW_DISTANCES:
            order = np.argpartition(here[np.argmax(high - low)], len(part) // 2)
            waiting += [(half, rivals) for half in np.array_split(part[order], 2)]
            continue
        squares = (here[0] - sites[0, rivals, None]) ** 2 + (here[1] - sites[1, rivals, None]) ** 2
        squares[squares < beyond**2] = np.inf
        distances[part], chosen[part] = np.sqrt(squares.min(axis=0)), rivals[squares.argmin(axis=0)]
    return distances, chosen


def close_pairs(points: Floats, radius: float) -> Ints:
    """Each pair of points that are at most `radius` apart, once, as (2, pair)."""
    if not points.size:
        return np.empty((2, 0), int)
    # Cut the plane into upright strips and lay them end to end. A point's partners are then
    # just after it in its own strip, or about one strip's length further on.
    length = np.ptp(points[1]) + 3 * radius
    places = np.floor(points[0] / radius) * length + points[1]
    order = np.argsort(places)
    places, (x, y) = places[order], points[:, order]
    reach, each = 1.001 * radius, np.arange(len(order))
    pairs = []
    for shift in (0, length):
        starts = np.maximum(np.searchsorted(places, places + shift - reach), each + 1)
        counts = np.searchsorted(places, places + shift + reach) - starts
        first = np.repeat(each, counts)
        second = np.arange(len(first)) + np.repeat(starts + counts - np.cumsum(counts), counts)
        are_close = (x[first] - x[second]) ** 2 + (y[first] - y[second]) ** 2 <= radius**2
        pairs.append(np.stack([order[first[are_close]], order[second[are_close]]]))
    return np.hstack(pairs)


def linked_groups(count: int, pairs: Ints) -> Ints:
    """A number from 0 up for each of `count` things, shared by those that pairs link up."""
    leaders = np.arange(count)
    first, second = pairs
    while first.size:
        # In each pair the higher leader yields to the lower, and its followers go with it.
        np.minimum.at(leaders, np.maximum(first, second), np.minimum(first, second))
        while (leaders != leaders[leaders]).any():
            leaders = leaders[leaders]
        first, second = leaders[first], leaders[second]
        are_apart = first != second
        first, second = first[are_apart], second[are_apart]
    return np.unique(leaders, return_inverse=True)[1]


def patches_of(marked: Flags) -> Ints:
    """A number from 1 up for each patch of marked nodes in a grid, and 0 for the other nodes."""
    numbers = np.cumsum(marked).reshape(marked.shape) - 1
    down = np.stack([numbers[:-1], numbers[1:]])[:, marked[:-1] & marked[1:]]
    across = np.stack([numbers[:, :-1], numbers[:, 1:]])[:, marked[:, :-1] & marked[:, 1:]]
    patches = np.zeros(marked.shape, int)
    patches[marked] = 1 + linked_groups(int(marked.sum()), np.hstack([down, across]))
    return patches
