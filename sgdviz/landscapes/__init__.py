"""The catalogue, and the minima and basins of any cost."""
