"""Bottou's two convergence theorems: their hypotheses, and the error beside them."""
