"""A survey is shared, so nobody can write to it; and it finds floors that no slope leads to."""

import numpy as np
import pytest

from sgdviz import Experiment


@pytest.mark.parametrize("cost", ["double-well", "himmelblau"])
def test_no_array_of_a_landscape_can_be_written_to(cost):
    landscape = Experiment(cost=cost).landscape
    kept = [landscape.basin_map, *landscape.critical_points]
    kept += [*vars(landscape).values(), *vars(landscape.view).values()]
    assert not any(each.flags.writeable for each in kept if isinstance(each, np.ndarray))


def test_the_lowest_step_of_a_staircase_is_a_minimum():
    landscape = Experiment(cost="floor(x)^2").landscape
    assert (*landscape.minima[0], *landscape.depths) == pytest.approx((0.5, 0))
    assert landscape.basin(np.array([[-0.1, 0.1, 0.9, 1.1]])).tolist() == [-1, 0, 0, -1]
