"""What the package does with NumPy alone, so that it runs in a browser, against SciPy."""

import numpy as np
import pytest
from scipy import ndimage, optimize, sparse, spatial, special

from sgdviz.common.erf import erf
from sgdviz.landscapes.neighbours import close_pairs, linked_groups, nearest_sites, patches_of
from sgdviz.learning.separation import has_harmless_direction

RNG = np.random.default_rng(0)
ANGLES = RNG.uniform(0, 2 * np.pi, 1500)
CLOUDS = {
    "scattered": RNG.uniform(-1, 1, (2, 1500)),
    "ring": np.stack([np.cos(ANGLES), np.sin(ANGLES)]),
    "upright line": np.stack([np.zeros(1500), ANGLES]),
    "one place": np.full((2, 300), 0.3),
    "one point": np.ones((2, 1)),
}


def test_erf():
    x = np.concatenate([RNG.uniform(-7, 7, 10**5), np.geomspace(1e-300, 1e300, 10**4)])
    x = np.append(x, [0, np.nan, np.inf, -np.inf])
    np.testing.assert_allclose(erf(x), special.erf(x), rtol=1e-15)
    assert erf(0.5) == pytest.approx(special.erf(0.5), rel=1e-15)
    single = np.linspace(-7, 7, 1001, dtype=np.float32)
    expected = special.erf(single)
    np.testing.assert_allclose(erf(single, single), expected, rtol=2e-7)


@pytest.mark.parametrize("sites", CLOUDS.values(), ids=CLOUDS)
@pytest.mark.parametrize("points", CLOUDS.values(), ids=CLOUDS)
def test_nearest_sites(points, sites):
    distances, chosen = nearest_sites(points, sites)
    np.testing.assert_allclose(distances, spatial.KDTree(sites.T).query(points.T)[0])
    np.testing.assert_allclose(distances, np.hypot(*(points - sites[:, chosen])))
    every = spatial.distance.cdist(points.T, sites.T)
    beyond = np.where(every < 0.05, np.inf, every).min(axis=1)
    np.testing.assert_allclose(nearest_sites(points, sites, 0.05)[0], beyond)


@pytest.mark.parametrize("points", [*CLOUDS.values(), np.empty((2, 0))], ids=[*CLOUDS, "none"])
@pytest.mark.parametrize("radius", [0.001, 0.04])
def test_close_pairs_and_their_groups(points, radius):
    pairs, count = close_pairs(points, radius), points.shape[1]
    expected = sorted(spatial.KDTree(points.T).query_pairs(radius))
    assert sorted(map(tuple, np.sort(pairs.T).tolist())) == expected
    graph = sparse.coo_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(count, count))
    groups = sparse.csgraph.connected_components(graph, directed=False)[1]
    np.testing.assert_array_equal(linked_groups(count, pairs), groups)


@pytest.mark.parametrize("share", [0, 0.3, 0.6, 1])
def test_patches(share):
    marked = np.random.default_rng(1).random((97, 60)) < share
    np.testing.assert_array_equal(patches_of(marked), ndimage.label(marked)[0])


@pytest.mark.parametrize("seed", range(200))
def test_separation(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, (rng.integers(3, 150), rng.integers(1, 12)))
    if seed % 2:  # Ties put examples on the plane itself.
        x = np.round(x)
    noise = rng.choice([0, 0.1, 1]) * rng.normal(size=len(x))
    signs = np.where(x[:, 0] + noise + 1e-3 * rng.normal(size=len(x)) > 0, 1, -1)
    if seed % 3 == 0:  # A feature that repeats another.
        x = np.hstack([x, x[:, :1]])
    if seed % 5 == 0:  # Features far from 0, such as years.
        x = 1 + x / 200
    leads = signs[:, None] * np.hstack([x, np.ones((len(x), 1))])
    found = optimize.linprog(-leads.sum(axis=0), -leads, np.zeros(len(x)), bounds=(-1, 1))
    assert has_harmless_direction(leads) == (found.fun < -1e-5)
