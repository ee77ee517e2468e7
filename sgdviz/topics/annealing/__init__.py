"""The Annealing page."""
