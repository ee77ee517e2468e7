"""The Global search page."""
