"""From a formula to its cost, gradient, critical points and basins."""
