"""Runs experiments and works out what happened."""
